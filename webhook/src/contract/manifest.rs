//! Policy metadata: the name and rules that a policy declares when it is loaded, and the filters
//! (interests) that decide when each rule runs.

use std::sync::Arc;

use super::{
    Addon, Declared, IMAGE_KIND, Need, PlatformTimeline, Release, SubjectKind, Timeline, Version,
};

/// The condition that a value must meet for an [`Interest`] to match.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Present,
    OneOf(Vec<String>),
    NoneOf(Vec<String>),
    Contains(Vec<String>),
    HasKey(Vec<String>),
    LacksKey(String),
}

/// A condition on a sibling key: the mapping that contains the matched value must also set `key` to
/// one of the values in `one_of`. If `one_of` is empty, `key` must be unset or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub key: String,
    pub one_of: Vec<String>,
}

/// A cheap filter that a rule declares, such as "`/mode` is `ipvs`". The rule runs only on the
/// objects, pod templates and embedded documents that match at least one of its filters.
#[derive(Clone, Debug, PartialEq)]
pub struct Interest {
    pub subject: SubjectKind,
    pub kinds: Vec<String>,
    pub written_as: Vec<String>,
    pub path: String,
    pub test: Test,
    pub beside: Option<Neighbour>,
    pub outside_parts: bool,
    pub timeline: Option<Box<Timeline>>,
}

impl Interest {
    /// Returns whether this interest matches every object, or every object that lacks some label.
    /// Such a broad interest is meant for Kubernetes objects, not for Helm values or scripts.
    pub fn is_for_any_object(&self) -> bool {
        self.subject != SubjectKind::Pod
            && self.kinds.is_empty()
            && (self.path.is_empty() || self.path.starts_with("/metadata"))
            && matches!(self.test, Test::Present | Test::LacksKey(_))
    }
}

/// How a rule's findings affect an upgrade.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Impact {
    #[default]
    Usual,
    Hazard,
    Note,
    Routine,
    /// The rule only reports observations about the cluster, and never a finding.
    Observer,
    /// The rule is about a known bug in some patch releases, or in one upgrade step.
    Fault,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The full id that users see, in the form `POLICY/NAME`.
    pub id: String,
    /// The rule's name within its policy, without the `POLICY/` prefix.
    pub name: String,
    /// The newest shipped Kubernetes release that the rule's policy has data for.
    pub knows: Option<Release>,
    pub summary: String,
    pub manual: String,
    pub sources: Vec<String>,
    pub timeline: Option<Timeline>,
    pub interests: Vec<Interest>,
    pub needs: Vec<Need>,
    /// The admission variables that the rule reads, such as `oldObject`.
    pub variables: Vec<String>,
    pub impact: Impact,
    /// What to do about the rule's findings, in a few words. It is the title of their tasks.
    pub action: Option<String>,
    pub addon: Option<Arc<Addon>>,
}

impl Rule {
    pub fn policy(&self) -> &str {
        self.id.split_once('/').map_or("", |(policy, _)| policy)
    }

    /// Returns the rule's timeline, and the timelines that are attached to its individual filters.
    pub fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        let of_interests =
            self.interests.iter().filter_map(|interest| interest.timeline.as_deref());
        self.timeline.iter().chain(of_interests)
    }

    /// Returns the kinds of related object that the rule cannot do without. The rule runs only if
    /// objects of those kinds are available.
    pub fn required(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().filter(|need| !need.is_optional)
    }

    /// Returns whether the rule runs only when image metadata is fetched (`--fetch=images`).
    pub fn requires_images(&self) -> bool {
        self.required().any(|need| need.kind == IMAGE_KIND)
    }

    /// Returns whether the rule is a known fault that affects every cluster, and so checks no
    /// objects.
    pub fn affects_everyone(&self) -> bool {
        self.impact == Impact::Fault && self.interests.is_empty()
    }

    /// Returns whether a pattern selects this rule. A pattern is a rule id or `POLICY/*`.
    pub fn is_named_by(&self, pattern: &str) -> bool {
        pattern == self.id || pattern.strip_suffix("/*") == Some(self.policy())
    }
}

/// The data that each rule precomputed from the policy's settings, indexed by the rule's position.
pub type Prepared = Arc<[Option<Vec<u8>>]>;

/// The admission variables that a rule may ask for.
pub const VARIABLES: [&str; 3] = ["oldObject", "namespaceObject", "request"];

/// A path that a policy reads within an object, pod template or embedded document. The host may
/// leave all other fields out of the policy's input.
#[derive(Clone, Debug)]
pub struct Read {
    pub subject: SubjectKind,
    pub path: String,
    /// The name of the rule that reads the path. `None` means that every rule reads it.
    pub rule: Option<String>,
}

/// Everything that a policy declares about itself. The WIT contract calls this a `manifest`.
#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub knows: Option<Release>,
    /// The day on which the policy's data was last updated.
    pub as_of: Option<jiff::civil::Date>,
    pub rules: Vec<Arc<Rule>>,
    /// The data that each rule precomputed from the settings. `None` if no rule stored any.
    pub prepared: Option<Prepared>,
    pub gates: Vec<String>,
    pub products: Vec<String>,
    pub reads: Vec<Read>,
    /// Warnings about settings that the policy accepted, such as a likely misspelling.
    pub notices: Vec<String>,
    pub declared: Declared,
    pub platform_timelines: Vec<PlatformTimeline>,
    /// The newest known patch of each Kubernetes release, with its release date.
    pub patches: Vec<(Version, jiff::civil::Date)>,
}
