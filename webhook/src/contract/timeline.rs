//! Timelines: the releases in which a feature arrives, is deprecated and is removed.

use std::fmt;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::Release;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Available,
    Deprecated,
    Removed,
    Changed,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["available", "deprecated", "removed", "changed"][self as usize]
    }
}

/// A feature gate, or an API version that is off by default.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    pub name: String,
    pub default_on: bool,
    pub locked: bool,
}

/// The start of the day given with `--date`, in Unix seconds, or `NOT_PRETENDING` if the real clock
/// is in use.
static PRETENDED: AtomicI64 = AtomicI64::new(NOT_PRETENDING);
const NOT_PRETENDING: i64 = i64::MIN;

/// Overrides the date that [`now`] and [`today`] return, for the whole process. `None` restores the
/// real clock.
pub fn pretend_today_is(day: Option<Date>) -> Result<(), jiff::Error> {
    let start = day.map(|day| day.to_zoned(TimeZone::UTC)).transpose()?;
    PRETENDED.store(start.map_or(NOT_PRETENDING, |start| start.timestamp().as_second()), Relaxed);
    Ok(())
}

/// Returns the time against which dated rules and exceptions are checked. Unless `--date` is set,
/// each call reads the clock, so a long-running server notices when a date passes.
pub fn now() -> Timestamp {
    match PRETENDED.load(Relaxed) {
        NOT_PRETENDING => Timestamp::now(),
        second => Timestamp::from_second(second).expect("it was stored from a timestamp"),
    }
}

/// Returns the date of [`now`] in UTC.
pub fn today() -> Date {
    TimeZone::UTC.to_datetime(now()).date()
}

/// When a milestone starts to apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// A minor release, and the first patch number to which the milestone applies.
    Release(Release, u16),
    Date(Date),
    Always,
}

impl Start {
    pub fn release(self) -> Option<Release> {
        let Self::Release(release, _) = self else { return None };
        Some(release)
    }

    /// Returns whether the milestone has started by a given release. A `patch` of `None` means the
    /// newest patch of that release.
    pub fn is_reached_at(self, release: Release, patch: Option<u16>) -> bool {
        match self {
            Self::Release(first, first_patch) => {
                (first, first_patch) <= (release, patch.unwrap_or(u16::MAX))
            }
            Self::Date(day) => day <= today(),
            Self::Always => true,
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(release, 0) => release.fmt(f),
            Self::Release(release, patch) => write!(f, "{release}.{patch}"),
            Self::Date(day) => day.fmt(f),
            Self::Always => f.write_str("every release"),
        }
    }
}

/// What the user sees at some stage of a timeline, such as "the API server rejects it".
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub text: String,
    /// Whether the text is shown without the status that usually precedes it, such as "removed in
    /// 1.25".
    pub is_alone: bool,
}

impl Effect {
    /// Returns the text with `{release}` replaced by `start`, the release or day on which the
    /// milestone starts.
    pub fn at(&self, start: &str) -> String {
        self.text.replace("{release}", start)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Milestone {
    pub start: Start,
    pub stage: Stage,
    pub gate: Option<Gate>,
    pub planned: bool,
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// The product whose releases the milestones refer to, such as `istio`. `None` means
    /// Kubernetes.
    pub product: Option<String>,
    pub milestones: Vec<Milestone>,
    pub effect: Option<Effect>,
    pub provisional: bool,
    /// The feature's name, such as `cgroup-v1`. Platform timelines and observations refer to the
    /// feature by this name.
    pub feature: Option<String>,
}

impl Timeline {
    pub fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.milestones.iter().filter_map(|step| step.gate.as_ref())
    }
}
