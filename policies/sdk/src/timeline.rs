//! Building timelines, in code or from a table's cell.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::{Gate, Release, Stage, Start, steps};

/// The releases in which a feature is added, deprecated, changed and removed.
///
/// If the first milestone is `available`, earlier releases do not have the feature. Otherwise they
/// do. With no milestones, no release has it.
///
/// It may gain fields, so build it with its methods or with `..Timeline::new()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// The product whose releases the milestones refer to, such as `istio`. `None` means
    /// Kubernetes.
    pub product: Option<String>,
    /// The milestones, in order.
    pub milestones: Vec<Milestone>,
    /// What happens where the feature is absent, removed or switched off.
    pub effect: Option<String>,
    /// See [`provisional`](Self::provisional).
    pub provisional: bool,
    /// The milestones, by position, that do not start at the first patch of their release.
    pub starts: Vec<(usize, Start)>,
    /// See [`feature`](Self::feature).
    pub feature: Option<String>,
    /// See [`of_version`](Self::of_version).
    pub version: Option<String>,
}

/// One step of a timeline. It applies until the next milestone that is not `changed`.
#[derive(Clone, Debug, PartialEq)]
pub struct Milestone {
    /// The first release to which it applies.
    pub release: Release,
    /// What happens to the feature.
    pub stage: Stage,
    /// The switch that the feature depends on from this release.
    pub gate: Option<Gate>,
    /// True until the release has shipped. A planned milestone gives at most a warning.
    pub planned: bool,
    /// What the user sees at this stage, where the timeline's `effect` does not say it.
    pub effect: Option<String>,
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('.')
            .and_then(|(major, minor)| {
                Some(Self { major: major.parse().ok()?, minor: minor.parse().ok()? })
            })
            .ok_or_else(|| format!("`{text}` is not a release such as 1.35"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Eq for Release {}

impl Ord for Release {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.major, self.minor).cmp(&(other.major, other.minor))
    }
}

impl PartialOrd for Release {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Methods that name a release add a milestone; `gate_*`, `locked`, `planned` and `saying` qualify
/// the last one. A release is written as `1.35`, `1.35.4`, a date such as `2027-03-01`, or `always`.
/// They panic on anything else, or with no milestone to qualify.
///
/// ```
/// use foghorn_sdk::Timeline;
///
/// let built = Timeline::new().available("1.35").gate_off("Foo").removed("1.40").planned();
/// assert_eq!(built, "1.35 available Foo=off, 1.40 removed planned".parse()?);
/// # Ok::<(), String>(())
/// ```
impl Timeline {
    /// A Kubernetes timeline with no milestones yet. Left so, it says that no release has the feature.
    pub fn new() -> Self {
        Self::default()
    }

    /// A timeline that gives a warning with this text at every release. Use it for a problem that
    /// does not depend on the release.
    pub fn always(words: impl Into<String>) -> Self {
        Self::new().deprecated("always").saying_only(words)
    }

    /// A timeline in another product's releases, judged under `--target PRODUCT=RELEASE`.
    pub fn of(product: impl Into<String>) -> Self {
        Self { product: Some(product.into()), ..Self::new() }
    }

    /// Says what happens where the feature is absent, removed or switched off.
    pub fn effect(self, effect: impl Into<String>) -> Self {
        Self { effect: Some(effect.into()), ..self }
    }

    /// Marks the timeline as incomplete: a release newer than the policy knows may have the
    /// feature.
    pub fn provisional(self) -> Self {
        Self { provisional: true, ..self }
    }

    /// Names the feature, such as `cgroup-v1`. A platform may have [its own timeline](crate::Knowledge::platform_timeline)
    /// for a named feature, and a policy may [observe](crate::Subject::observe) that nodes lack it.
    pub fn feature(self, name: impl Into<String>) -> Self {
        Self { feature: Some(name.into()), ..self }
    }

    /// Records which version of the rule's [add-on](crate::Addon) this timeline describes.
    pub fn of_version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Adds a milestone.
    pub fn then(mut self, release: Release, stage: Stage) -> Self {
        self.milestones.push(Milestone {
            release,
            stage,
            gate: None,
            planned: false,
            effect: None,
        });
        self
    }

    /// Adds a milestone that may start at a patch or on a date, as a [`Step`](crate::Step) does.
    pub fn then_at(mut self, release: Release, start: Option<Start>, stage: Stage) -> Self {
        self.starts.extend(start.map(|start| (self.milestones.len(), start)));
        self.then(release, stage)
    }

