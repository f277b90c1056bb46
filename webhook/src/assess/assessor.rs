//! Turns an object into findings. Admission, `check`, `audit` and `policy test` all use this.

use std::borrow::Cow;

use super::finding::Silence;
use super::observed::{Observed, Strength};
use super::sameness::distinct;
use super::{Cause, Exception, Finding, edit};
use crate::budget::Budget;
use crate::contract::{Identity, Impact, NotJudged, Observation, Remark, Rule, Timeline};
use crate::engine::{
    Answer, Failure, Gathered, Outcome, PolicySet, RelatedObjects, Reported, Work,
};
use crate::fetch::Images;
use crate::judge::{Judge, Level};
use crate::source::{Location, Quote};
use crate::subject::{Object, Path, Place, Provenance};

/// The id under which a rule reports that it could not be evaluated, for example because a key is
/// missing.
pub const EXPRESSION_ERROR: &str = "expression-error";

/// The label that names a team, unless the user chooses another.
pub const TEAM_LABEL: &str = "team";

/// A callback that returns the location of the value at a path in an object.
pub type Locate<'a> = &'a dyn Fn(Quote, &Path) -> Location;

/// Returns the JSON of a variable such as `oldObject`, if it is known.
pub type Variables<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

/// The source of image metadata for the rules that need it.
#[derive(Clone, Copy)]
pub enum ImageSource<'a> {
    /// Images are not read, so the rules that require them do not run.
    None,
    /// The images are listed among the objects of a `policy test` case.
    Case,
    Registries(&'a Images),
}

impl<'a> From<Option<&'a Images>> for ImageSource<'a> {
    fn from(images: Option<&'a Images>) -> Self {
        images.map_or(Self::None, Self::Registries)
    }
}

/// The policies, targets and options with which objects are checked.
#[derive(Clone, Copy)]
pub struct Assessor<'a> {
    pub set: &'a PolicySet,
    pub judge: &'a Judge,
    /// The minimum level to report. A finding that is below this level at every target is left out,
    /// and its rule may not even run.
    pub min_level: Level,
    /// Whether the `foghorn.dev/ignore` annotation counts.
    pub honours_ignore: bool,
    /// Whether the objects come from the cluster that is being upgraded, and not from files.
    pub in_cluster: bool,
    /// Whether to detect the platform, current release and gates from the objects. If so, harmless
    /// findings are kept too, because the detected platform may make them warnings or errors. The
    /// caller must call [`settle`](super::settle) at the end.
    pub observes: bool,
    /// Whether to skip the rules' filters, and run every rule on the whole of each object, pod
    /// template and embedded document. `policy test` uses this to check that the filters hide
    /// nothing.
    pub is_unfiltered: bool,
    pub exceptions: &'a [Exception],
    /// The label that names the team of an object or a namespace.
    pub team_label: &'a str,
    pub images: ImageSource<'a>,
    /// The other objects that rules may look up, such as the Deployments that a PodDisruptionBudget
    /// selects. They are available only once all input has been read.
    pub beside: Option<RelatedObjects<'a>>,
    pub variables: Variables<'a>,
    /// The rule that `--why` asks about. It runs at any target, and its harmless findings are kept.
    pub why: Option<&'a Rule>,
}

/// The findings, failures and observations for one object.
#[derive(Default)]
pub struct Assessment {
    pub findings: Vec<Finding>,
    /// The findings that the object's `foghorn.dev/ignore` annotation silenced.
    pub ignored: Vec<Finding>,
    /// The findings that exceptions silenced, each with the index of its exception.
    pub excepted: Vec<(Finding, usize)>,
    pub failures: Vec<Failure>,
    /// Pairs of a product, such as `istio`, and a rule that matched but could not be judged because
    /// that product has no target.
    pub untargeted: Vec<(String, String)>,
    pub observed: Observed,
    pub not_judged: Vec<NotJudged>,
    /// The policy's explanations of why the rule that `--why` names found nothing.
    pub explanations: Vec<String>,
}

impl<'a> Assessor<'a> {
    /// Returns an assessor for a report, which includes notes.
    pub fn new(set: &'a PolicySet, judge: &'a Judge) -> Self {
        Self {
            set,
            judge,
            min_level: Level::Note,
            honours_ignore: true,
            in_cluster: false,
            observes: false,
            is_unfiltered: false,
            exceptions: &[],
            team_label: TEAM_LABEL,
            images: ImageSource::None,
            beside: None,
            variables: &|_| None,
            why: None,
        }
    }

