//! Saves the latest plan in a ConfigMap, where kubectl and the server can read it.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::assess::{Report, Verdict};
use crate::cluster::Api;
use crate::judge::Level;
use crate::report::{self, Format, Options};
use crate::source::cluster::PLAN_LABEL;

/// The maximum size of the plan's text. A ConfigMap holds 1 MiB, and the summary needs some of
/// that.
const MAX_TEXT: usize = 900 << 10;
const CUT: &str =
    "\n\nThe plan is cut here, because a ConfigMap holds no more. The audit prints all of it.\n";

/// The content of `summary.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// When the audit ended, in seconds since 1970.
    pub timestamp: i64,
    pub targets: Vec<TargetSummary>,
}

#[derive(Serialize, Deserialize)]
pub struct TargetSummary {
    pub release: String,
    pub verdict: Verdict,
    /// The number of tasks that are errors at this release, including those that are due at an
    /// earlier step.
    pub blockers: usize,
}

impl Summary {
    fn of(report: &Report) -> Self {
        let (tasks, findings) = (report.tasks(), &report.tally.findings);
        let targets = report.verdicts().enumerate().map(|(step, (target, verdict))| {
            let blocks = |&at: &usize| findings[at].results()[step].level == Level::Error;
            let blockers = tasks
                .iter()
                .filter(|task| !task.follow_up && task.findings.iter().any(blocks))
                .count();
            TargetSummary { release: target.to_string(), verdict, blockers }
        });
        Self { timestamp: jiff::Timestamp::now().as_second(), targets: targets.collect() }
    }
}

/// Writes the ConfigMap, which is made if it is missing.
pub async fn save(api: &Api, report: &Report, (namespace, name): &(String, String)) -> Result<()> {
    let options = Options { format: Format::Text, has_colour: false, is_verbose: false };
    let mut text = Vec::new();
    report::write(report, options, &mut text)?;
    let mut text = String::from_utf8(text)?;
    if text.len() > MAX_TEXT {
        text.truncate(text.floor_char_boundary(MAX_TEXT));
        text += CUT;
    }
    let object = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name, "labels": {PLAN_LABEL: "true"}},
        "data": {"plan.txt": text, "summary.json": serde_json::to_string(&Summary::of(report))?},
    });
    let path = format!("/api/v1/namespaces/{namespace}/configmaps/{name}");
    super::publish::apply(api, &path, &object)
        .await
        .with_context(|| format!("cannot save the plan in the ConfigMap {namespace}/{name}"))
}
