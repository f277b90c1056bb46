//! A fact, judged for each target and placed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::edit::Edit;
use super::{Cause, Verdict};
use crate::contract::{Addon, Fact, Identity, Impact, Release, TaskHints};
use crate::judge::{Judge, Level, TargetResult};
use crate::source::{Location, Source};
use crate::text::counted;

pub struct Finding {
    pub(super) fact: Fact,
    pub(super) object: Identity,
    pub(super) has_inferred_namespace: bool,
    pub(super) path: String,
    pub(super) cause: Cause,
    pub(super) results: Vec<TargetResult>,
    pub(super) edits: Vec<Edit>,
    pub(super) location: Location,
    pub(super) addon: Option<Arc<Addon>>,
    /// In how many more places the same installation of that add-on, or the same note, shows.
    pub(super) repeats: usize,
    pub(super) pool: Option<Pool>,
    /// For one that was read from a report, which does not hold all that goes into a fingerprint.
    pub(super) saved_fingerprint: Option<String>,
    /// The positions of the targets at which its object does not exist, as in a chart.
    pub(super) absent_at: Vec<usize>,
    /// The annotation or exception that silences this finding. A silenced finding is kept only
    /// while it is harmless at every target, because it must be counted if the detected platform
    /// raises its level.
    pub(super) silence: Option<Silence>,
    pub(super) lineage: Lineage,
    /// Sentences that the host adds to the policy's remedy.
    pub(super) extra_advice: String,
    /// The value of the team label on its object, or else on the object's namespace.
    pub(super) team: Option<String>,
    /// The position of the target before which another task takes its feature away.
    pub(super) needed_before: Option<usize>,
}

/// How a finding in rendered text relates to its source line.
#[derive(Default)]
pub(super) struct Lineage {
    /// The release for which its chart was rendered.
    pub release: Option<Source>,
    /// Its fingerprint in the file that it was traced to, before any overlay renamed the object.
    pub as_written: Option<String>,
    /// The kustomization folders and release files that reach the line, once the report is folded.
    pub overlays: BTreeSet<String>,
    /// The fingerprints of the findings that were folded into this one.
    pub other_fingerprints: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    Annotation,
    /// The exception at this position.
    Exception(usize),
}

/// The node pool that a finding is in.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Pool {
    pub name: String,
    /// The same for this finding on any node of the pool.
    pub fingerprint: String,
}

impl Finding {
    /// What the policy reported, no surer than its provenance allows.
    pub fn fact(&self) -> &Fact {
        &self.fact
    }

    /// Whether it is an installation of an add-on.
    pub fn is_addon(&self) -> bool {
        self.addon.is_some()
    }

    /// How many objects, calls or containers it stands for.
    pub fn count(&self) -> usize {
        self.location.count() + self.repeats
    }

    pub fn rule_id(&self) -> &str {
        &self.fact.rule.id
    }

    pub fn object(&self) -> &Identity {
        &self.object
    }

