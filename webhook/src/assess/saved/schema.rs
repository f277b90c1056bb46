//! The shape of the JSON report. Keys may be added; none is removed or changes its meaning.
//!
//! A key that older reports lack must have a default. Keys that can be computed from the others are
//! not read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::assess::finding::Pool;
use crate::assess::plan::UpgradeStep;
use crate::assess::{Assumed, Cluster, PatchAdvice, Task, Trace, Verdict};
use crate::contract::{self, Confidence, Identity, Release, Stage, Start};
use crate::judge::{Level, as_text, from_scalar};
use crate::source::{Problem, Source};

pub const VERSION: u64 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The top level of the JSON report. `F` is the list of findings: a `Vec` when the report is read,
/// and a type that converts one finding at a time when it is written.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<'r, F> {
    pub schema_version: u64,
    pub targets: Vec<String>,
    #[serde(default)]
    pub upgrade: Assumed,
    #[serde(skip_deserializing)]
    pub complete: bool,
    #[serde(default)]
    pub addons: Vec<Addon>,
    #[serde(default)]
    pub unknown_addons: Vec<String>,
    #[serde(skip_deserializing)]
    pub minimum_patch: BTreeMap<String, String>,
    #[serde(default)]
    pub patches: Vec<PatchAdvice>,
    pub findings: F,
    pub problems: Vec<Problem>,
    pub notices: Vec<String>,
    #[serde(default)]
    pub unjudged: Vec<Unjudged>,
    #[serde(default)]
    pub verdicts: BTreeMap<String, Verdict>,
    #[serde(skip_deserializing)]
    pub newest_safe: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<Cluster>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Vec<UpgradeStep>>,
    #[serde(default)]
    pub tasks: Cow<'r, [Task]>,
    /// Every team that a label names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub teams: BTreeSet<String>,
    /// The team that `--team` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(
        skip_deserializing,
        default = "Option::default",
        skip_serializing_if = "Option::is_none"
    )]
    pub since: Option<Since<'r, F>>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub why: Option<&'r [Trace]>,
    pub summary: Summary,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Addon {
    pub name: String,
    pub version: Option<String>,
    pub range: Option<String>,
    pub needs: BTreeMap<String, Option<String>>,
    /// The targets for which the add-on's maintainers have not said whether this version supports
    /// them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_data: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Unjudged {
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: String,
    pub reason: String,
    pub remedy: String,
    pub count: usize,
    pub sources: BTreeSet<Source>,
}

#[derive(Serialize)]
pub struct Since<'r, F> {
    pub new: &'r BTreeSet<usize>,
    pub done: F,
    pub unseen: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub objects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub preexisting: usize,
    pub skipped: usize,
    pub ignored: usize,
    pub excepted: usize,
    pub baselined: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub accepted: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Finding {
    pub policy: String,
    pub rule: String,
    pub confidence: Confidence,
    pub object: Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(skip_serializing_if = "is_default")]
    pub overlays: BTreeSet<String>,
    pub path: String,
    pub message: String,
    pub remedy: String,
    pub levels: BTreeMap<String, Level>,
    pub consequences: BTreeMap<String, String>,
    pub before: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub risk: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub preexisting: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub routine: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addon: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written_as: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<Pool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_seen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub product: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub count: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub folded: BTreeMap<String, usize>,
    pub fixable: bool,
    pub fingerprint: String,
    #[serde(skip_serializing_if = "is_default")]
    pub other_fingerprints: BTreeSet<String>,
    pub timeline: Vec<Milestone>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Object {
    pub api_version: String,
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub namespace: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
}

impl From<&Identity> for Object {
    fn from(identity: &Identity) -> Self {
        let Identity { api_version, kind, namespace, name } = identity.clone();
        Self { api_version, kind, namespace, name }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Milestone {
    #[serde(serialize_with = "as_text", deserialize_with = "from_scalar")]
    release: Release,
    #[serde(default, skip_serializing_if = "is_default")]
    patch: u16,
    /// The day on which the milestone takes effect, if it is tied to a day and not to a release. If
    /// this or `always` is set, `release` holds the placeholder 1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    always: bool,
    stage: Stage,
    planned: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<Gate>,
}

#[derive(Serialize, Deserialize)]
struct Gate {
    name: String,
    default: bool,
    locked: bool,
}

impl Milestone {
    pub fn all(timeline: &contract::Timeline) -> Vec<Self> {
        let milestone = |contract::Milestone { start, stage, gate, planned, .. }| {
            let gate = gate.map(|gate: contract::Gate| Gate {
                name: gate.name,
                default: gate.default_on,
                locked: gate.locked,
            });
            let (release, patch) = match start {
                Start::Release(release, patch) => (release, patch),
                Start::Date(_) | Start::Always => (Release { major: 1, minor: 0 }, 0),
            };
            let date = matches!(start, Start::Date(_)).then(|| start.to_string());
            Self { release, patch, date, always: start == Start::Always, stage, planned, gate }
        };
        timeline.milestones.iter().cloned().map(milestone).collect()
    }
}

impl From<Milestone> for contract::Milestone {
    fn from(Milestone { release, patch, date, always, stage, planned, gate }: Milestone) -> Self {
        let gate = gate.map(|gate| contract::Gate {
            name: gate.name,
            default_on: gate.default,
            locked: gate.locked,
        });
        let start = match date.and_then(|day| day.parse().ok()) {
            Some(day) => Start::Date(day),
            None if always => Start::Always,
            None => Start::Release(release, patch),
        };
        Self { start, stage, gate, planned, effect: None }
    }
}
