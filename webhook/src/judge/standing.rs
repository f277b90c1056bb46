//! Looks up the state of a feature at one target, and describes it in words.

use super::{Level, Target};
use crate::contract::{Gate, Milestone, Stage, Start, Timeline};

/// The state of a feature at a target, with the milestone that put it in that state.
#[derive(Clone, Copy)]
pub enum Standing<'t> {
    Fine,
    /// The feature does not exist in any release.
    Never,
    /// The feature does not exist yet. It arrives with this milestone.
    Absent(&'t Milestone),
    Removed(&'t Milestone),
    Off(&'t Milestone, &'t Gate),
    Deprecated(&'t Milestone),
    Changed(&'t Milestone),
}

impl Target {
    /// Returns whether a feature works at this target, assuming that planned changes are released.
    pub fn has(&self, feature: &Timeline) -> bool {
        Standing::of(feature, self, true).level() < Level::Error
    }
}

impl<'t> Standing<'t> {
    /// Looks up the target in a timeline. Planned milestones count only if `with_plans` is true.
    pub fn of(timeline: &'t Timeline, target: &Target, with_plans: bool) -> Self {
        if timeline.product != target.product {
            return Self::Fine;
        }
        let Some(opening) = timeline.milestones.first() else { return Self::Never };
        let reached = timeline.milestones.iter().filter(|step| {
            step.start.is_reached_at(target.release, target.patch) && (with_plans || !step.planned)
        });
        let current = reached.clone().rfind(|step| step.stage != Stage::Changed);
        let closed = current
            .and_then(|step| step.gate.as_ref())
            .filter(|gate| !target.has_on(gate, timeline));
        match (current, closed) {
            (None, _) if opening.stage == Stage::Available => Self::Absent(opening),
            (Some(step), _) if step.stage == Stage::Removed => Self::Removed(step),
            (Some(step), Some(gate)) => Self::Off(step, gate),
            (Some(step), None) if step.stage == Stage::Deprecated => Self::Deprecated(step),
            _ => reached
                .rev()
                .find(|step| step.stage == Stage::Changed && target.brings(step.start))
                .map_or(Self::Fine, Self::Changed),
        }
    }

    pub fn level(self) -> Level {
        match self {
            Self::Fine => Level::Ok,
            Self::Changed(_) => Level::Note,
            Self::Deprecated(_) => Level::Warning,
            Self::Never | Self::Absent(_) | Self::Removed(_) | Self::Off(..) => Level::Error,
        }
    }

    /// Describes what happens at the target, such as "removed in 1.25: the API server rejects it".
    pub fn describe(self, timeline: &Timeline) -> String {
        let at = |step: &Milestone| match &timeline.product {
            Some(product) if step.start.release().is_some() => format!("{product} {}", step.start),
            _ => step.start.to_string(),
        };
        let effect_of = |step: &'t Milestone| step.effect.as_ref();
        let broken = timeline.effect.as_ref();
        let when = |step: &Milestone| match step.start {
            Start::Date(day) => format!("on {day}"),
            _ => format!("in {}", at(step)),
        };
        let (status, effect) = match self {
            Self::Fine => return String::new(),
            Self::Never if timeline.provisional => ("not in any known release".into(), broken),
            Self::Never => ("not valid in any release".into(), broken),
            Self::Absent(step) => (format!("not available before {}", at(step)), broken),
            Self::Removed(step) if step.planned => {
                (format!("planned for removal {}", when(step)), effect_of(step).or(broken))
            }
            Self::Removed(step) if step.start == Start::Always => {
                ("not allowed in any release".into(), effect_of(step).or(broken))
            }
            Self::Removed(step) => (format!("removed {}", when(step)), effect_of(step).or(broken)),
            Self::Off(step, gate) => {
                let off = match (gate.default_on, step.planned, gate.locked) {
                    (true, ..) => "is switched off".into(),
                    (_, true, _) => format!("is planned to be off from {}", at(step)),
                    (.., true) => format!("is locked off from {}", at(step)),
                    _ => format!("is off by default from {}", at(step)),
                };
                (format!("needs {}, which {off}", gate.name), effect_of(step).or(broken))
            }
            Self::Deprecated(step) if step.effect.is_none() => {
                return format!("{}: it still works", deprecation(timeline, step, &at, &when));
            }
            Self::Deprecated(step) => (deprecation(timeline, step, &at, &when), effect_of(step)),
            Self::Changed(step) if step.planned => {
                (format!("planned to change {}", when(step)), effect_of(step))
            }
            Self::Changed(step) => (format!("changed {}", when(step)), effect_of(step)),
        };
        let Some(effect) = effect else { return status };
        let release = self.milestone().map_or_else(|| "any release".into(), at);
        if effect.is_alone {
            effect.at(&release)
        } else {
            format!("{status}: {}", effect.at(&release))
        }
    }

    pub fn milestone(self) -> Option<&'t Milestone> {
        match self {
            Self::Fine | Self::Never => None,
            Self::Absent(step)
            | Self::Removed(step)
            | Self::Off(step, _)
            | Self::Deprecated(step)
            | Self::Changed(step) => Some(step),
        }
    }
}

type Wording<'w> = &'w dyn Fn(&Milestone) -> String;

fn deprecation(timeline: &Timeline, current: &Milestone, at: Wording, when: Wording) -> String {
    let first =
        timeline.milestones.iter().find(|step| step.stage == Stage::Deprecated).unwrap_or(current);
    let mut later = timeline.milestones.iter().skip_while(|step| !std::ptr::eq(*step, current));
    let end = later.find(|step| step.stage == Stage::Removed).map(|end| {
        format!(", {} {}", if end.planned { "planned for removal" } else { "removed" }, when(end))
    });
    let end = end.unwrap_or_default();
    match first.start {
        Start::Always => format!("deprecated{end}"),
        _ if first.planned => format!("planned for deprecation {}{end}", when(first)),
        _ => format!("deprecated since {}{end}", at(first)),
    }
}
