//! Detects the platform, current release and gates from the checked objects, and then recomputes
//! the levels of the findings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::finding::Silence;
use super::observed::Observed;
use super::{Assessor, Tally};
use crate::budget::Budget;
use crate::contract::{Impact, Observation, Version};
use crate::judge::{Basis, Judge, Level, NodeSample, Override, Upgrade};
use crate::source::{Location, Source};
use crate::subject::Object;
use crate::syntax::Json;

/// The most values that a notice lists when files disagree.
const NAMED: usize = 4;

/// The values that the objects give for one setting, such as the platform, each with a location
/// that gives it.
struct Candidates<'o, T>(BTreeMap<T, Option<&'o Source>>);

impl<'o, T: Ord + Clone + ToString> Candidates<'o, T> {
    fn of(observed: &'o Observed, pick: impl Fn(&'o Observation) -> Option<T>) -> Self {
        Self(observed.iter().filter_map(|(seen, source)| Some((pick(seen)?, source))).collect())
    }

    fn agreed(&self) -> Option<T> {
        self.0.keys().next().filter(|_| self.0.len() == 1).cloned()
    }

    /// A notice that lists the values, if there is more than one.
    fn disagreement(&self, about: &str, remedy: &str) -> Option<String> {
        let value = |(value, source): (&T, &Option<&Source>)| match source {
            Some(source) => format!("{} ({source})", value.to_string()),
            None => value.to_string(),
        };
        let values = Vec::from_iter(self.0.iter().take(NAMED).map(value)).join(", ");
        let more = if self.0.len() > NAMED { " and more" } else { "" };
        (self.0.len() > 1).then(|| {
            format!("the objects disagree on {about}: {values}{more}. Nothing is assumed; {remedy}")
        })
    }
}

fn control_plane(seen: &Observation) -> Option<Version> {
    let Observation::Release(version) = seen else { return None };
    version.parse().ok()
}

/// Fills in the parts of the upgrade that neither the user nor the API server has stated, using the
/// observations.
fn completed(assessor: &Assessor, observed: &Observed, notices: &mut Vec<String>) -> Upgrade {
    let mut upgrade = Upgrade::clone(&assessor.judge.upgrade());
    let basis = if assessor.in_cluster { Basis::Cluster } else { Basis::Files };
    let platforms = Candidates::of(observed, |seen| match seen {
        Observation::Platform(name) => Some(name),
        _ => None,
    });
    if upgrade.platform.is_none() {
        notices.extend(platforms.disagreement("the platform", "name it with --platform"));
        let platform = platforms.agreed().and_then(|name| assessor.set.knowledge.platform(name));
        upgrade.platform = platform.map(|platform| (platform.clone(), basis));
    }
    let releases = Candidates::of(observed, |seen| Some(control_plane(seen)?.release));
    // If the files describe several clusters, their gates and nodes cannot be applied to all
    // findings.
    let is_one_cluster = assessor.in_cluster || (platforms.0.len() < 2 && releases.0.len() < 2);
    if upgrade.from.is_none() {
        notices.extend(releases.disagreement("the current release", "name it with --from"));
        let exact = Candidates::of(observed, control_plane).agreed();
        // The control plane is at least as new as its newest node.
        let nodes = observed.iter().filter_map(|(seen, _)| match seen {
            Observation::NodeRelease(version) => version.parse::<Version>().ok(),
            _ => None,
        });
        let newest_node = nodes.max().filter(|_| is_one_cluster && releases.0.is_empty());
        let from =
            exact.or(releases.agreed().or(newest_node.map(|node| node.release)).map(Into::into));
        upgrade.from = from.map(|version| (version, basis));
    }
    for (seen, _) in observed.iter().filter(|_| is_one_cluster) {
        match seen {
            Observation::Gate(name, _) => {
                let settings = Candidates::of(observed, |seen| match seen {
                    Observation::Gate(other, on) if other == name => Some(*on),
                    _ => None,
                });
                if !assessor.judge.targets.iter().all(|target| target.features.contains_key(name)) {
                    notices.extend(settings.disagreement(name, "set it with --feature"));
                    let gates = if observed.is_unsure(seen) {
                        &mut upgrade.possible_gates
                    } else {
                        &mut upgrade.gates
                    };
                    gates.extend(settings.agreed().map(|on| (name.clone(), on)));
                }
            }
            Observation::FeaturePresent(name) => {
                upgrade.nodes.entry(name.clone()).or_default().some_have_it = true
            }
            Observation::FeatureUnknown(name) => {
                upgrade.nodes.entry(name.clone()).or_default().some_are_unknown = true
            }
            Observation::FeatureAbsent(name, words) => {
                upgrade.nodes.entry(name.clone()).or_default().lacking = Some(words.clone())
            }
            Observation::Platform(_)
            | Observation::Release(_)
            | Observation::NodeRelease(_)
            | Observation::UnknownAddon(_) => {}
        }
    }
    upgrade
}

