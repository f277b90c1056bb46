//! Works out how far the rule that `--why` names got with an object, and what became of its findings.

use std::collections::BTreeSet;

use super::trace::{Outcome, Trace};
use super::{Assessment, Assessor, Exception, Finding, ImageSource};
use crate::budget::Budget;
use crate::contract::{Interest, Rule, SubjectKind, Test};
use crate::route::{Reach, reach};
use crate::source::Source;
use crate::subject::Object;
use crate::text::listed;

/// How many kinds, values or conditions a reason names.
const NAMED: usize = 4;

fn any_of<'t>(texts: impl IntoIterator<Item = &'t String>) -> String {
    let texts = BTreeSet::from_iter(texts);
    let more = if texts.len() > NAMED { " or others" } else { "" };
    Vec::from_iter(texts.into_iter().take(NAMED).map(String::as_str)).join(" or ") + more
}

/// Describes what a rule checks, such as "pod templates in apps/Deployment".
fn subjects(rule: &Rule) -> String {
    let of_kind = |kind: SubjectKind, noun: &str| {
        let interests =
            Vec::from_iter(rule.interests.iter().filter(|interest| interest.subject == kind));
        let narrowed = |words: &str, list: fn(&Interest) -> &Vec<String>| {
            let is_narrow = interests.iter().all(|interest| !list(interest).is_empty());
            let texts = interests.iter().flat_map(|interest| list(interest));
            if is_narrow { format!(" {words} {}", any_of(texts)) } else { String::new() }
        };
        let kinds = narrowed(if kind == SubjectKind::Pod { "in" } else { "of kind" }, |interest| {
            &interest.kinds
        });
        let versions = narrowed("written as", |interest| &interest.written_as);
        (!interests.is_empty()).then(|| format!("{noun}{kinds}{versions}"))
    };
    let phrases = [
        of_kind(SubjectKind::Object, "objects"),
        of_kind(SubjectKind::Pod, "pod templates"),
        of_kind(SubjectKind::Document, "embedded documents"),
    ];
    Vec::from_iter(phrases.into_iter().flatten()).join(", and at ")
}

/// Describes one of the filters that decide whether a rule runs, such as "/spec/type is
/// LoadBalancer".
fn condition(interest: &Interest) -> String {
    let path = if interest.path.is_empty() { "the object" } else { &interest.path };
    let beside = interest.beside.as_ref().map(|neighbour| match &neighbour.one_of[..] {
        [] => format!(" with no {} beside it", neighbour.key),
        values => format!(" with {}: {} beside it", neighbour.key, any_of(values)),
    });
    let test = match &interest.test {
        Test::Present => "is set".into(),
        Test::OneOf(values) => format!("is {}", any_of(values)),
        Test::NoneOf(values) => format!("is something other than {}", any_of(values)),
        Test::Contains(words) => format!("contains {}", any_of(words)),
        Test::HasKey(prefixes) => format!("has a key that starts with {}", any_of(prefixes)),
        Test::LacksKey(key) => format!("lacks the key {key}"),
    };
    format!("{path} {test}{}", beside.unwrap_or_default())
}

fn miss(
    assessor: &Assessor,
    rule: &Rule,
    object: &Object,
    assessment: &Assessment,
) -> (Outcome, String) {
    if rule.affects_everyone() {
        let reason =
            "this known fault affects every cluster, so it only raises the recommended patch";
        return (Outcome::WrongKind, reason.into());
    }
    let gap =
        assessment.not_judged.iter().find(|gap| gap.rule == rule.id).map(|gap| gap.reason.clone());
    let mut failures = assessment.failures.iter();
    let failure =
        failures.find(|failure| failure.policy.as_deref().is_none_or(|name| name == rule.policy()));
    if let Some(reason) = gap.or(failure.map(ToString::to_string)) {
        return (Outcome::NotJudged, format!("the object was not judged: {reason}"));
    }
    match reach(
        rule,
        object,
        &Budget::for_size(object.json.to_value().to_string().len()),
        &assessor.set.knowledge,
    ) {
        Reach::WrongKind => {
            (Outcome::WrongKind, format!("wrong kind: the rule looks only at {}", subjects(rule)))
        }
        Reach::Unmet(interests) => {
            let conditions = BTreeSet::from_iter(interests.into_iter().map(condition));
            let conditions = listed(conditions.into_iter(), NAMED, "; or ");
            (
                Outcome::NoMatchingValue,
                format!("no value matched: the rule runs only if {conditions}"),
            )
        }
        Reach::Met if rule.requires_images() && matches!(assessor.images, ImageSource::None) => {
            (Outcome::NotJudged, "the rule runs only with --fetch=images".into())
        }
        Reach::Met if assessment.explanations.is_empty() => {
            (Outcome::NothingFound, "the rule ran and found nothing".into())
        }
        Reach::Met => {
            let reasons = BTreeSet::from_iter(assessment.explanations.iter().cloned());
            (
                Outcome::NothingFound,
                format!("the rule ran, but {}", listed(reasons.into_iter(), NAMED, "; ")),
            )
        }
    }
}

