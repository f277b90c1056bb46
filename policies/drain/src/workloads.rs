//! Finds the workloads whose Pods a label selector matches, and counts their replicas.

use foghorn_sdk::{Need, Node, Related};

use crate::object::{controller, count_or};

const LABELS: &str = "/spec/template/metadata/labels";
const TARGET: &str = "/spec/scaleTargetRef/name";
const PAUSED: &str = "/metadata/annotations/autoscaling.keda.sh~1paused";
const PAUSED_REPLICAS: &str = "/metadata/annotations/autoscaling.keda.sh~1paused-replicas";
const OWNED: &[&str] = &[
    LABELS,
    "/spec/replicas",
    "/metadata/ownerReferences/*/controller",
    "/metadata/ownerReferences/*/kind",
];

/// The kinds of workload and autoscaler to query, each with the fields to read. The order must
/// match the array pattern in [`Workloads::selected_by`].
const KINDS: [(&str, &[&str]); 8] = [
    ("apps/Deployment", &[LABELS, "/spec/replicas"]),
    ("apps/StatefulSet", &[LABELS, "/spec/replicas"]),
    ("apps/ReplicaSet", OWNED),
    ("/ReplicationController", OWNED),
    ("argoproj.io/Rollout", &[LABELS, "/spec/replicas", "/spec/workloadRef"]),
    ("apps/DaemonSet", &[LABELS]),
    (
        "autoscaling/HorizontalPodAutoscaler",
        &["/spec/scaleTargetRef", "/spec/minReplicas", "/spec/maxReplicas"],
    ),
    (
        "keda.sh/ScaledObject",
        &[
            "/spec/scaleTargetRef",
            "/spec/minReplicaCount",
            "/spec/maxReplicaCount",
            PAUSED,
            PAUSED_REPLICAS,
        ],
    ),
];
pub const IN_NAMESPACE: [Need; 8] = needs(false, false);
pub const IF_AVAILABLE: [Need; 8] = needs(false, true);
pub const IN_CLUSTER: [Need; 8] = needs(true, false);

/// The maximum number of workloads of one kind that are counted for a selector.
const LIMIT: u32 = 100;

const fn needs(in_cluster: bool, is_optional: bool) -> [Need<'static>; 8] {
    let mut needs = [Need::in_cluster("", &[]); 8];
    let mut index = 0;
    while index < KINDS.len() {
        let (kind, reads) = KINDS[index];
        needs[index] = match in_cluster {
            true => Need::in_cluster(kind, reads),
            false => Need::in_namespace(kind, reads),
        };
        if is_optional {
            needs[index] = needs[index].optional();
        }
        index += 1;
    }
    needs
}

/// A workload's current number of replicas, and the range within which an autoscaler may change it.
#[derive(Clone, Copy, Default)]
pub struct Replicas {
    pub current: i64,
    /// The lowest non-zero number of replicas. It is zero only if the workload never runs a Pod.
    pub min: i64,
    pub max: i64,
}

pub struct Workload {
    pub object: Related,
    pub labels: Option<Node<'static>>,
    /// `None` if the number is not known, for example because it is a template placeholder.
    pub replicas: Option<Replicas>,
    pub autoscaler: Option<Related>,
}

impl Workload {
    /// Returns true if the workload is known to run at least one Pod, now or when it scales up.
    pub fn has_pods(&self) -> bool {
        self.replicas.is_some_and(|replicas| replicas.max > 0)
    }

    /// Returns true if the replica count is only the default of 1, because neither `spec.replicas`
    /// nor an autoscaler sets it. Something that is missing from the input may set another count.
    pub fn has_assumed_replicas(&self) -> bool {
        let sets_replicas =
            |scaler: Related| !is_paused(scaler) || scaler.at(PAUSED_REPLICAS).is_some();
        !self.autoscaler.is_some_and(sets_replicas) && self.object.at("/spec/replicas").is_none()
    }

    /// Returns true if the Pod's controller is of the kind that this workload's Pods have, such as
    /// ReplicaSet for a Deployment. Names are not compared.
    pub fn may_own(&self, pod: Node<'_>) -> bool {
        controller(pod)
            == Some(match self.object.kind() {
                "Deployment" | "Rollout" => "ReplicaSet",
                kind => kind,
            })
    }
}

/// The workloads that a selector matches.
pub struct Workloads {
    /// The workloads, without duplicates. DaemonSets are left out, and so are ReplicaSets that
    /// another workload controls.
    pub items: Vec<Workload>,
    pub has_daemon_set: bool,
    is_truncated: bool,
}