    /// Runs an object's policy calls on this thread, and returns the findings.
    pub fn assess(&self, object: &Object, work: Work, locate: Locate) -> Assessment {
        let outcomes = work.jobs.into_iter().map(|job| job.run(None));
        self.conclude(object, outcomes.chain(work.limits.into_iter().map(Err)), locate)
    }

    /// Returns the policy calls that an object needs.
    pub fn work(&self, object: &Object, budget: &Budget) -> Work {
        let is_relevant =
            |rule: &Rule, timeline: Option<&Timeline>| self.is_relevant(rule, timeline);
        let mut work = match self.is_unfiltered {
            true => self.set.unfiltered_work(object, self.beside, budget),
            false => self.set.work(object, &is_relevant, self.beside, budget),
        };
        work.jobs.iter_mut().for_each(|job| job.supply(self.variables, self.why.is_some()));
        work
    }

    /// Stores the fields of an object that rules look up while they check other objects. `file` is
    /// empty for a live object.
    pub fn gather(&self, object: &Object, file: &str, into: &mut Gathered) {
        self.set.gather(object, file, &|rule, timeline| self.is_relevant(rule, timeline), into);
    }

    pub fn is_asked_about(&self, rule: &Rule) -> bool {
        self.why.is_some_and(|asked| asked.id == rule.id)
    }

    fn is_relevant(&self, rule: &Rule, timeline: Option<&Timeline>) -> bool {
        if matches!(self.images, ImageSource::None) && rule.requires_images() {
            return false;
        }
        if self.is_asked_about(rule) {
            return true;
        }
        if rule.impact == Impact::Observer {
            return self.observes;
        }
        if timeline.is_some_and(|timeline| self.may_yet_matter(rule, timeline)) {
            return self.judge.could_reach(self.min_level, rule, None);
        }
        // A rule's timeline may follow the versions of another program, such as containerd. Run the
        // rule even if the user named no version of it, so that the report can list it as not judged.
        let is_untargeted =
            || timeline.and_then(|known| self.judge.untargeted(rule, known)).is_some();
        self.judge.could_reach(self.min_level, rule, timeline)
            || (self.min_level == Level::Note && is_untargeted())
    }

    /// Whether a finding that is harmless at every target must be kept. Its level may still rise
    /// once the platform and the nodes have been detected. A known fault that
    /// is fixed at the target still decides which patch to recommend.
    fn may_yet_matter(&self, rule: &Rule, timeline: &Timeline) -> bool {
        let is_open_fault = || rule.impact == Impact::Fault && self.judge.may_meet(timeline);
        self.observes && (timeline.feature.is_some() || is_open_fault())
    }

    /// Turns the policies' answers about an object into findings and observations.
    pub fn conclude(
        &self,
        object: &Object,
        outcomes: impl IntoIterator<Item = Outcome>,
        locate: Locate,
    ) -> Assessment {
        let mut assessment = Assessment::default();
        for outcome in outcomes {
            let Answer { reported, remarks } = outcome.unwrap_or_else(|failure| {
                assessment.failures.push(failure);
                Answer::default()
            });
            // Apart from findings, admission needs only the reports that a rule's expression could
            // not be evaluated.
            let is_needed = |(remark, _): &(Remark, Place)| {
                self.min_level <= Level::Note
                    || matches!(remark, Remark::NotJudged(gap) if gap.id == EXPRESSION_ERROR)
            };
            for (remark, place) in remarks.into_iter().filter(is_needed) {
                self.record(remark, (object, &place), locate, &mut assessment);
            }
            assessment.untargeted.extend(reported.iter().filter_map(
                |Reported { fact, .. }| {
                    let untargeted = |timeline| self.judge.untargeted(&fact.rule, timeline);
                    let product = fact.timelines().map(untargeted).reduce(Option::and)??;
                    Some((product.into(), fact.rule.id.clone()))
                },
            ));
            let findings = distinct(reported, object).into_iter();
            for finding in findings.filter_map(|reported| self.finding(object, reported, locate)) {
                let rule = &finding.fact.rule;
                let silence = match self.honours_ignore && object.ignores(rule) {
                    true => Some(Silence::Annotation),
                    false => self.exception(rule, &object.identity).map(Silence::Exception),
                };
                match silence.filter(|_| finding.level() > Level::Ok) {
                    Some(Silence::Annotation) => assessment.ignored.push(finding),
                    Some(Silence::Exception(position)) => {
                        assessment.excepted.push((finding, position))
                    }
                    None => assessment.findings.push(Finding { silence, ..finding }),
                }
            }
        }
        assessment
    }

