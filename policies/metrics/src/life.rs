//! The steps in which a metric or a label is retired, and the wording for each step.

use foghorn_sdk::{Release, Stage, Timeline};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Deprecated,
    /// The component still has the metric, but does not export it by default.
    Hidden,
    Renamed,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    release: Release,
    change: Change,
    planned: bool,
}

/// One or more steps, in order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Life(Vec<Step>);

impl Life {
    /// Reads steps such as `1.27 deprecated, 1.28 hidden, 1.38 removed planned`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let steps = foghorn_sdk::steps(text).ok()?.into_iter().map(|step| {
            let change = match step.words[..] {
                ["deprecated"] => Change::Deprecated,
                ["hidden"] => Change::Hidden,
                ["renamed"] => Change::Renamed,
                ["removed"] => Change::Removed,
                _ => return None,
            };
            step.start.is_none().then_some(Step {
                release: step.release,
                change,
                planned: step.planned,
            })
        });
        let steps = steps.collect::<Option<Vec<_>>>().filter(|steps| !steps.is_empty())?;
        steps.is_sorted_by(|step, next| step.release < next.release).then_some(Self(steps))
    }

    /// The release of the first step.
    pub(crate) fn start(&self) -> Release {
        self.0[0].release
    }

    /// Converts the steps to a timeline. `effect` says what happens to a query once the metric or
    /// label is gone.
    pub(crate) fn timeline(&self, effect: &str) -> Timeline {
        let mut timeline = Timeline::new().effect(effect);
        for (index, step) in self.0.iter().enumerate() {
            let (stage, wording) = match step.change {
                Change::Deprecated => (Stage::Deprecated, self.deprecation(index)),
                Change::Removed => (Stage::Removed, None),
                Change::Hidden | Change::Renamed => (
                    Stage::Removed,
                    step.wording("{release}").map(|words| format!("{words}: {effect}")),
                ),
            };
            timeline = timeline.then(step.release, stage);
            if let Some(wording) = wording {
                timeline = timeline.saying(wording);
            }
            if step.planned {
                timeline = timeline.planned();
            }
        }
        timeline
    }

    /// Words a deprecation whose next step is hiding or renaming. The host's default wording would
    /// call that step a removal.
    fn deprecation(&self, index: usize) -> Option<String> {
        let next = self.0.get(index + 1)?;
        let end = next.wording(&next.release.to_string())?;
        let planned = self.0[index].planned;
        let since = if planned { "planned for deprecation in" } else { "deprecated since" };
        Some(format!("{since} {{release}}, {end}: it still works"))
    }
}

impl Step {
    /// Returns the wording of this step, or `None` if the host's default wording fits.
    fn wording(self, release: &str) -> Option<String> {
        let plan = if self.planned { "planned to be " } else { "" };
        match self.change {
            Change::Hidden => Some(format!("{plan}hidden from {release}")),
            Change::Renamed => Some(format!("{plan}renamed in {release}")),
            Change::Deprecated | Change::Removed => None,
        }
    }
}
