//! Expands a timeline that names a feature gate into that gate's full history.
//!
//! The build script and the tests against real binaries both include this file.

use foghorn_sdk::{Release, Start, Step, Table, format_start, steps};

/// The columns that hold timelines.
const TIMELINES: [&str; 2] = ["timeline", "needs"];

/// Returns a table in which every timeline that refers to a feature gate is replaced by that gate's
/// history. `gates` is the `components` policy's `gates.tsv`.
pub fn expand_table(table: Table, gates: Table) -> Result<String, String> {
    let mut expanded = Vec::from_iter(table.columns()).join("\t") + "\n";
    for (row, number) in table.rows().zip(2..) {
        let mut cells = Vec::from_iter(row.cells().map(String::from));
        for (cell, column) in cells.iter_mut().zip(table.columns()) {
            if TIMELINES.contains(&column) {
                *cell = expand(cell, gates).map_err(|error| format!("line {number}: {error}"))?;
            }
        }
        expanded += &(cells.join("\t") + "\n");
    }
    Ok(expanded)
}

/// Replaces each `RELEASE STAGE GATE` milestone with one milestone for each change of the gate, up
/// to the next written milestone.
fn expand(timeline: &str, gates: Table) -> Result<String, String> {
    let written = steps(timeline)?;
    let mut milestones = Vec::new();
    for (index, step) in written.iter().enumerate() {
        match step.words[..] {
            [stage, gate] if !gate.contains('=') => {
                for (since, setting) in settings(gates, gate, step, written.get(index + 1))? {
                    let setting =
                        setting.map(|words| format!(" {gate}={words}")).unwrap_or_default();
                    milestones.push(milestone(&since, &format!("{stage}{setting}")));
                }
            }
            _ => milestones.push(milestone(step, &step.words.join(" "))),
        }
    }
    Ok(milestones.join(", "))
}

/// Returns a gate's default at `start`, and each change to it before `end`. A default is `on`,
/// `off` or `off locked`. It is `None` once the gate can no longer be turned off.
fn settings<'t>(
    gates: Table,
    gate: &str,
    start: &Step<'t>,
    end: Option<&Step>,
) -> Result<Vec<(Step<'t>, Option<String>)>, String> {
    let row = gates.find(gate).find(|row| row.get("component") == "*");
    let life = steps(row.ok_or_else(|| format!("gates.tsv has no gate {gate}"))?.get("life"))?;
    if life.first().is_none_or(|first| position(first) > position(start)) {
        return Err(format!("{} has no gate {gate} yet", start.release));
    }
    let mut changes: Vec<(Step, Option<String>)> = vec![(start.clone(), None)];
    for state in
        life.into_iter().take_while(|state| end.is_none_or(|end| position(state) < position(end)))
    {
        let before = changes[changes.len() - 1].1.as_deref();
        let setting = match state.words[..] {
            [_, "on", "locked"] => None,
            ["removed"] if before.is_some_and(|words| words != "on") => {
                return Err(format!(
                    "{gate} goes in {} while it is off: add a milestone",
                    state.release
                ));
            }
            [] | [_] => None,
            [_, ref words @ ..] => Some(words.join(" ")),
        };
        if position(&state) <= position(start) {
            changes[0].1 = setting;
        } else if setting.as_deref() != before {
            changes.push((state, setting));
        }
    }
    Ok(changes)
}

/// The release and the patch at which a step starts.
fn position(step: &Step) -> (Release, u16) {
    match step.start {
        Some(Start::Patch(patch)) => (step.release, patch),
        _ => (step.release, 0),
    }
}

/// Formats a milestone as a table writes it: the start of `step`, then `words`, such as `removed`.
fn milestone(step: &Step, words: &str) -> String {
    let start = format_start(step.release, step.start.as_ref());
    format!("{start} {words}{}", if step.planned { " planned" } else { "" })
}