    fn literal(self, text: &str, stage: Stage) -> Self {
        let (release, start) = steps::start(text).unwrap_or_else(|error| panic!("{error}"));
        self.then_at(release, start, stage)
    }

    /// The feature works from this release.
    pub fn available(self, release: &str) -> Self {
        self.literal(release, Stage::Available)
    }

    /// The feature is deprecated from this release.
    pub fn deprecated(self, release: &str) -> Self {
        self.literal(release, Stage::Deprecated)
    }

    /// The feature is gone from this release.
    pub fn removed(self, release: &str) -> Self {
        self.literal(release, Stage::Removed)
    }

    /// The feature behaves differently from this release.
    pub fn changed(self, release: &str) -> Self {
        self.literal(release, Stage::Changed)
    }

    fn qualify(mut self, change: impl FnOnce(&mut Milestone)) -> Self {
        change(self.milestones.last_mut().expect("a milestone comes before what qualifies it"));
        self
    }

    fn gate(self, name: &str, default_on: bool) -> Self {
        self.qualify(|last| last.gate = Some(Gate { name: name.into(), default_on, locked: false }))
    }

    /// Makes the last milestone depend on this feature gate, which is on by default.
    pub fn gate_on(self, name: &str) -> Self {
        self.gate(name, true)
    }

    /// Makes the last milestone depend on this feature gate, which is off by default.
    pub fn gate_off(self, name: &str) -> Self {
        self.gate(name, false)
    }

    /// Marks the last milestone's gate as locked, so that users cannot change it.
    pub fn locked(self) -> Self {
        self.qualify(|last| last.gate.iter_mut().for_each(|gate| gate.locked = true))
    }

    /// Marks the last milestone as planned, meaning that it has not been released yet.
    pub fn planned(self) -> Self {
        self.qualify(|last| last.planned = true)
    }

    /// Sets what the user sees at the last milestone, in place of the timeline's effect.
    pub fn saying(self, effect: impl Into<String>) -> Self {
        self.qualify(|last| last.effect = Some(effect.into()))
    }

    /// Like [`saying`](Self::saying), but shown without the status that Foghorn puts first, such as
    /// "deprecated since 1.35". `{release}` stands for the milestone's release.
    ///
    /// ```
    /// use foghorn_sdk::Timeline;
    ///
    /// let stable = Timeline::new().deprecated("1.33").saying_only("stable since {release}");
    /// assert_eq!(stable.milestones[0].effect.as_deref(), Some("stable since {release}"));
    /// let exposed = Timeline::new().deprecated("1.33").saying_only("a Pod can fill the disk");
    /// assert_eq!(exposed.milestones[0].effect.as_deref(), Some("{}a Pod can fill the disk"));
    /// ```
    pub fn saying_only(self, words: impl Into<String>) -> Self {
        self.saying(shown_alone(words.into()))
    }

    /// Like [`effect`](Self::effect), but shown without the status that Foghorn puts first, such as
    /// "removed in 1.37". `{release}` stands for the release of the milestone that applies.
    pub fn effect_only(self, words: impl Into<String>) -> Self {
        self.effect(shown_alone(words.into()))
    }
}

/// An effect is shown alone if it holds `{release}` or starts with `{}`.
fn shown_alone(words: String) -> String {
    if words.contains("{release}") { words } else { format!("{{}}{words}") }
}

/// Comma-separated milestones, each `RELEASE STAGE [GATE=on|GATE=off] [locked] [planned]`.
impl FromStr for Timeline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut timeline = Self::new();
        for step in steps::steps(text)? {
            let mut words = step.words.into_iter();
            let stage = match words.next().unwrap_or_default() {
                "available" => Stage::Available,
                "deprecated" => Stage::Deprecated,
                "removed" => Stage::Removed,
                "changed" => Stage::Changed,
                other => {
                    return Err(format!(
                        "`{other}` is not available, deprecated, removed or changed"
                    ));
                }
            };
            timeline = timeline
                .then_at(step.release, step.start, stage)
                .qualify(|last| last.planned = step.planned);
            for word in words {
                timeline = match (word, word.rsplit_once('=')) {
                    ("locked", _) => timeline.locked(),
                    (_, Some((gate, "on"))) => timeline.gate_on(gate),
                    (_, Some((gate, "off"))) => timeline.gate_off(gate),
                    _ => {
                        return Err(format!(
                            "`{word}` is not GATE=on, GATE=off, locked or planned"
                        ));
                    }
                };
            }
        }
        Ok(timeline)
    }
}
