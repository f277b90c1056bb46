//! A finding: a fact that a policy reported, with its location and its level at each target.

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
    /// The number of other findings that were merged into this one, for the same add-on
    /// installation or the same note.
    pub(super) repeats: usize,
    pub(super) pool: Option<Pool>,
    /// The fingerprint of a finding that was read from a report. A report lacks some of the inputs
    /// needed to recompute it.
    pub(super) saved_fingerprint: Option<String>,
    /// The indexes of the targets at which the object does not exist, for example because a chart
    /// omits it there.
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
    /// The index of the target before which another task removes the feature that this object
    /// needs.
    pub(super) needed_before: Option<usize>,
}

/// How a finding in rendered output relates to its source line.
#[derive(Default)]
pub(super) struct Lineage {
    /// The Helm release or values file for which the finding's chart was rendered.
    pub release: Option<Source>,
    /// The finding's fingerprint in its source file, before any overlay renamed the object.
    pub as_written: Option<String>,
    /// The kustomization folders and Helm release files whose rendered output includes the source
    /// line. This is filled in when the report merges repeated findings.
    pub overlays: BTreeSet<String>,
    /// The fingerprints of the findings that were merged into this one.
    pub other_fingerprints: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    Annotation,
    /// The exception with this index.
    Exception(usize),
}

/// The node pool that a finding is in.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Pool {
    pub name: String,
    /// A fingerprint that stays the same for this finding on any node of the pool.
    pub fingerprint: String,
}

impl Finding {
    /// The fact that the policy reported. Its confidence has been lowered if the value may never be
    /// applied.
    pub fn fact(&self) -> &Fact {
        &self.fact
    }

    /// Returns whether the finding comes from an add-on's rule. Such a finding records the
    /// installed version, even if that version is supported.
    pub fn is_addon(&self) -> bool {
        self.addon.is_some()
    }

    /// The number of objects, calls or containers that this finding stands for.
    pub fn count(&self) -> usize {
        self.location.count() + self.repeats
    }

    pub fn rule_id(&self) -> &str {
        &self.fact.rule.id
    }

    pub fn object(&self) -> &Identity {
        &self.object
    }

    /// The JSON pointer to the value. It continues into embedded documents.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// The result at each target, in the order of the targets.
    pub fn results(&self) -> &[TargetResult] {
        &self.results
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The edits of the first fix that works at every target.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Whether `--fix` has an edit for it.
    pub fn is_fixable(&self) -> bool {
        (!self.edits.is_empty() || self.saved_fingerprint.is_some())
            && matches!(self.location, Location::File { is_editable: true, .. })
    }

    /// Returns the finding without its fix, for a fix that was tried and did not work.
    pub fn without_fix(self) -> Self {
        Self { edits: Vec::new(), ..self }
    }

    /// Returns the finding with a different object and location.
    pub fn moved(self, object: Identity, location: Location) -> Self {
        Self { object, location, ..self }
    }

    /// Moves a finding from rendered output back to its source. `original` is the same finding in
    /// the source file, at `location`, and provides the fix.
    pub fn traced(mut self, location: Location, original: &Self) -> Self {
        self.lineage.as_written = Some(original.fingerprint());
        Self { location, edits: original.edits.clone(), ..self }
    }

    /// Records the release or values file that the chart was rendered for. If several releases have
    /// a finding at the same line, it is reported once.
    pub fn rendered_for(mut self, release: &Source) -> Self {
        self.lineage.release = Some(release.clone());
        self
    }

    /// Replaces these texts with `...` wherever the finding would show them.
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

    /// Assigns the finding to the team of its object's controller, if that has a team.
    pub fn with_team(self, team: Option<&String>) -> Self {
        Self { team: team.cloned().or(self.team), ..self }
    }

    /// Lowers the finding to a note, because its object is no longer in the cluster and remains
    /// only in the stored manifest of a Helm release.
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

    /// The kustomization folders and Helm release files whose rendered output includes the
    /// finding's source line.
    pub fn overlays(&self) -> &BTreeSet<String> {
        &self.lineage.overlays
    }

    /// Marks the finding's object as existing only at the targets with these indexes.
    pub fn only_at(mut self, positions: &[usize]) -> Self {
        self.absent_at = (0..self.results.len()).filter(|at| !positions.contains(at)).collect();
        self.clear_absent();
        self
    }

    /// Lowers a finding about routine work, such as rolling the nodes, to a note if it is harmless
    /// up to and including the `next` release.
    pub fn schedule(&mut self, next: Release) {
        let is_fine =
            |result: &TargetResult| result.target.release > next || result.level == Level::Ok;
        if self.fact.rule.impact == Impact::Routine && self.results.iter().all(is_fine) {
            self.results.iter_mut().for_each(|result| result.level = result.level.min(Level::Note));
        }
    }

    /// Whether this is routine work in the plan, and not a problem.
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

    /// Describes the finding's object, and how many other objects the finding stands for.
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

    /// Returns the index of the target before which the user must act. That is the first target
    /// where the object breaks, or else the first with the worst level. It is earlier if another
    /// task removes the needed feature before then.
    pub fn due_index(&self) -> usize {
        let (worst, results) = (self.level(), || self.results.iter());
        let breaks = results().position(|result| result.breaks);
        let due = breaks.or_else(|| results().position(|result| result.level == worst));
        due.into_iter().chain(self.needed_before).min().unwrap_or_default()
    }

    /// The result at the target that [`due_index`](Self::due_index) returns.
    pub fn due(&self) -> &TargetResult {
        &self.results[self.due_index()]
    }

    /// Its worst level.
    pub fn level(&self) -> Level {
        self.results.iter().map(|result| result.level).max().unwrap_or_default()
    }

    /// The problem and its consequence, as one line.
    pub fn message(&self) -> String {
        format!("{}; {}", self.fact.message, self.due().consequence)
    }

    pub fn order(&self) -> impl Ord {
        let Identity { namespace, kind, name, .. } = &self.object;
        // A Helm release has a source without a line. Sort its findings with the live objects, not
        // with files.
        let line = self.location.source().filter(|source| source.line.is_some());
        (line, namespace, kind, name, self.rule_id(), &self.path, &self.fact.message)
    }
}