/// Returns the `--why` explanations that are final once an object has been checked. A finding that
/// has not been silenced yet is explained later, because a baseline may still accept it.
pub(super) fn of_object(
    assessor: &Assessor,
    object: &Object,
    source: Option<Source>,
    assessment: &Assessment,
) -> Vec<Trace> {
    let Some(rule) = assessor.why else { return Vec::new() };
    let is_of_rule = |finding: &Finding| finding.rule_id() == rule.id;
    let ignored = assessment.ignored.iter().filter(|finding| is_of_rule(finding));
    let excepted = assessment.excepted.iter().filter(|(finding, _)| is_of_rule(finding));
    let excepted =
        excepted.map(|(finding, position)| finding.trace_excepted(&assessor.exceptions[*position]));
    let mut traces = Vec::from_iter(ignored.map(Finding::trace_ignored).chain(excepted));
    if traces.is_empty() && !assessment.findings.iter().any(is_of_rule) {
        let (outcome, reason) = miss(assessor, rule, object, assessment);
        let source = source.map(|source| source.in_repository());
        traces.push(Trace { outcome, source, object: object.identity.to_string(), reason });
    }
    traces
}

impl Finding {
    fn trace(&self, outcome: Outcome, reason: String) -> Trace {
        let source = self.location.source().map(Source::in_repository);
        Trace { outcome, source, object: self.object.to_string(), reason }
    }

    pub fn trace_fired(&self) -> Trace {
        let (level, target) = (self.due().level, &self.due().target);
        self.trace(
            Outcome::Fired,
            format!("the rule fired, as {} at {target}: {}", level.with_article(), self.message()),
        )
    }

    pub fn trace_baselined(&self) -> Trace {
        self.trace(Outcome::Baseline, "the rule fired, but the baseline accepts the finding".into())
    }

    pub(super) fn trace_ignored(&self) -> Trace {
        let reason = "the rule fired, but the object's foghorn.dev/ignore annotation silences it";
        self.trace(Outcome::Annotation, reason.into())
    }

    pub(super) fn trace_excepted(&self, exception: &Exception) -> Trace {
        self.trace(Outcome::Exception, format!("the rule fired, but {}", exception.describe(1)))
    }

    /// Returns the `--why` explanation for a finding that is not reported because its level is `ok`
    /// at every target.
    pub(super) fn trace_harmless(&self, is_switched_off: bool) -> Trace {
        if is_switched_off {
            let reason = "the rule matched, but `rules` in the config file switches it off";
            return self.trace(Outcome::SwitchedOff, reason.into());
        }
        let targets = Vec::from_iter(self.results.iter().map(|result| result.target.to_string()));
        let timeline = self.fact.timeline();
        let milestones = timeline
            .milestones
            .iter()
            .map(|step| format!("{} from {}", step.stage.name(), step.start));
        let product =
            timeline.product.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
        let (targets, milestones) = (targets.join(", "), Vec::from_iter(milestones).join(", "));
        let reason = format!(
            "the rule matched, but its level is ok at {targets}; its timeline{product} is: {milestones}"
        );
        self.trace(Outcome::OkAtTargets, reason)
    }
}
