//! Writes a fault's manual. The host lists the sources after it.

use crate::fault::{Fault, Range};

/// Returns a fault's manual. `platforms` has the titles of the platforms that the fault is limited
/// to.
pub fn write(fault: &Fault, platforms: &[String]) -> String {
    let symptom = format!("In an affected cluster, {}.", fault.symptom);
    let details = fault.details.as_deref().map(|details| details.trim().to_owned());
    let rest = [
        affected(fault, platforms),
        "### What to do".into(),
        fault.remedy().into(),
        "### What is matched".into(),
        exposed(fault),
    ];
    Vec::from_iter([symptom].into_iter().chain(details).chain(rest)).join("\n\n")
}

fn affected(fault: &Fault, platforms: &[String]) -> String {
    let describe = |Range { from, fixed }| {
        let from = fault.with_product(from.to_string());
        match fixed {
            // A later minor release that starts without the fault has not necessarily fixed it.
            Some(fixed) if fixed.patch == 0 => {
                format!("from {from} up to, but not including, {fixed}")
            }
            Some(fixed) => format!("from {from} until the fix in {fixed}"),
            None => format!("from {from} on (no fix is known)"),
        }
    };
    let ranges = Vec::from_iter(fault.ranges().into_iter().map(describe)).join("; ");
    let mut text = match fault.step.map(|step| fault.with_product(step.step_name())) {
        None => format!("The fault is in the patches {ranges}."),
        Some(step) if ranges.is_empty() => format!("It happens only in the upgrade to {step}."),
        Some(step) => format!(
            "It happens only when you upgrade from the minor release before {step} to a patch {ranges}."
        ),
    };
    if !platforms.is_empty() {
        text += &format!(" It is limited to {}.", platforms.join(" and "));
    }
    text
}

fn exposed(fault: &Fault) -> String {
    if fault.everyone {
        return "Almost every cluster is affected, so there is no particular object to report. Instead, the \
                last lines of the output of `check` and `audit` recommend a patch that has the fix."
            .into();
    }
    let mut messages = Vec::new();
    for exposure in &fault.exposed {
        if !messages.contains(&exposure.message.as_str()) {
            messages.push(&exposure.message);
        }
    }
    let level = if fault.is_note() { "a note" } else { "a warning" };
    format!("The rule gives {level} if:\n\n- {}.", messages.join("; or\n- "))
}
