//! An add-on that was recognised, and the finding that reports it.

use foghorn_sdk::{Node, Report, Stage, Timeline};

use crate::data::Addon;
use crate::fit::{self, Switch};
use crate::process::Process;
use crate::version::{self, Bound, Version};

pub struct Installation<'a> {
    /// The field that the finding points at.
    pub field: Node<'a>,
    /// The add-on's version, or `None` if it is unknown.
    pub version: Option<Version>,
    /// Whether this may be a different product, or a different version.
    pub doubtful: bool,
    pub switch: Switch,
    /// The program that the container runs. None for a chart or an EKS add-on, which installs them all.
    pub process: Option<Process>,
}

impl Installation<'_> {
    pub fn report(&self, addon: &Addon, report: &mut Report<()>) {
        let title = addon.title;
        let remedy = match (&addon.retired, self.version) {
            (Some(retired), _) => retired.instead.into(),
            (None, Some(_)) => format!("Run a version of {title} that supports the release."),
            (None, None) => "Name an exact version, or check the rendered manifests.".into(),
        };
        let mut timeline = fit::timeline(addon, self.version, self.switch, self.process.as_ref());
        timeline.version = self.version.map(|version| version.to_string());
        let message = self.message(addon, &timeline);
        let finding = report.flag(self.field, message, remedy);
        // A commit after a release may already have the next release's fixes.
        let is_unreleased = self.field.as_str().is_some_and(version::is_unreleased);
        finding.timeline(timeline).likely_if(self.doubtful || is_unreleased);
        if self.version.is_none() && addon.retired.is_none() {
            finding.action(format!("Find out which version of {title} {{subject}} runs"));
        }
    }

    /// Returns the finding's message. The same message is used at every target, so it must be true
    /// at each release where the timeline reports anything.
    fn message(&self, addon: &Addon, timeline: &Timeline) -> String {
        let title = addon.title;
        let Some(version) = self.version else {
            return match addon.retired {
                Some(_) => {
                    format!("{title} is no longer maintained, and its version is unknown")
                }
                None => format!("the version of {title} could not be determined"),
            };
        };
        let has_note = timeline.milestones.iter().any(|step| step.stage == Stage::Changed);
        let problem = match addon.retired {
            Some(_) => "is no longer maintained",
            None if has_note || addon.advisory || version.bound == Bound::OrEarlier => {
                "is not known to support the target release"
            }
            None => "does not support the target release",
        };
        format!("{title} {version} {problem}")
    }
}