impl Workloads {
    /// Finds the workloads whose pod template matches a selector. `needs` is [`IN_NAMESPACE`],
    /// [`IF_AVAILABLE`], or [`IN_CLUSTER`] narrowed to one namespace.
    pub fn selected_by(needs: [Need<'_>; 8], selector: Node<'_>) -> Self {
        let [
            deployments,
            stateful_sets,
            replica_sets,
            controllers,
            rollouts,
            daemon_sets,
            hpa,
            keda,
        ] = needs;
        let has_daemon_set = !daemon_sets.at_most(1).selected_at(LABELS, selector).is_empty();
        let mut found = Self { items: Vec::new(), has_daemon_set, is_truncated: false };
        for need in [deployments, stateful_sets, replica_sets, controllers, rollouts] {
            let selected = need.at_most(LIMIT).selected_at(LABELS, selector);
            found.is_truncated |= selected.len() == LIMIT as usize;
            for object in selected {
                if object.kind().starts_with("Replica") && controller(*object).is_some() {
                    continue;
                }
                let labels = object.at(LABELS);
                found.add(object, labels, hpa, keda);
                if object.kind() == "Deployment" {
                    // A Rollout may borrow the template of a Deployment.
                    for rollout in rollouts.at_most(1).with("/spec/workloadRef/name", object.name())
                    {
                        found.add(rollout, labels, hpa, keda);
                    }
                }
            }
        }
        found
    }

    fn add(&mut self, object: Related, labels: Option<Node<'static>>, hpa: Need, keda: Need) {
        let id = |object: Related| (object.kind(), object.name());
        if self.items.iter().any(|known| id(known.object) == id(object)) {
            return;
        }
        let targets = |scaler: &Related| {
            scaler.text("/spec/scaleTargetRef/kind").unwrap_or("Deployment") == object.kind()
        };
        let find =
            |need: Need| need.at_most(8).with(TARGET, object.name()).into_iter().find(targets);
        // KEDA creates a HorizontalPodAutoscaler for each ScaledObject, so prefer the ScaledObject
        // if both exist.
        let autoscaler = find(keda).or_else(|| find(hpa));
        self.items.push(Workload {
            object,
            labels,
            replicas: replicas(object, autoscaler),
            autoscaler,
        });
    }

    /// Returns the sum of the workloads' replica counts, or `None` if any count is unknown.
    pub fn total(&self) -> Option<Replicas> {
        let sum = self.items.iter().try_fold(Replicas::default(), |sum, workload| {
            let Replicas { current, min, max } = workload.replicas?;
            Some(Replicas {
                current: sum.current + current,
                min: sum.min + min,
                max: sum.max + max,
            })
        });
        sum.filter(|_| !self.is_truncated)
    }
}

/// Whether an autoscaler is a paused KEDA ScaledObject. KEDA treats any value of the pause
/// annotation as true, unless Go parses it as false.
pub fn is_paused(autoscaler: Related) -> bool {
    let is_false = |text: &str| matches!(text, "false" | "False" | "FALSE" | "f" | "F" | "0");
    autoscaler.kind() == "ScaledObject"
        && (autoscaler.at(PAUSED_REPLICAS).is_some()
            || autoscaler.at(PAUSED).and_then(Node::scalar).is_some_and(|text| !is_false(&text)))
}

fn replicas(workload: Related, autoscaler: Option<Related>) -> Option<Replicas> {
    let current = count_or(*workload, "/spec/replicas", 1)?;
    let (min, max) = match autoscaler {
        Some(keda) if keda.kind() == "ScaledObject" => match keda.at(PAUSED_REPLICAS) {
            Some(paused) => {
                let fixed = i64::from(paused.scalar()?.parse::<u16>().ok()?);
                (fixed, fixed)
            }
            None if is_paused(keda) => (current, current),
            None => (
                count_or(*keda, "/spec/minReplicaCount", 0)?.max(1),
                count_or(*keda, "/spec/maxReplicaCount", 100)?,
            ),
        },
        Some(hpa) => match count_or(*hpa, "/spec/minReplicas", 1)? {
            // A HorizontalPodAutoscaler leaves alone a workload that someone scaled to zero.
            1.. if current == 0 => (0, 0),
            min => (min.max(1), count_or(*hpa, "/spec/maxReplicas", i32::MAX.into())?),
        },
        None => (current, current),
    };
    Some(Replicas { current, min: min.min(max), max })
}
