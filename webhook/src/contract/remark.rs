//! A policy's output other than findings: observations about the cluster, reports that a rule could
//! not evaluate its input, and explanations.

use super::Release;

/// A fact about the cluster to be upgraded, such as its platform, that a policy read from an
/// object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observation {
    Platform(String),
    Release(String),
    NodeRelease(String),
    Gate(String, bool),
    FeaturePresent(String),
    /// A node lacks a feature. The fields are the feature's name, such as `cgroup-v1`, and a phrase
    /// such as "run cgroup v2", which reports print after "the nodes already".
    FeatureAbsent(String, String),
    FeatureUnknown(String),
    /// The cluster runs an operator or controller with this name, and no rule covers it.
    UnknownAddon(String),
}

/// Prints the form that test cases use, such as `platform eks`.
impl std::fmt::Display for Observation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Platform(name) => write!(f, "platform {name}"),
            Self::Release(version) => write!(f, "release {version}"),
            Self::NodeRelease(version) => write!(f, "node-release {version}"),
            Self::Gate(name, on) => write!(f, "gate {name}={on}"),
            Self::FeaturePresent(name) => write!(f, "feature-present {name}"),
            Self::FeatureAbsent(name, _) => write!(f, "feature-absent {name}"),
            Self::FeatureUnknown(name) => write!(f, "feature-unknown {name}"),
            Self::UnknownAddon(name) => write!(f, "unknown-addon {name}"),
        }
    }
}

pub enum Remark {
    Observed {
        pointer: String,
        observation: Observation,
        is_tentative: bool,
    },
    NotJudged(NotJudged),
    /// The reason why the rule with this id found nothing, for a user who asked for an explanation.
    Explained {
        rule: String,
        reason: String,
    },
}

pub struct NotJudged {
    /// The full id of the rule that could not evaluate its input, as `POLICY/NAME`.
    pub rule: String,
    pub id: String,
    pub reason: String,
    pub remedy: String,
    pub since: Option<Release>,
}
