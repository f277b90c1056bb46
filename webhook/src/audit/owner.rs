//! Whose doing an object is.

use crate::engine::contract::{Evidence, Identity};
use crate::subject::Object;
use crate::syntax::Json;

fn is_the_server(manager: &str) -> bool {
    manager == "kube-apiserver" || manager.starts_with("api-priority-and-fairness-config-")
}

fn is_control_plane(manager: &str) -> bool {
    is_the_server(manager)
        || ["kube-controller-manager", "kube-scheduler", "kubelet", "cloud-controller-manager"]
            .contains(&manager)
}

/// Whether the API server made it and keeps it current, as it does its default roles.
pub fn is_the_servers_own(object: &Object) -> bool {
    !object.written_as.is_empty()
        && object
            .written_as
            .iter()
            .all(|written| written.writer.as_deref().is_some_and(is_the_server))
}

/// The control plane's API versions move on with the upgrade itself.
pub fn forget_control_plane(object: &mut Object) {
    object.written_as.retain(|written| !written.writer.as_deref().is_some_and(is_control_plane));
}

/// Whether it is what a controller keeps of the past, from which nothing will run.
pub fn is_history(object: &Object) -> bool {
    let is_zero = |pointer| object.json.at(pointer).scalar().is_none_or(|count| count == "0");
    let status = object.json.get("status");
    object.controller().is_some()
        && match (&*object.identity.api_version, &*object.identity.kind) {
            ("apps/v1", "ControllerRevision") => true,
            ("apps/v1", "ReplicaSet") => is_zero("/spec/replicas") && is_zero("/status/replicas"),
            ("batch/v1", "Job") => !status.get("completionTime").is_null(),
            ("v1", "Pod") => matches!(status.text("phase"), "Succeeded" | "Failed"),
            _ => false,
        }
}

/// The uid and name of its controller. A static Pod names its Node, which is not what makes it.
pub fn controller(object: &Object) -> Option<(String, Identity)> {
    let reference = object.controller().filter(|reference| reference.text("kind") != "Node")?;
    let [api_version, kind, name, uid] =
        ["apiVersion", "kind", "name", "uid"].map(|key| reference.text(key).to_owned());
    Some((uid, Identity { api_version, kind, name, namespace: object.identity.namespace.clone() }))
}

/// Where the change has to be made: the outermost tool that deploys it, or else its field manager.
pub fn of(object: &Object) -> Option<String> {
    let (labels, annotations) =
        (object.metadata().get("labels"), object.metadata().get("annotations"));
    let named = |tool: &str, marks: &Json, prefix: &str| {
        let name = marks.get(&format!("{prefix}name")).as_str()?;
        Some(format!("{tool} {}/{name}", marks.text(&format!("{prefix}namespace"))))
    };
    let mut managers = object
        .written_as
        .iter()
        .filter(|written| written.evidence == Evidence::ManagedFields)
        .filter_map(|written| written.writer.as_deref());
    let by_instance = managers
        .clone()
        .any(|manager| manager.starts_with("argocd"))
        .then(|| labels.get("app.kubernetes.io/instance").as_str());
    let tracked = annotations
        .get("argocd.argoproj.io/tracking-id")
        .as_str()
        .and_then(|id| id.split(':').next());
    let argo =
        tracked.or(labels.get("argocd.argoproj.io/instance").as_str()).or(by_instance.flatten());
    argo.map(|application| format!("Argo CD application {application}"))
        .or_else(|| named("Flux HelmRelease", labels, "helm.toolkit.fluxcd.io/"))
        .or_else(|| named("Flux Kustomization", labels, "kustomize.toolkit.fluxcd.io/"))
        .or_else(|| named("Helm release", annotations, "meta.helm.sh/release-"))
        .or_else(|| managers.next().map(|manager| format!("manager {manager}")))
}
