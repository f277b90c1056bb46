//! Wording an answer within what the API server passes on.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::assess::Finding;
use crate::judge::{Mode, TargetResult};
use crate::text::{printable, shortened};

/// Past this many characters in all, the API server cuts and drops warnings. The rest of its 4,096
/// is left for its own and other webhooks'.
const WARNINGS_BUDGET: usize = 3500;
const WARNING_BYTES: usize = 500;
/// How many findings a denial or an audit annotation spells out.
const LISTED: usize = 10;

/// A finding at the target where it has the most force.
pub struct Item {
    pub finding: Finding,
    /// The position of that target.
    pub at: usize,
    pub denies: bool,
    /// The positions of the targets at which it would deny, were they enforced.
    pub would_deny: Vec<usize>,
    /// Whether the baseline lists it.
    pub is_listed: bool,
}

/// The outcome of a review. By default, a silent yes.
#[derive(Default)]
pub struct Answer {
    /// Worst first.
    pub items: Vec<Item>,
    /// The rules whose findings the object's annotation silenced.
    pub ignored: BTreeSet<String>,
    /// What exceptions silenced, a sentence each.
    pub excepted: Vec<String>,
    /// What a denial adds about this object.
    pub advice: Vec<String>,
    /// Warnings about something other than the object.
    pub notices: Vec<String>,
    /// Why the object was not fully checked.
    pub failures: Vec<String>,
    pub failed_policies: Vec<String>,
    pub failures_deny: bool,
    /// How many policies had to be run.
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

    /// False if only targets in audit mode have it.
    pub fn is_shown(&self) -> bool {
        self.result().target.mode != Mode::Audit
    }

    /// Where to read more about its rule.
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
        let listed = if self.is_listed { " The baseline lists it." } else { "" };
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

/// The first lines that fit, then how many were left out.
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

/// A user's text, as one line that fits a warning.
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

    /// A key may hold no slash, so rule ids go in the values.
    fn audit_annotations(&self) -> BTreeMap<&'static str, String> {
        let audited = capped(
            self.items.iter().filter(|item| !item.is_shown()).map(Item::headline),
            LISTED,
            usize::MAX,
        )
        .join(" ");
        let all = [
            ("findings", audited),
            ("ignored", joined(&self.ignored)),
            ("excepted", line(&self.excepted.join("; "))),
            ("failures", self.failure_lines().collect::<Vec<_>>().join("; ")),
        ];
        all.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    /// The ids of the rules that found something.
    pub fn rules(&self) -> String {
        joined(self.items.iter().map(|item| item.finding.rule_id()).collect::<BTreeSet<_>>())
    }

    /// Each rule and target at which enforcing would deny the request.
    pub fn would_deny(&self) -> BTreeSet<(&str, usize)> {
        let pairs = self.items.iter().flat_map(|Item { finding, would_deny, .. }| {
            would_deny.iter().map(|&target| (finding.rule_id(), target))
        });
        pairs.collect()
    }

    /// The AdmissionReview to send back.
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
