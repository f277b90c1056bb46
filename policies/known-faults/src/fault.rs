//! A known fault, and the rule that it becomes.

use std::collections::BTreeSet;

use foghorn_flags::proxy_mode;
use foghorn_sdk::{
    Impact, Knowledge, Node, Read, Release, Report, RuleDetails, RuleInfo, Stage, Start, Subject,
    Timeline,
};

use crate::exposure::{Exposure, Scan, Sign};
use crate::layout;

/// The content of a file in `data/faults`.
pub(crate) struct Fault {
    pub id: &'static str,
    pub summary: &'static str,
    pub symptom: &'static str,
    pub manual: &'static str,
    /// The title of the fault's task in an upgrade plan. `None` if the fault has no findings.
    pub action: Option<&'static str>,
    pub remedy: &'static str,
    pub sources: &'static [&'static str],
    pub impact: Impact,
    /// The product whose versions the milestones refer to. `None` means Kubernetes.
    pub product: Option<&'static str>,
    /// The platforms that have the fault. Empty if every platform has it.
    pub platforms: &'static [&'static str],
    pub milestones: &'static [Milestone],
    /// The ways to tell that the fault affects a cluster. Empty if it affects every cluster.
    pub exposures: &'static [Exposure],
    pub embedded_words: &'static [&'static str],
}

/// The patch in which a fault starts or, if the stage is `Available`, is fixed.
pub(crate) struct Milestone {
    pub release: Release,
    pub patch: u16,
    pub stage: Stage,
}

impl Fault {
    pub(crate) fn rule(&self) -> RuleInfo {
        let timeline = match self.platforms {
            [] => self.timeline(),
            _ => self.empty_timeline().available("always").feature(self.feature()),
        };
        let mut interests = Vec::new();
        for interest in self.exposures.iter().flat_map(|exposure| exposure.sign.interests()) {
            let interest = interest.during(timeline.clone());
            if !interests.contains(&interest) {
                interests.push(interest);
            }
        }
        RuleInfo {
            id: self.id.into(),
            summary: self.summary.into(),
            manual: self.manual.into(),
            sources: self.sources.iter().map(ToString::to_string).collect(),
            timeline: Some(timeline),
            interests,
        }
    }

    pub(crate) fn details(&self) -> RuleDetails {
        let reads_nodes = self.exposures.iter().any(|exposure| !exposure.unless_nodes.is_empty());
        RuleDetails {
            id: self.id.into(),
            needs: Vec::from_iter(reads_nodes.then_some(layout::NODES)),
            impact: self.impact,
            action: self.action.map(Into::into),
            ..RuleDetails::default()
        }
    }

    /// Returns the fields that the rule reads. The list is empty, which means every field, if the
    /// rule searches for flags or queries.
    pub(crate) fn reads(&self) -> Vec<Read> {
        let mut reads = Vec::new();
        for exposure in self.exposures {
            let Sign::Fields(fields) = &exposure.sign else { return Vec::new() };
            let read = |(subject, path)| Read { subject, path, rule: Some(self.id.into()) };
            reads.extend(fields.reads().into_iter().map(read));
        }
        reads
    }

    pub(crate) fn embedded_words(&self) -> impl Iterator<Item = &'static str> {
        let is_mode = |exposure: &Exposure| matches!(exposure.sign, Sign::ProxyMode(_));
        let of_modes = self.exposures.iter().any(is_mode).then_some(proxy_mode::EMBEDDED_WORDS);
        self.embedded_words.iter().chain(of_modes.unwrap_or_default()).copied()
    }

    /// Gives the fault's timeline to the platforms that have the fault. On all other platforms, the
    /// rule's own timeline reports nothing.
    pub(crate) fn teach_platforms(&self, knowledge: &Knowledge) {
        for platform in self.platforms {
            knowledge.platform_timeline(platform, &self.feature(), self.timeline(), false);
        }
    }

    /// Reports the first exposure in each container of a pod, and the first in the rest of a subject.
    pub(crate) fn check(&self, scan: &Scan, report: &mut Report) {
        let mut reported = BTreeSet::new();
        for exposure in self.exposures {
            let hits = exposure.sign.find(scan);
            if hits.is_empty() || exposure.unless_nodes.iter().any(|layout| layout.is_proven()) {
                continue;
            }
            for hit in hits {
                if reported.insert(container_of(scan.subject, hit.node).map(Node::pointer)) {
                    let finding = report.flag(hit.node, exposure.message, self.remedy);
                    finding.likely_if(!hit.certain).excerpt = hit.excerpt;
                }
            }
        }
    }

    fn feature(&self) -> String {
        format!("fault-{}", self.id)
    }

    fn empty_timeline(&self) -> Timeline {
        self.product.map_or_else(Timeline::new, Timeline::of)
    }

    fn timeline(&self) -> Timeline {
        let mut timeline = self.empty_timeline();
        for &Milestone { release, patch, stage } in self.milestones {
            timeline = timeline.then_at(release, (patch > 0).then_some(Start::Patch(patch)), stage);
            if stage != Stage::Available {
                timeline = timeline.saying_only(self.symptom);
            }
        }
        timeline
    }
}

fn container_of<'a>(subject: &'a Subject, value: Node<'a>) -> Option<Node<'a>> {
    subject.containers().find(|container| container.holds(value))
}
