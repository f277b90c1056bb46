//! The types of well-known fields in Kubernetes' own kinds, by the last keys of their paths.

use std::fmt;

const MAPPINGS: &str = "metadata spec status template jobTemplate labels annotations selector \
    matchLabels nodeSelector securityContext capabilities seccompProfile resources limits requests \
    strategy updateStrategy affinity hostPath roleRef";

const LISTS_OF_MAPPINGS: &str = "containers initContainers ephemeralContainers volumes \
    volumeMounts env envFrom tolerations subjects ownerReferences imagePullSecrets";

const NUMBERS: &str = "replicas minReplicas maxReplicas containerPort hostPort nodePort \
    healthCheckNodePort runAsUser runAsGroup fsGroup terminationGracePeriodSeconds \
    activeDeadlineSeconds progressDeadlineSeconds minReadySeconds revisionHistoryLimit \
    backoffLimit parallelism completions ttlSecondsAfterFinished startingDeadlineSeconds \
    successfulJobsHistoryLimit failedJobsHistoryLimit initialDelaySeconds periodSeconds \
    timeoutSeconds failureThreshold successThreshold tolerationSeconds defaultMode maxSkew \
    generation";

const BOOLEANS: &str = "hostNetwork hostPID hostIPC hostUsers privileged allowPrivilegeEscalation \
    runAsNonRoot readOnlyRootFilesystem readOnly automountServiceAccountToken enableServiceLinks \
    shareProcessNamespace suspend paused immutable unschedulable publishNotReadyAddresses stdin tty";

/// Mappings whose keys the user chooses.
const FREE_MAPPINGS: &str = "labels annotations matchLabels selector nodeSelector data stringData \
    parameters volumeAttributes options";

fn is_among(key: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == key)
}

/// Returns the last two keys of a path, parent first. Returns `None` if the parent is a mapping
/// whose keys the user chooses, such as `labels`.
fn last_keys(path: &str) -> Option<(&str, &str)> {
    let mut keys = path.rsplit('/');
    let (key, parent) = (keys.next()?, keys.next().unwrap_or_default());
    (!is_among(parent, FREE_MAPPINGS) || key == "matchLabels").then_some((parent, key))
}

pub fn is_mapping(path: &str) -> bool {
    path.is_empty()
        || last_keys(path).is_some_and(|(parent, key)| match key {
            "*" => is_among(parent, LISTS_OF_MAPPINGS),
            // In an RBAC rule or a Kustomization, `resources` is a list.
            "resources" => path
                .rsplit_once('/')
                .is_some_and(|(holder, _)| holder.ends_with("/*") && is_mapping(holder)),
            _ => is_among(key, MAPPINGS),
        })
}

pub fn is_list(path: &str) -> bool {
    is_mapping(&format!("{path}/*"))
}

pub fn is_string(path: &str) -> bool {
    ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"].contains(&path)
        || path.ends_with("ontainers/*/image")
}

#[derive(Clone, Copy)]
pub enum NonString {
    Number,
    Boolean,
}

impl fmt::Display for NonString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "number",
            Self::Boolean => "boolean",
        })
    }
}

/// The type of a field that is a number or a boolean.
pub fn non_string_type(path: &str) -> Option<NonString> {
    let (_, key) = last_keys(path)?;
    if is_among(key, NUMBERS) || path.ends_with("/ports/*/port") {
        Some(NonString::Number)
    } else {
        is_among(key, BOOLEANS).then_some(NonString::Boolean)
    }
}

/// Whether this key, like `metadata` or `spec`, is nearly always set where it is allowed.
pub fn is_usually_set(key: &str) -> bool {
    is_among(key, "apiVersion kind metadata name spec template containers image")
}