    /// One pointer into the object, which runs on into embedded documents.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// One for each target, in order.
    pub fn results(&self) -> &[TargetResult] {
        &self.results
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The edits of the first of its fixes that works at every target.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Whether `--fix` has an edit for it.
    pub fn is_fixable(&self) -> bool {
        (!self.edits.is_empty() || self.saved_fingerprint.is_some())
            && matches!(self.location, Location::File { is_editable: true, .. })
    }

    /// The same finding, once its fix has been tried in vain.
    pub fn without_fix(self) -> Self {
        Self { edits: Vec::new(), ..self }
    }

    /// The same finding, as that of another object or at another place.
    pub fn moved(self, object: Identity, location: Location) -> Self {
        Self { object, location, ..self }
    }

    /// The same finding at `location`, the place of `original` in the file that it was rendered
    /// from, and with the fix from there.
    pub fn traced(mut self, location: Location, original: &Self) -> Self {
        self.lineage.as_written = Some(original.fingerprint());
        Self { location, edits: original.edits.clone(), ..self }
    }

    /// The same finding, in a chart that was rendered for the release or values file at this place.
    /// The findings that several releases have at one line are reported as one.
    pub fn rendered_for(mut self, release: &Source) -> Self {
        self.lineage.release = Some(release.clone());
        self
    }

    /// The same finding, with `...` wherever it would show one of these texts.
    pub(super) fn without_texts(mut self, secrets: &[String]) -> Self {
        for secret in secrets {
            let (object, fact) = (&mut self.object, &mut self.fact);
            let texts =
                [&mut object.name, &mut object.namespace, &mut fact.message, &mut fact.remedy];
            let task = &mut fact.task;
            let of_task = task.action.iter_mut().chain(&mut task.command).chain(&mut task.link);
            for text in texts.into_iter().chain(of_task).chain(&mut self.team) {
                *text = text.replace(secret, "...");
            }
            if self.edits.iter().any(|edit| edit.describe().contains(secret)) {
                self.edits.clear();
            }
            if let Location::File { snippet, .. } = &mut self.location {
                snippet.take_if(|snippet| snippet.text.contains(secret));
            }
        }
        self
    }

    /// Adds a sentence to its remedy.
    pub fn advise(&mut self, sentence: &str) {
        self.extra_advice = format!("{} {sentence}", self.extra_advice).trim_start().into();
    }

    pub fn team(&self) -> Option<&str> {
        self.team.as_deref()
    }

    /// The same finding, for the team that a controller of its object names, if it names one.
    pub fn with_team(self, team: Option<&String>) -> Self {
        Self { team: team.cloned().or(self.team), ..self }
    }

    /// Lowers it to a note, because its object is only in the stored manifest of a Helm release.
    pub fn mark_deleted(&mut self) {
        for result in self.results.iter_mut().filter(|result| result.level > Level::Ok) {
            let consequence = format!(
                "the object is no longer in the cluster, but `helm upgrade` may create it again, and then: {}",
                result.consequence
            );
            let fine = TargetResult::fine(result.target.clone());
            *result = TargetResult { level: Level::Note, consequence, ..fine };
        }
        (self.addon, self.fact.task) = (None, TaskHints::default());
    }

    /// The kustomization folders and release files that reach its source line.
    pub fn overlays(&self) -> &BTreeSet<String> {
        &self.lineage.overlays
    }

    /// The same finding in something that exists only at the targets in these positions.
    pub fn only_at(mut self, positions: &[usize]) -> Self {
        self.absent_at = (0..self.results.len()).filter(|at| !positions.contains(at)).collect();
        self.clear_absent();
        self
    }

    /// Lowers a routine finding to a note, if the cluster can reach `next` as it is.
    pub fn schedule(&mut self, next: Release) {
        let is_fine =
            |result: &TargetResult| result.target.release > next || result.level == Level::Ok;
        if self.fact.rule.impact == Impact::Routine && self.results.iter().all(is_fine) {
            self.results.iter_mut().for_each(|result| result.level = result.level.min(Level::Note));
        }
    }

    /// Whether it is a step of the plan, and no fault.
    pub fn is_routine(&self) -> bool {
        self.fact.rule.impact == Impact::Routine && self.level() == Level::Note
    }

    /// Whether this is only about a feature that had already stopped working before this upgrade,
    /// or about a known fault of the version that runs now.
    pub fn is_preexisting(&self) -> bool {
        let is_old = |result: &TargetResult| result.is_preexisting || result.level < Level::Warning;
        self.results.iter().any(|result| result.is_preexisting) && self.results.iter().all(is_old)
    }

    /// Whether this finding is harmless at every target, and is kept only because the detected
    /// platform or nodes may raise its level.
    pub fn is_latent(&self) -> bool {
        self.level() == Level::Ok && !self.is_addon()
    }

    /// Whether its object is exposed to a known fault that some patch of a target's release fixes.
    pub fn raises_minimum_patch(&self) -> bool {
        self.silence.is_none() && self.results.iter().any(|result| result.fixed_in_patch.is_some())
    }

    /// Recomputes the levels for the same targets, after the platform or the gates have been
    /// detected.
    pub(super) fn judge_again(&mut self, judge: &Judge) {
        self.results = judge.results(&self.fact);
        self.clear_absent();
    }

    fn clear_absent(&mut self) {
        for &at in &self.absent_at {
            self.results[at] = TargetResult::fine(self.results[at].target.clone());
        }
    }

    /// Takes the worse result at each target from the same finding in another rendering.
    pub fn join(&mut self, other: Self) {
        self.absent_at.retain(|at| other.absent_at.contains(at));
        let severity =
            |result: &TargetResult| (result.level, Verdict::of(result), result.fixed_in_patch);
        for (result, other) in self.results.iter_mut().zip(other.results) {
            if severity(&other) > severity(result) {
                *result = other;
            }
        }
    }

    /// Counts a controlled object with the same finding, such as a Pod of this finding's
    /// Deployment.
    pub fn count_controlled(&mut self, kind: &str) {
        if let Location::Live { folded, .. } = &mut self.location {
            *folded.entry(kind.into()).or_default() += 1;
        }
    }

    /// Its object, and how many it stands for.
    pub fn subject(&self) -> String {
        let folded = self.location.folded().into_iter().flatten();
        let folded: Vec<_> = folded.map(|(kind, count)| counted(*count, kind)).collect();
        match &self.location {
            _ if self.repeats > 0 => {
                format!("{} (and {})", self.object, counted(self.repeats, "more place"))
            }
            Location::Live { is_own, .. } if !folded.is_empty() => {
                let joint = if *is_own { "and" } else { "in" };
                format!("{} ({joint} its {})", self.object, folded.join(", "))
            }
            Location::Call { count: count @ 2.., .. } => {
                format!("{} ({count} events)", self.object)
            }
            _ => self.object.to_string(),
        }
    }

    /// The position of the target before which to act: where it breaks, or else where it is first
    /// at its worst. It is earlier if another task takes its feature away before then.
    pub fn due_index(&self) -> usize {
        let (worst, results) = (self.level(), || self.results.iter());
        let breaks = results().position(|result| result.breaks);
        let due = breaks.or_else(|| results().position(|result| result.level == worst));
        due.into_iter().chain(self.needed_before).min().unwrap_or_default()
    }

    /// Its result at that target.
    pub fn due(&self) -> &TargetResult {
        &self.results[self.due_index()]
    }

    /// Its worst level.
    pub fn level(&self) -> Level {
        self.results.iter().map(|result| result.level).max().unwrap_or_default()
    }

    /// What was found and what comes of it.
    pub fn message(&self) -> String {
        format!("{}; {}", self.fact.message, self.due().consequence)
    }

    pub fn order(&self) -> impl Ord {
        let Identity { namespace, kind, name, .. } = &self.object;
        // A Helm release is no file: its findings go with the live objects.
        let line = self.location.source().filter(|source| source.line.is_some());
        (line, namespace, kind, name, self.rule_id(), &self.path, &self.fact.message)
    }
}