/// Detects the platform and node features from a sample of the cluster's Nodes, by running only the
/// observer rules.
pub fn upgrade_shown_by(sample: &NodeSample, assessor: Assessor) -> Upgrade {
    let (assessor, mut observed) = (Assessor { in_cluster: true, ..assessor }, Observed::default());
    for text in &sample.nodes {
        let Ok(node) = Json::parse(text).map(Object::stored) else { continue };
        let work = assessor.set.work(
            &node,
            &|rule, _| rule.impact == Impact::Observer,
            None,
            &Budget::for_size(text.len()),
        );
        let assessment = assessor.assess(&node, work, &|_, _| Location::GIVEN);
        observed.merge(assessment.observed);
        // A policy that is stuck would take its whole time limit for each Node.
        if !assessment.failures.is_empty() {
            break;
        }
    }
    let mut upgrade = completed(&assessor, &observed, &mut Vec::new());
    upgrade.nodes.values_mut().for_each(|support| support.some_are_unknown |= sample.has_more);
    upgrade
}

/// Fills in the platform, current release and feature gates from what the checked objects revealed,
/// and recomputes the findings' levels. Returns the judge that has those settings.
pub fn settle(assessor: &Assessor, tally: &mut Tally) -> Judge {
    let mut judge = assessor.judge.clone();
    tally.observed.drop_weaker_observations();
    if tally.observed.iter().next().is_some() {
        let upgrade = Arc::new(completed(assessor, &tally.observed, &mut tally.notices));
        let current = upgrade.from.as_ref().map(|(from, _)| from.release);
        for target in &mut judge.targets {
            target.upgrade = upgrade.clone();
            target.current = target.current.or(current.filter(|now| *now < target.release));
        }
        tally.findings.iter_mut().for_each(|finding| finding.judge_again(&judge));
    }
    super::prerequisites::raise(&mut tally.findings, &judge);
    for finding in std::mem::take(&mut tally.findings) {
        if assessor.is_asked_about(&finding.fact.rule) {
            let is_switched_off = judge.override_of(&finding.fact.rule) == Some(Override::Off);
            tally.traces.extend(match finding.silence {
                _ if finding.level() == Level::Ok => Some(finding.trace_harmless(is_switched_off)),
                Some(Silence::Annotation) => Some(finding.trace_ignored()),
                Some(Silence::Exception(position)) => {
                    Some(finding.trace_excepted(&assessor.exceptions[position]))
                }
                None => None,
            });
        }
        match finding.silence.filter(|_| finding.level() > Level::Ok) {
            Some(Silence::Annotation) => tally.ignored += 1,
            Some(Silence::Exception(position)) => tally.except(position, 1),
            None if finding.is_latent() && !finding.raises_minimum_patch() => {}
            None => tally.findings.push(finding),
        }
    }
    judge
}
