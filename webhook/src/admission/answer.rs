//! Builds the AdmissionReview response, within the API server's limits on warnings.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::assess::Finding;
use crate::judge::{Mode, TargetResult};
use crate::text::{printable, shortened};

/// The total length of all warnings. The API server truncates warnings beyond 4,096 characters, and
/// the remainder is left for its own warnings and those of other webhooks.
const WARNINGS_BUDGET: usize = 3500;
const WARNING_BYTES: usize = 500;
/// The maximum number of findings that a denial or an audit annotation lists.
const LISTED: usize = 10;

/// A finding, together with the target at which it has the strongest effect on the request.
pub struct Item {
    pub finding: Finding,
    /// The index of that target.
    pub at: usize,
    pub denies: bool,
    /// The indexes of the targets at which the finding would deny the request if they were
    /// enforced.
    pub would_deny: Vec<usize>,
    /// Whether the finding is in the baseline.
    pub is_listed: bool,
}

/// The outcome of a review. The default allows the request with no warnings.
#[derive(Default)]
pub struct Answer {
    /// The findings, most serious first.
    pub items: Vec<Item>,
    /// The rules that the object's `foghorn.dev/ignore` annotation silenced.
    pub ignored: BTreeSet<String>,
    /// One sentence for each exception that silenced a finding.
    pub excepted: Vec<String>,
    /// Extra notes to include in a denial.
    pub advice: Vec<String>,
    /// Warnings that are not findings, such as a rule that could not be evaluated.
    pub notices: Vec<String>,
    /// The reasons why the object was not fully checked.
    pub failures: Vec<String>,
    pub failed_policies: Vec<String>,
    pub failures_deny: bool,
    /// The number of policies that had to be run.
    pub runs: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: Response<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
}

#[derive(Serialize)]
struct Status {
    code: u16,
    reason: &'static str,
    message: String,
}

impl Item {
    pub fn result(&self) -> &TargetResult {
        &self.finding.results()[self.at]
    }

    /// Returns whether the client is told of the finding. It is not if the finding affects only
    /// targets in audit mode.
    pub fn is_shown(&self) -> bool {
        self.result().target.mode != Mode::Audit
    }

    /// Returns a link to more information about the rule.
    pub fn link(&self) -> Option<&str> {
        self.finding.fact().link()
    }

    fn headline(&self) -> String {
        format!(
            "{} [{}]: {}; {}.",
            self.finding.rule_id(),
            self.result().target,
            self.finding.fact().message,
            self.result().consequence_after_target()
        )
    }

    fn warning(&self) -> String {
        let listed = if self.is_listed { " It is in the baseline." } else { "" };
        let warning = format!("{}{listed} {}", self.headline(), self.finding.remedy());
        shortened(&warning, WARNING_BYTES).trim_end().into()
    }

    fn in_full(&self) -> String {
        format!(
            "{} At {}. {}",
            self.headline(),
            printable(&shortened(self.finding.path(), 300)),
            self.finding.remedy()
        )
    }
}

/// Returns the first lines that fit the limits, followed by a line that counts the rest.
fn capped(lines: impl IntoIterator<Item = String>, most: usize, mut budget: usize) -> Vec<String> {
    let mut lines = lines.into_iter();
    let mut kept = Vec::new();
    for line in lines.by_ref() {
        if kept.len() == most || line.len() > budget {
            kept.push(format!("and {} more", 1 + lines.count()));
            break;
        }
        budget -= line.len();
        kept.push(line);
    }
    kept
}

/// Converts text that may come from a user into one line that fits in a warning.
fn line(text: &str) -> String {
    shortened(&printable(text), WARNING_BYTES).into_owned()
}

impl Answer {
    pub fn is_allowed(&self) -> bool {
        !self.failures_deny && !self.items.iter().any(|item| item.denies)
    }

    pub fn warns(&self) -> bool {
        !self.failures.is_empty() || self.items.iter().any(|item| item.is_shown())
    }

    fn failure_lines(&self) -> impl Iterator<Item = String> {
        self.failures.iter().map(|failure| line(&format!("not fully checked: {failure}")))
    }

    fn warnings(&self) -> Vec<String> {
        let findings =
            self.items.iter().filter(|item| item.is_shown() && !item.denies).map(Item::warning);
        let ignored = (!self.ignored.is_empty())
            .then(|| format!("foghorn.dev/ignore silences {}", joined(&self.ignored)));
        let mut seen = BTreeSet::new();
        let failures = self.failure_lines().filter(|_| !self.failures_deny);
        let lines = (self.notices.iter().map(|notice| line(notice)))
            .chain(failures)
            .chain(findings)
            .chain(ignored)
            .chain(self.excepted.iter().map(|exception| line(exception)));
        capped(lines.filter(|line| seen.insert(line.clone())), usize::MAX, WARNINGS_BUDGET)
    }

    fn status(&self) -> Status {
        let denying = || self.items.iter().filter(|item| item.denies);
        let mut lines = capped(
            denying().map(Item::in_full).chain(self.failure_lines().filter(|_| self.failures_deny)),
            LISTED,
            usize::MAX,
        );
        lines.extend(self.advice.iter().map(|advice| line(&format!("Note: {advice}."))));
        let rules =
            BTreeMap::from_iter(denying().map(|item| (item.finding.rule_id(), item.link())));
        let links = rules
            .iter()
            .filter_map(|(rule, link)| Some(format!("More about {rule}: {}", (*link)?)));
        lines.extend(links.take(LISTED));
        if !rules.is_empty() {
            lines.push("To go ahead anyway, ask whoever runs Foghorn for an exception: an entry under `exceptions` in its configuration.".into());
        }
        Status { code: 403, reason: "Forbidden", message: lines.join("\n") }
    }

    /// Returns the audit annotations. Rule ids go in the values, because a key may not contain a
    /// slash.
    fn audit_annotations(&self) -> BTreeMap<&'static str, String> {
        let audited = capped(
            self.items.iter().filter(|item| !item.is_shown()).map(Item::headline),
            LISTED,
            usize::MAX,
        )
        .join(" ");
        let annotations = [
            ("findings", audited),
            ("ignored", joined(&self.ignored)),
            ("excepted", line(&self.excepted.join("; "))),
            ("failures", self.failure_lines().collect::<Vec<_>>().join("; ")),
        ];
        annotations.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    /// Returns the ids of the rules that found something, separated by commas.
    pub fn rules(&self) -> String {
        joined(self.items.iter().map(|item| item.finding.rule_id()).collect::<BTreeSet<_>>())
    }

    /// Returns each pair of a rule and a target index at which enforcing would deny the request.
    pub fn would_deny(&self) -> BTreeSet<(&str, usize)> {
        let pairs = self.items.iter().flat_map(|Item { finding, would_deny, .. }| {
            would_deny.iter().map(|&target| (finding.rule_id(), target))
        });
        pairs.collect()
    }

    /// Serializes the AdmissionReview to send back.
    pub fn to_json(&self, uid: &str) -> Vec<u8> {
        let allowed = self.is_allowed();
        let response = Response {
            uid,
            allowed,
            status: (!allowed).then(|| self.status()),
            warnings: self.warnings(),
            audit_annotations: self.audit_annotations(),
        };
        serde_json::to_vec(&Review {
            api_version: "admission.k8s.io/v1",
            kind: "AdmissionReview",
            response,
        })
        .expect("strings serialize")
    }
}

fn joined(rules: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    rules.into_iter().map(|rule| rule.as_ref().to_owned()).collect::<Vec<_>>().join(",")
}
