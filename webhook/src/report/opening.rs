//! The first lines of a report.

use super::{verdict, work};
use crate::assess::plan::UpgradeStep;
use crate::assess::{Cluster, Report};

/// Returns a line such as "prod (https://10.0.0.1) runs Kubernetes 1.32, as of 2027-01-02."
pub fn cluster(cluster: &Cluster) -> String {
    let Cluster { name, server, release, date, .. } = cluster;
    let name = name.as_ref().map_or_else(|| server.clone(), |name| format!("{name} ({server})"));
    let date = date.as_ref().map(|date| format!(", as of {date}")).unwrap_or_default();
    format!("{name} runs Kubernetes {release}{date}.")
}

/// Returns lines that say when support for the cluster's release ends. The platform's date comes
/// last, because it is the real deadline.
pub fn support(cluster: &Cluster) -> Vec<String> {
    let lines = cluster.support.iter().map(|support| {
        let by = if support.by == "upstream" { "Upstream" } else { &support.by };
        let verb = if support.has_ended() { "ended" } else { "ends" };
        let extended = support
            .extended
            .as_ref()
            .map(|day| format!(", and extended support lasts until {day}"));
        let (until, as_of, extended) =
            (&support.until, &support.as_of, extended.unwrap_or_default());
        format!("{by} support for {} {verb} on {until}{extended} (as of {as_of}).", cluster.release)
    });
    lines.collect()
}

/// Returns lines that state the report's assumptions and, with `--team`, whose tasks are shown.
pub fn assumptions(report: &Report) -> Vec<String> {
    let gates = report.cluster.as_ref().map(|cluster| match cluster.assumed.is_empty() {
        true => "Feature gates and API versions are assumed to have their defaults.".into(),
        false => format!(
            "These are assumed to be on, though they are off by default: {}.",
            cluster.assumed.join(", ")
        ),
    });
    let team = report.team.as_ref().map(|team| {
        format!("Only the tasks of the team {team} are shown. The verdicts cover every team.")
    });
    [verdict::assumptions(&report.upgrade)].into_iter().chain(gates).chain(team).collect()
}

/// Returns all the opening lines. A check has only the assumptions; an audit also has the cluster,
/// the verdicts and the support dates.
pub fn lines(report: &Report, steps: &[UpgradeStep]) -> Vec<String> {
    let Some(audited) = &report.cluster else { return assumptions(report) };
    let step =
        |((target, verdict), step): (_, &UpgradeStep)| match work::amount(step.workload, false) {
            _ if step.waits_on_earlier_steps => {
                format!("{target} is {verdict} only because of earlier steps")
            }
            Some(amount) => format!("{target} is {verdict} ({amount})"),
            None => format!("{target} is {verdict}"),
        };
    let verdicts = Vec::from_iter(report.verdicts().zip(steps).map(step)).join("; ");
    [vec![cluster(audited), format!("Steps: {verdicts}.")], support(audited), assumptions(report)]
        .concat()
}
