//! Decides how certain a finding is, based on whether its value is really applied to the cluster.
//! This is done here once for all policies.

use super::{Object, Path, Place};
use crate::contract::{Confidence, Fact, Interest, SubjectKind, api_group};
use crate::knowledge::Knowledge;
use crate::syntax::pointer;

/// How directly a value affects the cluster, from most certain to least certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    /// The value is in an object, in its pod templates, or in a config that is known to be in use.
    Applied,
    /// The value is in the description of a cluster, which may not be the cluster that stores it.
    Description,
    /// The object only carries the value, as in a Kyverno pattern or in text that nothing is known
    /// to read.
    Carried,
    /// The value is in something that is only partly known, such as a patch or a template.
    Fragment,
}

/// For each API group suffix, the fields that hold patterns, patches or Helm values. Their content
/// may look like a Kubernetes object, but it is not applied as written.
const CARRIERS: [(&str, &[&str]); 6] = [
    ("kyverno.io", &["pattern", "anyPattern", "patchStrategicMerge", "patchesJson6902", "data"]),
    ("gatekeeper.sh", &["parameters"]),
    ("toolkit.fluxcd.io", &["values", "postRenderers", "patches", "patchesStrategicMerge"]),
    ("argoproj.io", &["helm", "kustomize"]),
    ("helm.crossplane.io", &["values"]),
    ("cattle.io", &["values", "chartValues", "set"]),
];

impl Provenance {
    /// Works out how directly the value at `path` affects the cluster. `place` is the position in
    /// `object` of the pod template or document that the rule checked.
    pub fn of(object: &Object, place: &Place, path: &Path, known: &Knowledge) -> Self {
        let (mut holder, mut provenance) = (object, Self::of_object(object, known));
        for document in path.documents() {
            let of_document = Self::of_document(&document.object, holder, provenance, known);
            provenance = provenance.max(Self::within(holder, &document.pointer)).max(of_document);
            holder = &document.object;
        }
        let assembled = if place.pieces.is_some() { Self::Carried } else { Self::Applied };
        provenance.max(Self::within(holder, &path.pointer)).max(assembled)
    }

    /// Adjusts the provenance for a finding about a program that fails when it runs. A workload
    /// with no replicas runs nothing, so such a finding is not certain.
    pub fn if_running(self, object: &Object, place: &Place) -> Self {
        let is_idle = object.json.at("/spec/replicas").scalar().as_deref() == Some("0");
        if is_idle && place.spec.is_some() { Self::Fragment } else { self }
    }

    /// Returns whether a policy's finding (`fact`) is certain or only likely, given where its value
    /// is. `in_cluster` is true in admission and audits, where an object that describes a cluster
    /// may be about another cluster.
    pub fn confidence(self, fact: &Fact, place: &Place, in_cluster: bool) -> Confidence {
        // A rule that matches only embedded documents, or only certain kinds, was written for them,
        // so it keeps its confidence.
        let is_aimed = |interest: &Interest| match place.is_embedded() {
            true => interest.subject == SubjectKind::Document,
            false => interest.subject == SubjectKind::Object && !interest.kinds.is_empty(),
        };
        let keeps_confidence = match self {
            Self::Applied => true,
            Self::Description => !in_cluster || fact.timeline().product.is_some(),
            Self::Carried => fact.rule.interests.iter().all(is_aimed),
            Self::Fragment => false,
        };
        if keeps_confidence { fact.confidence } else { Confidence::Likely }
    }

    /// Returns whether a fix may edit the value. A pattern that only resembles an object must not
    /// be edited.
    pub fn allows_fix(self, place: &Place) -> bool {
        !place.is_embedded() && self <= Self::Description
    }

    fn of_object(object: &Object, known: &Knowledge) -> Self {
        let (api_version, kind) = (&object.identity.api_version, &object.identity.kind);
        if known.describes_cluster(api_version, kind) || object.is_installer_config(known) {
            Self::Description
        } else if object.is_foreign() {
            Self::Fragment
        } else {
            Self::Applied
        }
    }

    fn of_document(document: &Object, holder: &Object, around: Self, known: &Knowledge) -> Self {
        let (api_version, kind) = (&document.identity.api_version, &document.identity.kind);
        let is_config = known.is_component_config(api_version, kind);
        let namespace = holder.metadata().text("namespace");
        if around == Self::Description && (is_config || known.describes_cluster(api_version, kind))
        {
            Self::Description
        } else if kind == "KubeSchedulerConfiguration" {
            // Only the config of the cluster's own kube-scheduler is certain to be affected,
            // because an additional scheduler is not upgraded with the cluster.
            let is_the_clusters =
                namespace == "kube-system" && holder.identity.name.starts_with("kube-scheduler");
            if is_the_clusters { Self::Applied } else { Self::Carried }
        } else if is_config && holder.identity.kind == "ConfigMap" {
            // Hosted control planes keep the configs of other clusters in other namespaces.
            if matches!(namespace, "" | "kube-system") { Self::Applied } else { Self::Description }
        } else if is_config {
            Self::Description
        } else {
            Self::Carried
        }
    }

    fn within(holder: &Object, at: &str) -> Self {
        let group = api_group(&holder.identity.api_version);
        let carries = |(ending, keys): &(&str, &[&str])| {
            group.ends_with(ending) && pointer::segments(at).any(|key| keys.contains(&&*key))
        };
        if holder.fragments.iter().any(|fragment| pointer::is_within(at, fragment)) {
            Self::Fragment
        } else if CARRIERS.iter().any(carries) {
            Self::Carried
        } else {
            Self::Applied
        }
    }
}

impl Object<'_> {
    /// Returns whether the object has no kind, and is recognized as an installer's config.
    pub fn is_installer_config(&self, known: &Knowledge) -> bool {
        self.identity.kind.is_empty() && known.is_installer_config(&self.json)
    }
}
