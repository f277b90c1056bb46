//! The lines that say what has changed since an earlier report.

use std::collections::BTreeMap;

use crate::assess::{Finding, Health, PoolProgress, Report};
use crate::text::{counted, listed};

/// The maximum number of objects that one line names.
const NAMED: usize = 3;

/// With `--since`, returns a line that counts new and resolved findings, and a line for each
/// resolved problem.
pub fn findings(report: &Report) -> Option<(String, Vec<String>)> {
    let since = report.since.as_ref()?;
    let doubt = match since.unseen {
        0 => String::new(),
        unseen => format!(", {unseen} not judged this time"),
    };
    let counts = format!(
        "Since the earlier report: {} new, {} done{doubt}.",
        since.new.len(),
        since.done.len()
    );
    let mut done = Vec::from_iter(since.done.iter());
    done.sort_by_key(|finding| {
        (std::cmp::Reverse(finding.level()), finding.rule_id(), &finding.fact().message)
    });
    let lines = done.chunk_by(|a, b| a.fact().message == b.fact().message).map(|same| {
        let objects =
            listed(same.iter().map(|finding: &&Finding| finding.object().to_string()), NAMED, ", ");
        format!("{} ({objects})", same[0].fact().message)
    });
    Some((counts, lines.collect()))
}

pub fn health(report: &Report) -> Option<&Health> {
    report.cluster.as_ref()?.health.as_ref()
}

/// Returns a phrase such as "2 nodes at v1.32.3 and 1 node at v1.33.4".
fn versions(nodes: &BTreeMap<String, usize>) -> String {
    let counts =
        nodes.iter().map(|(version, count)| format!("{} at {version}", counted(*count, "node")));
    if nodes.is_empty() { "no nodes".into() } else { Vec::from_iter(counts).join(" and ") }
}

/// With `--since`, returns a line for each node pool, with the versions that its nodes run now and
/// ran before.
pub fn pools(report: &Report) -> Vec<String> {
    let line = |(name, pool): (&String, &PoolProgress)| {
        let (now, before) = (versions(&pool.versions), versions(pool.before.as_ref()?));
        let change = if now == before { "as before".into() } else { format!("before: {before}") };
        Some(format!("{name}: {now} ({change})"))
    };
    health(report).into_iter().flat_map(|health| &health.pools).filter_map(line).collect()
}

/// With `--since`, returns a line for each workload or aggregated API that is no longer available.
pub fn outages(report: &Report) -> Vec<String> {
    let names = health(report).into_iter().flat_map(|health| &health.newly_unavailable);
    names
        .map(|name| format!("{name} was available in the earlier report, and is not now"))
        .collect()
}
