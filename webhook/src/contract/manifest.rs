//! What a policy says about itself.

use std::sync::Arc;

use super::{
    Addon, Declared, IMAGE_KIND, Need, PlatformTimeline, Release, SubjectKind, Timeline, Version,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Present,
    OneOf(Vec<String>),
    NoneOf(Vec<String>),
    Contains(Vec<String>),
    HasKey(Vec<String>),
    LacksKey(String),
}

/// A demand on another key of the mapping that holds a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub key: String,
    pub one_of: Vec<String>,
}

/// A condition under which a rule may have something to say.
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
    /// Whether this interest matches every object, or every object that lacks some label. Such an
    /// interest is not meant for Helm values or scripts.
    pub fn is_for_any_object(&self) -> bool {
        self.subject != SubjectKind::Pod
            && self.kinds.is_empty()
            && (self.path.is_empty() || self.path.starts_with("/metadata"))
            && matches!(self.test, Test::Present | Test::LacksKey(_))
    }
}

/// What a warning of a rule means for an upgrade.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Impact {
    #[default]
    Usual,
    Hazard,
    Note,
    Routine,
    /// It only makes observations.
    Observer,
    /// It is a known fault of some patch releases, or of one upgrade step.
    Fault,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// `POLICY/NAME`, as users see it.
    pub id: String,
    /// What its own policy calls it.
    pub name: String,
    /// The newest shipped Kubernetes release that its policy knows.
    pub knows: Option<Release>,
    pub summary: String,
    pub manual: String,
    pub sources: Vec<String>,
    pub timeline: Option<Timeline>,
    pub interests: Vec<Interest>,
    pub needs: Vec<Need>,
    /// The variables that it reads, such as `oldObject`.
    pub variables: Vec<String>,
    pub impact: Impact,
    /// What to do about it, in a few words.
    pub action: Option<String>,
    pub addon: Option<Arc<Addon>>,
}

impl Rule {
    pub fn policy(&self) -> &str {
        self.id.split_once('/').map_or("", |(policy, _)| policy)
    }

    /// The rule's timeline, and the timelines of its interests.
    pub fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        let of_interests =
            self.interests.iter().filter_map(|interest| interest.timeline.as_deref());
        self.timeline.iter().chain(of_interests)
    }

    /// The needs without which it does not run.
    pub fn required(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().filter(|need| !need.is_optional)
    }

    /// Whether it runs only when images are read from their registries.
    pub fn requires_images(&self) -> bool {
        self.required().any(|need| need.kind == IMAGE_KIND)
    }

    /// Whether it is a known fault that affects every cluster, and so looks at no object.
    pub fn affects_everyone(&self) -> bool {
        self.impact == Impact::Fault && self.interests.is_empty()
    }

    /// Whether a pattern, which is a rule id or `POLICY/*`, names it.
    pub fn is_named_by(&self, pattern: &str) -> bool {
        pattern == self.id || pattern.strip_suffix("/*") == Some(self.policy())
    }
}

pub type Prepared = Arc<[Option<Vec<u8>>]>;

/// The variables that a rule may declare.
pub const VARIABLES: [&str; 3] = ["oldObject", "namespaceObject", "request"];

/// A part of a subject that a policy reads.
#[derive(Clone, Debug)]
pub struct Read {
    pub subject: SubjectKind,
    pub path: String,
    /// None means every rule.
    pub rule: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub knows: Option<Release>,
    /// When its knowledge was last brought up to date.
    pub as_of: Option<jiff::civil::Date>,
    pub rules: Vec<Arc<Rule>>,
    /// What each rule has stored of the settings, by its position. None if no rule has stored anything.
    pub prepared: Option<Prepared>,
    pub gates: Vec<String>,
    pub products: Vec<String>,
    pub reads: Vec<Read>,
    /// Its doubts about its settings.
    pub notices: Vec<String>,
    pub declared: Declared,
    pub platform_timelines: Vec<PlatformTimeline>,
    /// The newest known patch of each Kubernetes release, with its release date.
    pub patches: Vec<(Version, jiff::civil::Date)>,
}
