//! Writes the line that recommends a patch release of a target.

use crate::assess::{Exposure, PatchAdvice};
use crate::text::{counted, counted_kind, listed};

/// The maximum number of faults that the line describes. The JSON report has all of them.
const FAULTS: usize = 2;

/// Returns a phrase such as "3 StatefulSets are exposed to known-faults/stuck-rollout in earlier
/// patches".
fn exposure(fault: &Exposure, minimum: &str) -> String {
    let count: usize = fault.kinds.values().sum();
    let exposed = match (&fault.objects[..], Vec::from_iter(fault.kinds.keys()).as_slice()) {
        ([], _) => "every cluster is".into(),
        ([only], _) => format!("{only} is"),
        (_, [kind]) if !kind.is_empty() => format!("{} are", counted_kind(count, kind)),
        _ => format!("{} are", counted(count, "object")),
    };
    match fault.fixed_in == minimum {
        true => format!("{exposed} exposed to {} in earlier patches", fault.rule),
        false => format!("{exposed} exposed to {} before {}", fault.rule, fault.fixed_in),
    }
}

pub fn line(advice: &PatchAdvice) -> String {
    let newest = advice.newest.as_ref().map(|newest| {
        let (target, version, released) = (&advice.target, &newest.version, &newest.released);
        format!("The newest known patch of {target} is {version}, released on {released}.")
    });
    let go_to = (!advice.faults.is_empty() && !advice.is_met).then(|| {
        // The first fault decides the minimum patch. The others are worth mentioning only if they
        // affect particular objects.
        let mut faults =
            Vec::from_iter(advice.faults[1..].iter().filter(|fault| !fault.objects.is_empty()));
        faults.insert(0, &advice.faults[0]);
        let reasons =
            listed(faults.into_iter().map(|fault| exposure(fault, &advice.minimum)), FAULTS, "; ");
        format!("Go to {} or later: {reasons}.", advice.minimum)
    });
    let sentences = Vec::from_iter(go_to.into_iter().chain(newest));
    match sentences.is_empty() {
        true => format!("The known faults of {} are fixed from {}.", advice.target, advice.minimum),
        false => sentences.join(" "),
    }
}
