//! Writes the output of `check --why`.

use std::io::{self, Write};

use crate::assess::{Outcome, Report, Trace};
use crate::text::{counted, printable};

/// Without `--verbose`, at most this many objects of the wrong kind are listed. Most objects in a
/// repository are of the wrong kind.
const OF_WRONG_KIND: usize = 20;

/// Writes a line for each object. The objects that came closest to matching the rule go first.
pub fn write(report: &Report, rule: &str, is_verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Why {rule} did or did not fire:\n")?;
    let traces = &report.tally.traces;
    let others = traces.partition_point(|trace| trace.outcome != Outcome::WrongKind);
    let shown = if is_verbose { traces.len() } else { traces.len().min(others + OF_WRONG_KIND) };
    for Trace { source, object, reason, .. } in &traces[..shown] {
        let parts = source.iter().map(ToString::to_string).chain([object.clone(), reason.clone()]);
        writeln!(
            out,
            "{}",
            printable(&Vec::from_iter(parts.filter(|part| !part.is_empty())).join(": "))
        )?;
    }
    if shown < traces.len() {
        writeln!(
            out,
            "and {} of the wrong kind, which --verbose lists",
            counted(traces.len() - shown, "more object")
        )?;
    }
    writeln!(out)
}
