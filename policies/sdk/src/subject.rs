//! The object, pod or document that a rule checks.

use std::cell::OnceCell;

use crate::bindings::foghorn::policy::host;
use crate::{Evidence, Identity, Node, Observation, RawSubject, SubjectKind, Tree, WrittenAs};

/// An object, a pod or an embedded document, parsed.
#[derive(Debug)]
pub struct Subject<'t> {
    raw: &'t RawSubject,
    tree: Tree<'t>,
    pub(crate) given_up: OnceCell<String>,
}

impl<'t> Subject<'t> {
    /// Parses what the host handed over.
    pub fn new(raw: &'t RawSubject) -> Result<Self, String> {
        Ok(Self { raw, tree: Tree::parse(&raw.json)?, given_up: OnceCell::new() })
    }

    /// The subject's outermost value.
    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// The value at a JSON pointer.
    pub fn at(&self, path: &str) -> Option<Node<'_>> {
        self.root().at(path)
    }

    /// See [`Node::select`].
    pub fn select(&self, path: &str) -> Vec<Node<'_>> {
        self.root().select(path)
    }

    /// Whether it is an object, a pod or a document.
    pub fn subject_kind(&self) -> SubjectKind {
        self.raw.kind
    }

    /// Whether it is a pod. A Pod object is also handed over as an object, for which this is false.
    pub fn is_pod(&self) -> bool {
        self.raw.kind == SubjectKind::Pod
    }

    /// The kind and name of the object or document. For a pod, it is the object that contains the
    /// pod.
    pub fn identity(&self) -> &Identity {
        &self.raw.identity
    }

    /// The outermost object.
    pub fn owner(&self) -> &Identity {
        &self.raw.owner
    }

    /// The JSON pointer of this subject inside its owner.
    pub fn pointer(&self) -> &str {
        &self.raw.pointer
    }

    /// Whether it is an object or a document of this group (empty for core) and kind.
    pub fn is(&self, group: &str, kind: &str) -> bool {
        !self.is_pod() && self.identity().kind == kind && self.identity().group() == group
    }

    /// Whether it is an object or a document of one of these [kinds](Identity::is_of_kind).
    pub fn is_one_of(&self, kinds: &[&str]) -> bool {
        !self.is_pod() && kinds.iter().any(|kind| self.identity().is_of_kind(kind))
    }

    /// Says that the subject cannot be checked in full. A [`Policy`](crate::Policy) then returns
    /// this error instead of its findings, so that the subject does not count as clean.
    pub fn give_up(&self, reason: impl Into<String>) {
        self.given_up.get_or_init(|| reason.into());
    }

    /// Reports a fact about the cluster to be upgraded, such as its platform. `value` is the
    /// evidence.
    pub fn observe(&self, value: Node<'_>, observation: Observation) {
        observe(value, &observation, false);
    }

    /// As [`observe`](Self::observe), for a config that usually describes a test cluster, such as
    /// kind's. It counts only if nothing else shows a platform or a release.
    pub fn observe_tentatively(&self, value: Node<'_>, observation: Observation) {
        observe(value, &observation, true);
    }

    /// Reports an operator or controller that no rule knows, so that reports can list its name.
    pub fn observe_unknown_addon(&self, name: &str) {
        if cfg!(target_arch = "wasm32") {
            crate::bindings::foghorn::policy::findings::observe_unknown_addon(name);
        }
    }

    /// The JSON of `oldObject`, `namespaceObject` or `request`, as a ValidatingAdmissionPolicy has
    /// them. None outside admission, and unless a rule [declares it](crate::RuleDetails::variables).
    pub fn variable(&self, name: &str) -> Option<String> {
        cfg!(target_arch = "wasm32").then(|| host::variable(name))?
    }

    /// Returns the rules that the host wants to run. Each is given as its index in the policy's
    /// rules, and the bytes that it [stored](crate::RuleDetails::prepared) when the policy was
    /// loaded.
    pub fn prepared(&self) -> impl Iterator<Item = (usize, Vec<u8>)> {
        let rules = self.raw.rules.iter().filter(|_| cfg!(target_arch = "wasm32"));
        rules.map(|&position| (position as usize, host::prepared(position)))
    }

    /// Says why a rule found nothing, for `check --why`. `reason` is called only in such a run.
    pub fn explain(&self, rule: &str, reason: impl FnOnce() -> String) {
        if cfg!(target_arch = "wasm32") && host::is_explaining() {
            crate::bindings::foghorn::policy::findings::explain(rule, &reason());
        }
    }

    /// Returns the API versions in which clients wrote or requested this object.
    pub fn written_as(&self) -> &[WrittenAs] {
        &self.raw.written_as
    }

    /// Whether an API server has filled in defaults, so that some values were not written by the
    /// user.
    pub fn is_defaulted(&self) -> bool {
        self.raw.defaulted
    }

    /// Whether the host wants to run the rule with this index in the policy's rules.
    pub fn wants(&self, rule: usize) -> bool {
        self.raw.rules.iter().any(|&wanted| wanted as usize == rule)
    }

    /// A pod's init, regular and ephemeral containers. None for other subjects, so that a Pod is
    /// not reported twice.
    pub fn containers(&self) -> impl Iterator<Item = Node<'_>> {
        ["/spec/initContainers", "/spec/containers", "/spec/ephemeralContainers"]
            .into_iter()
            .filter(|_| self.is_pod())
            .flat_map(|path| self.root().items(path))
    }

    /// Returns every value in the subject, except those in nested pods and documents. The host
    /// passes those to rules separately.
    pub fn own_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants_except(self.raw.parts.iter().map(String::as_str).collect())
    }
}

fn observe(value: Node<'_>, observation: &Observation, tentative: bool) {
    if cfg!(target_arch = "wasm32") {
        crate::bindings::foghorn::policy::findings::observe(
            &value.pointer(),
            observation,
            tentative,
        );
    }
}

impl Identity {
    /// The API group; empty for core.
    pub fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    /// Whether it is `Kind` in any group, `group/Kind`, `/Kind` in the core group, or `group/*`.
    pub fn is_of_kind(&self, pattern: &str) -> bool {
        // Most patterns fail on their ending, which is the cheapest part to compare.
        let group = |kind: &str| pattern.strip_suffix(kind)?.strip_suffix('/');
        (pattern == self.kind && !pattern.contains('/'))
            || group(&self.kind).or_else(|| group("*")).is_some_and(|group| group == self.group())
    }

    /// The version without the group.
    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }
}

impl WrittenAs {
    /// Whether this is only a record of a past write, so that the client may use another version by
    /// now.
    pub fn may_be_stale(&self) -> bool {
        matches!(self.evidence, Evidence::ManagedFields | Evidence::LastApplied)
    }
}
