//! Parses a PodDisruptionBudget, and repeats the calculation by which Kubernetes' disruption
//! controller decides whether a Pod may be evicted.

use foghorn_sdk::{Node, Subject, Timeline};

use crate::object::{count, has_placeholder};
use crate::workloads::Workloads;

pub const KIND: &str = "policy/PodDisruptionBudget";
pub const GUIDE_SOURCE: &str = "https://kubernetes.io/docs/tasks/run-application/configure-pdb/";
pub const CONTROLLER_SOURCE: &str =
    "https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/disruption/disruption.go";
pub const EVICTION_SOURCE: &str = "https://github.com/kubernetes/kubernetes/blob/master/pkg/registry/core/pod/storage/eviction.go";
pub const API_SOURCE: &str = "https://github.com/kubernetes/api/blob/master/policy/v1/types.go";

/// Returns the timeline that all the budget rules share: a warning at every release.
pub fn timeline() -> Timeline {
    Timeline::always("a drain of their nodes stalls")
}

/// The value of `minAvailable` or `maxUnavailable`.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Pods(i64),
    Percent(i64),
}

impl Amount {
    fn read(value: Node<'_>) -> Option<Self> {
        let Some(text) = value.as_str() else { return count(value).map(Self::Pods) };
        let percent = text.strip_suffix('%')?.parse().ok()?;
        (0..=100).contains(&percent).then_some(Self::Percent(percent))
    }

    /// Converts the amount to a number of Pods, out of `expected` Pods in total. Kubernetes rounds
    /// a percentage up, for both `minAvailable` and `maxUnavailable`.
    fn to_pods(self, expected: i64) -> i64 {
        match self {
            Self::Pods(pods) => pods,
            Self::Percent(percent) => (percent * expected + 99) / 100,
        }
    }
}

/// The field by which a budget limits evictions, with its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    MinAvailable(Amount),
    MaxUnavailable(Amount),
    Unset,
}

impl Limit {
    /// Returns true if the disruption controller counts the selected Pods directly, which it does
    /// only for an integer `minAvailable`. Otherwise it uses the replica counts of the Pods'
    /// controllers.
    pub fn counts_pods(self) -> bool {
        matches!(self, Self::MinAvailable(Amount::Pods(_)))
    }

    /// Returns true if the limit requires every replica to stay available, however many there are.
    pub fn requires_all_replicas(self) -> bool {
        matches!(
            self,
            Self::MinAvailable(Amount::Percent(100))
                | Self::MaxUnavailable(Amount::Pods(0) | Amount::Percent(0))
        )
    }

    /// Returns true if the limit allows an eviction when all Pods are healthy. `replicas` is the
    /// number of Pods that have a controller, and `bare` is the number that have none.
    pub fn allows(self, replicas: i64, bare: i64) -> bool {
        let healthy = replicas + bare;
        let expected = if self.counts_pods() { healthy } else { replicas };
        let desired = match self {
            Self::MinAvailable(amount) => amount.to_pods(expected),
            Self::MaxUnavailable(amount) => (expected - amount.to_pods(expected)).max(0),
            Self::Unset => return false,
        };
        expected > 0 && healthy > desired
    }
}

/// The Pod counts that the disruption controller last wrote to a budget's `status`.
#[derive(Clone, Copy)]
pub struct Status {
    pub expected: i64,
    pub healthy: i64,
    pub desired: i64,
    pub allowed: i64,
}

/// A parsed PodDisruptionBudget.
pub struct Budget<'a> {
    pub root: Node<'a>,
    pub selector: Node<'a>,
    pub limit: Limit,
    /// The `minAvailable` or `maxUnavailable` field, or the whole `spec` if neither is set.
    pub field: Node<'a>,
    /// The budget's status. `None` if it is missing, expects no Pods, or describes an older spec.
    pub status: Option<Status>,
}

impl<'a> Budget<'a> {
    /// Parses a budget. Returns `None` if the subject is not a valid budget, can select no Pod, or
    /// has a template placeholder in its selector or limit.
    pub fn read(subject: &'a Subject) -> Option<Self> {
        let root = subject.is_one_of(&[KIND]).then(|| subject.root())?;
        let spec = root.get("spec")?;
        let (limit, field) = match (spec.get("minAvailable"), spec.get("maxUnavailable")) {
            (Some(field), None) => (Limit::MinAvailable(Amount::read(field)?), field),
            (None, Some(field)) => (Limit::MaxUnavailable(Amount::read(field)?), field),
            (None, None) => (Limit::Unset, spec),
            (Some(_), Some(_)) => return None,
        };
        Some(Self { root, selector: selector(root)?, limit, field, status: status(root) })
    }

    pub fn has_unhealthy_pods(&self) -> bool {
        self.status.is_some_and(|status| status.healthy < status.expected)
    }

    /// Returns true if the disruption controller has processed the current spec and found no Pod.
    pub fn is_known_to_be_empty(&self) -> bool {
        let number = |path| self.root.at(path).and_then(count);
        let observed = number("/status/observedGeneration").unwrap_or_default();
        observed >= number("/metadata/generation").unwrap_or_default().max(1)
            && number("/status/expectedPods") == Some(0)
            && number("/status/currentHealthy") == Some(0)
            && !self.has_failed_to_count()
    }

    /// Returns true if the disruption controller reports `SyncFailed`, as it does when it cannot
    /// find a replica count for the selected Pods.
    pub fn has_failed_to_count(&self) -> bool {
        let mut conditions = self.root.items("/status/conditions");
        conditions.any(|condition| condition.text("/reason") == Some("SyncFailed"))
    }

    /// Returns true if the status expects exactly as many Pods as these workloads have replicas.
    /// The budget then selects no other Pods, so the caller need not list Pods.
    pub fn covers_only(&self, workloads: &Workloads) -> bool {
        self.status
            .zip(workloads.total())
            .is_some_and(|(status, total)| status.expected == total.current)
    }
}

/// Returns a budget's selector, unless it is invalid, has a placeholder, or selects nothing. An
/// empty selector selects nothing in `policy/v1beta1`, but every Pod in `policy/v1`.
pub fn selector(budget: Node<'_>) -> Option<Node<'_>> {
    let selector =
        budget.at("/spec/selector").filter(|field| field.is_map() && !has_placeholder(*field))?;
    let is_valid = |part: Node<'_>| match part.key() {
        Some("matchLabels") => part.is_map() || part.is_null(),
        Some("matchExpressions") => part.is_list() || part.is_null(),
        _ => false,
    };
    let is_empty = selector.children().all(|part| part.children().next().is_none());
    let selects_none = is_empty && budget.text("/apiVersion") == Some("policy/v1beta1");
    (selector.children().all(is_valid) && !selects_none).then_some(selector)
}

fn status(budget: Node<'_>) -> Option<Status> {
    let number = |path| budget.at(path).and_then(count);
    let generations = number("/status/observedGeneration").zip(number("/metadata/generation"));
    if generations.is_some_and(|(observed, present)| observed < present) {
        return None;
    }
    Some(Status {
        expected: number("/status/expectedPods").filter(|pods| *pods > 0)?,
        healthy: number("/status/currentHealthy")?,
        desired: number("/status/desiredHealthy")?,
        allowed: number("/status/disruptionsAllowed")?,
    })
}
