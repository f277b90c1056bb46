//! A policy's metadata. [`Policy`](crate::Policy) builds these values. You write them yourself only
//! if you implement [`Component`](crate::Component).

use crate::{Interest, Need, Release, SubjectKind, Timeline};

/// A policy's metadata: its name, its rules and the fields that they read.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// Lower-case letters, digits and hyphens. A policy with a built-in's name replaces it.
    pub name: String,
    /// The policy's own version.
    pub version: String,
    /// The newest shipped Kubernetes release that its timelines cover, if it has any.
    pub knows: Option<Release>,
    /// Its rules.
    pub rules: Vec<RuleInfo>,
    /// Feature gates that users may set, in addition to those in the timelines of rules and
    /// interests.
    pub gates: Vec<String>,
    /// Products that findings may name, in addition to those in the timelines of rules and
    /// interests.
    pub products: Vec<String>,
    /// The parts of subjects that the rules read. A rule with no entry for a kind of subject is
    /// given all of that subject.
    pub reads: Vec<Read>,
}

/// One rule in a [`Manifest`]. The fields are those of a [`Rule`](crate::Rule).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RuleInfo {
    pub id: String,
    pub summary: String,
    pub manual: String,
    pub sources: Vec<String>,
    pub timeline: Option<Timeline>,
    pub interests: Vec<Interest>,
}

/// A part of a subject that a policy reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// The kind of subject.
    pub subject: SubjectKind,
    /// A JSON pointer, in which `*` is any key or index. All that lies under it is kept.
    pub path: String,
    /// The id of the rule that reads it. None means every rule.
    pub rule: Option<String>,
}

/// The optional parts of a policy's metadata.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// More about each rule. A rule may have several entries, or none.
    pub rules: Vec<RuleDetails>,
    /// The day on which its knowledge was last brought up to date, such as `2026-12-26`.
    pub as_of: Option<String>,
    /// Warnings about settings that the policy accepts, such as a likely misspelling. Reports show
    /// them.
    pub notices: Vec<String>,
}

/// Optional metadata about one rule. Write it with `..Default::default()`, as it may gain fields.
#[derive(Clone, Debug, Default)]
pub struct RuleDetails {
    /// The id of one of the policy's rules.
    pub id: String,
    /// The kinds of other objects that the rule looks up.
    pub needs: Vec<Need<'static>>,
    /// What its findings mean for an upgrade.
    pub impact: Impact,
    /// What to do, in a few words. It is the title of the rule's tasks.
    pub action: Option<String>,
    /// The add-on that the rule's id names, if it is about one.
    pub addon: Option<Addon>,
    /// The variables that it reads with [`Subject::variable`](crate::Subject::variable).
    pub variables: Vec<String>,
    /// The rule's part of the settings, which [`Subject::prepared`](crate::Subject::prepared)
    /// returns in each call. If every rule has this, `evaluate` is given `{}` as its settings.
    pub prepared: Option<Vec<u8>>,
}

/// What a rule's findings mean for an upgrade.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Impact {
    /// An ordinary rule. Its timeline alone decides how serious a finding is.
    #[default]
    Usual,
    /// See [`Policy::hazards`](crate::Policy::hazards).
    Hazard,
    /// See [`Policy::notes`](crate::Policy::notes).
    Note,
    /// See [`Policy::routines`](crate::Policy::routines).
    Routine,
    /// See [`Policy::observers`](crate::Policy::observers).
    Observer,
    /// A known fault of some patch releases, or of one upgrade step. Its timeline is `deprecated`
    /// (or, for a step, `changed`) where the fault starts, and `available` where it is fixed.
    Fault,
}

/// An add-on. Its rule reports every installation, even one that is fine, with a timeline that
/// [names the version](Timeline::of_version).
#[derive(Clone, Debug, Default)]
pub struct Addon {
    /// Whether the add-on injects sidecars into other Pods, so that one installation spans
    /// namespaces.
    pub has_sidecars: bool,
    /// Its versions, oldest first.
    pub versions: Vec<AddonVersion>,
}

/// A version of an add-on. The entry also covers later versions, up to the next entry in its list.
#[derive(Clone, Debug, Default)]
pub struct AddonVersion {
    /// The version, such as `1.15`, or `1.15.3` if a patch changes the supported releases.
    pub name: String,
    /// The oldest Kubernetes release that it supports, or `None` if no limit is known.
    pub oldest: Option<Release>,
    /// The newest Kubernetes release that it supports, or `None` if no limit is known.
    pub newest: Option<Release>,
    /// Whether a remedy may recommend this version.
    pub advisable: bool,
}
