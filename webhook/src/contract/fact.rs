//! Facts: the uses of features that a policy reports, with their fixes.

use std::sync::Arc;

use super::{Rule, Timeline};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    #[default]
    Certain,
    /// The value may never be applied, so the finding is at most a warning.
    Likely,
}

/// One change that a fix makes, at the value that a JSON pointer names.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set { pointer: String, json: String },
    Rename { pointer: String, key: String },
    Remove { pointer: String },
}

impl Edit {
    pub fn pointer(&self) -> &str {
        let (Self::Set { pointer, .. } | Self::Rename { pointer, .. } | Self::Remove { pointer }) =
            self;
        pointer
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub edits: Vec<Edit>,
    /// The timeline of the feature that the edits introduce. The fix is offered only if that
    /// feature works at every target. `None` means that it always works.
    pub needs: Option<Timeline>,
}

/// A policy's report that a value uses some feature. It becomes a finding once the host has worked
/// out its level at each target.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub rule: Arc<Rule>,
    /// The JSON pointer to the value, relative to the object, pod template or embedded document
    /// that the policy was given.
    pub pointer: String,
    pub excerpt: Option<String>,
    /// The installed version, if the rule is about an add-on and could detect the version.
    pub addon_version: Option<String>,
    pub message: String,
    pub remedy: String,
    pub confidence: Confidence,
    pub fixes: Vec<Fix>,
    /// A timeline specific to this fact. `None` means that the rule's timeline applies.
    pub own_timeline: Option<Timeline>,
    /// The feature's timelines for other products, such as containerd.
    pub other_timelines: Vec<Timeline>,
    pub task: TaskHints,
}

/// Details that a policy gives for the upgrade-plan task that resolves a finding.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskHints {
    /// The task's title. `None` means that the rule's `action` is the title.
    pub action: Option<String>,
    /// A command that carries out the remedy, as a program name and its arguments.
    pub command: Vec<String>,
    /// A link to further reading. `None` means that the rule's first source is used.
    pub link: Option<String>,
    /// The features that the remedy removes, as a new node image removes `cgroup-v1`. Each pair is
    /// the feature's name and the consequence for anything that still needs it.
    pub ended_features: Vec<(String, String)>,
    /// If the remedy has to be repeated during a long upgrade, the number of releases for which it
    /// lasts.
    pub repeat: Option<u16>,
}

impl Fact {
    /// Returns the part of the value that the finding is about, such as a flag in a script. Returns
    /// `None` if the finding is about the whole value.
    pub fn words(&self) -> Option<&str> {
        self.excerpt.as_deref().or(self.addon_version.as_deref())
    }

    /// Returns the documentation link to show in a task or an admission denial.
    pub fn link(&self) -> Option<&str> {
        self.task.link.as_ref().or(self.rule.sources.first()).map(String::as_str)
    }

    pub fn timeline(&self) -> &Timeline {
        let timeline = self.own_timeline.as_ref().or(self.rule.timeline.as_ref());
        timeline.expect("a fact without a timeline is refused")
    }

    /// Returns all of the fact's timelines, one for each product that the fact concerns.
    pub fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        [self.timeline()].into_iter().chain(&self.other_timelines)
    }

    /// Returns the fact's timeline for a product, if it has one. A `product` of `None` means
    /// Kubernetes.
    pub fn timeline_of(&self, product: &Option<String>) -> Option<&Timeline> {
        self.timelines().find(|timeline| timeline.product == *product)
    }

    /// Merges `other` into this fact if both report the same problem for different products, by
    /// adding the timeline of `other`. Returns whether they were merged.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_same_problem = self.timeline_of(&other.timeline().product).is_none()
            && (&self.rule.id, &self.pointer, &self.excerpt, &self.message, self.confidence)
                == (
                    &other.rule.id,
                    &other.pointer,
                    &other.excerpt,
                    &other.message,
                    other.confidence,
                );
        self.other_timelines.extend(is_same_problem.then(|| other.timeline().clone()));
        is_same_problem
    }
}
