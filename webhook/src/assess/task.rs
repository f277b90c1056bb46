//! A task: one thing for one owner to do. This is also an item of the JSON key `tasks`.

use serde::{Deserialize, Serialize};

use crate::judge::Level;

/// How much a task matters, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// The step fails unless it is done.
    Blocker,
    /// Something may stop working, or the step may stall, unless it is done.
    Risk,
    /// Routine work in any long upgrade, such as rolling the nodes.
    Routine,
    /// It is about something that is deprecated, and still works.
    Warning,
    #[default]
    Note,
    /// It is about something that had already stopped working before this upgrade.
    Preexisting,
}

impl Rank {
    pub fn name(self) -> &'static str {
        ["blocker", "risk", "routine", "warning", "note", "preexisting"][self as usize]
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Task {
    /// An action of at most 100 characters.
    pub title: String,
    /// The title with its `{subject}` placeholder not yet replaced by the object's name. Tasks that
    /// share it can be shown as one.
    pub action: String,
    /// The target before which the task must be done. `step` is that target's index.
    pub before: String,
    #[serde(skip)]
    pub step: usize,
    pub level: Level,
    #[serde(rename = "kind")]
    pub rank: Rank,
    pub rule: String,
    /// A node pool, an add-on, a Helm release or a workload. `None` for findings in files, and for
    /// recorded calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    pub teams: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub routine: bool,
    /// Whether it continues an earlier task with the same findings, such as an add-on's second move.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub follow_up: bool,
    /// The indexes of the tasks that must be done first.
    pub after: Vec<usize>,
    /// With `--team`, the titles of the other teams' tasks that must be done first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after_other_teams: Vec<String>,
    pub reason: String,
    pub remedy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// The edits that resolve its first finding.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<String>,
    /// How many objects or calls it covers.
    pub count: usize,
    /// Indexes into the report's findings. The first represents the task.
    pub findings: Vec<usize>,
    /// The recorded calls to the API that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Caller>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    pub caller: String,
    pub calls: usize,
    pub last_seen: Option<String>,
}

impl Task {
    /// Whether two tasks differ only in who must act. The reasons for routine work differ only in
    /// details, such as a patch number.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.step, self.rank, &self.rule, &self.action, &self.remedy)
            == (other.step, other.rank, &other.rule, &other.action, &other.remedy)
            && (self.rank == Rank::Routine || self.reason == other.reason)
    }
}
