//! Standard output and standard error, either of which a reader may have closed.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

/// Writes to standard output. A closed pipe, as under `| head`, is a normal end.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Whether standard output is a terminal that wants colour.
pub fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes a line to standard error, if anyone is listening.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
