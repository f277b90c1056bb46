//! Writes to standard output and standard error, and tolerates a reader that has closed either.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

/// Writes to standard output. A closed pipe, as with `foghorn rules | head`, is not an error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Returns whether text on standard output should be coloured.
pub fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes a line to standard error, and ignores a failure to write.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
