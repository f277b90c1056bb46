//! Records which rules could not run because some or all images were not read.

use super::{Assessor, ImageSource, Tally};
use crate::source::{Gap, Reach, UNREAD_IMAGE};

pub(super) fn note(assessor: &Assessor, tally: &mut Tally) {
    let has_read_none = matches!(assessor.images, ImageSource::None);
    if !has_read_none && !tally.unjudged.keys().any(|gap| gap.id == UNREAD_IMAGE) {
        return;
    }
    let mut notice = None;
    for rule in assessor.set.rules().filter(|rule| rule.requires_images()) {
        let id = if has_read_none { "images-not-read" } else { UNREAD_IMAGE };
        tally.gap(Gap::silent(id, Reach::Rule(rule.id.clone())), None);
        let step = assessor.judge.step_that_ends(rule).filter(|_| has_read_none && tally.has_pods);
        notice = notice.or(step.map(|target| {
            let mut summary = rule.summary.chars();
            let summary = String::from_iter(summary.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(summary));
            format!(
                "images were not read; for the step to {target}, add --fetch=images to find out whether {summary}"
            )
        }));
    }
    tally.notices.extend(notice);
}