    fn record(
        &self,
        remark: Remark,
        (object, place): (&Object, &Place),
        locate: Locate,
        into: &mut Assessment,
    ) {
        let (pointer, observation, is_tentative) = match remark {
            Remark::NotJudged(gap) => return into.not_judged.push(gap),
            Remark::Explained { rule, reason } => {
                return into
                    .explanations
                    .extend(self.why.filter(|asked| asked.id == rule).map(|_| reason));
            }
            Remark::Observed { pointer, observation, is_tentative } => {
                (pointer, observation, is_tentative)
            }
        };
        if matches!(observation, Observation::UnknownAddon(_)) {
            return into.observed.add(observation, Strength::Firm, None);
        }
        let path = place.resolve(&pointer);
        let provenance = Provenance::of(object, place, &path, &self.set.knowledge);
        let is_applied = provenance <= Provenance::Description;
        let counts = match observation {
            // The API server reports its release and gates directly. Objects that name a release or
            // a gate may describe other clusters.
            Observation::Release(_) | Observation::NodeRelease(_) | Observation::Gate(..)
                if self.in_cluster =>
            {
                false
            }
            _ if self.in_cluster => provenance == Provenance::Applied && !is_tentative,
            Observation::Platform(_) | Observation::Release(_) | Observation::NodeRelease(_) => {
                true
            }
            Observation::Gate(..) if provenance == Provenance::Fragment => !is_tentative,
            _ => is_applied,
        };
        let strength = match is_applied {
            _ if is_tentative => Strength::Tentative,
            true => Strength::Firm,
            false => Strength::Unsure,
        };
        if counts {
            let location = (!self.in_cluster).then(|| locate(Quote::default(), &path));
            let source = location.as_ref().and_then(Location::source);
            into.observed.add(observation, strength, source.map(|source| source.in_repository()));
        }
    }

    /// Returns the team that an object's label names.
    pub fn team_of<'o>(&self, object: &'o Object) -> Option<Cow<'o, str>> {
        let team = object.metadata().get("labels").get(self.team_label).scalar()?;
        let is_label_value = (1..=63).contains(&team.len())
            && team.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        is_label_value.then_some(team)
    }

    /// Returns the index of the first exception that silences a rule for an object.
    pub fn exception(&self, rule: &Rule, object: &Identity) -> Option<usize> {
        let silences =
            |exception: &Exception| exception.covers(rule, object) && exception.is_in_force();
        self.exceptions.iter().position(silences)
    }

    fn finding(&self, object: &Object, reported: Reported, locate: Locate) -> Option<Finding> {
        let Reported { mut fact, place } = reported;
        let addon = fact.rule.addon.clone();
        let path = place.resolve(&fact.pointer);
        let mut provenance = Provenance::of(object, &place, &path, &self.set.knowledge);
        if addon.is_some() {
            provenance = provenance.if_running(object, &place);
        }
        fact.confidence = provenance.confidence(&fact, &place, self.in_cluster);
        let results = self.judge.results(&fact);
        // Keep an add-on's finding even if it is harmless, because reports list every add-on.
        let is_listed =
            (addon.is_some() && self.min_level == Level::Note) || self.is_asked_about(&fact.rule);
        let min_level = if is_listed || self.may_yet_matter(&fact.rule, fact.timeline()) {
            Level::Ok
        } else {
            self.min_level
        };
        if results.iter().map(|result| result.level).max().unwrap_or_default() < min_level {
            return None;
        }
        let fix = self.judge.fix(&fact).filter(|_| provenance.allows_fix(&place));
        Some(Finding {
            object: object.identity.clone(),
            has_inferred_namespace: object.has_inferred_namespace,
            path: path.to_string(),
            cause: Cause::of(&fact, object, &place, &path),
            results,
            edits: fix.map(|fix| edit::resolve(fix, &place)).unwrap_or_default(),
            location: locate(Quote { words: fact.words(), message: &fact.message }, &path),
            fact,
            addon,
            repeats: 0,
            pool: None,
            saved_fingerprint: None,
            absent_at: Vec::new(),
            silence: None,
            lineage: Default::default(),
            extra_advice: String::new(),
            team: self.team_of(object).map(Into::into),
            needed_before: None,
        })
    }
}
