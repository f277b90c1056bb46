//! Static Pods that refer to API objects.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, SubjectKind, Timeline};

use crate::facts::MAX_REPEATS;

pub const RULE: Rule = Rule {
    id: "static-pod",
    summary: "A static Pod refers to an API object",
    manual: r#"
From 1.34 the kubelet does not run a static Pod that refers to a ServiceAccount, a Secret, a
ConfigMap, a claim or a CSI driver. Older kubelets ran some such Pods, but could not create their
mirror Pods. Setting `PreventStaticPodAPIReferences=false` on the kubelet postpones the change until
1.37.

### What to do

Use files on the node through a `hostPath` volume, or run the Pod as a DaemonSet.

```yaml
# before
volumes: [{name: credentials, secret: {secretName: vip}}]
```

```yaml
# after
volumes: [{name: credentials, hostPath: {path: /etc/vip}}]
```

### What is matched

The rule matches a Pod among the files that are written to a node, as by Cluster API's `files`,
cloud-init's `write_files` and kOps's `fileAssets`. It also matches Talos's `machine.pods`. The
finding is only likely, because such a file may be meant for `kubectl apply`. The rule ignores a Pod
in a standalone file, because nothing there says that it is static.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/131837",
        "https://github.com/kubernetes/kubernetes/pull/140226",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/util.go",
    ],
    timeline: Some(timeline),
    interests: || {
        let in_talos = Interest::object().kinds(["/"]).at(TALOS_PODS).bare_or_embedded();
        let interests = in_talos.into_iter().chain([Interest::document().kinds(["/Pod"])]);
        interests.map(|interest| interest.during(timeline())).collect()
    },
    check,
};

const TALOS_PODS: &str = "/machine/pods/*";
/// The keys under which provisioners list the files of a node.
const FILE_LISTS: [&str; 3] = ["files", "write_files", "fileAssets"];

/// Paths in a pod's spec, and what each refers to.
const REFERENCES: [(&str, &str); 21] = [
    ("/serviceAccountName", "a ServiceAccount"),
    ("/serviceAccount", "a ServiceAccount"),
    ("/imagePullSecrets/*/name", "a Secret"),
    ("/*/*/env/*/valueFrom/secretKeyRef", "a Secret"),
    ("/*/*/env/*/valueFrom/configMapKeyRef", "a ConfigMap"),
    ("/*/*/envFrom/*/secretRef", "a Secret"),
    ("/*/*/envFrom/*/configMapRef", "a ConfigMap"),
    ("/resourceClaims/*", "a ResourceClaim"),
    ("/volumes/*/secret", "a Secret"),
    ("/volumes/*/*/secretRef", "a Secret"),
    ("/volumes/*/azureFile", "a Secret"),
    ("/volumes/*/configMap", "a ConfigMap"),
    ("/volumes/*/csi", "a CSIDriver"),
    ("/volumes/*/glusterfs", "Endpoints"),
    ("/volumes/*/ephemeral", "a PersistentVolumeClaim"),
    ("/volumes/*/persistentVolumeClaim", "a PersistentVolumeClaim"),
    ("/volumes/*/projected/sources/*/secret", "a Secret"),
    ("/volumes/*/projected/sources/*/configMap", "a ConfigMap"),
    ("/volumes/*/projected/sources/*/serviceAccountToken", "a ServiceAccount"),
    ("/volumes/*/projected/sources/*/clusterTrustBundle", "a ClusterTrustBundle"),
    ("/volumes/*/projected/sources/*/podCertificate", "a pod certificate"),
];

fn timeline() -> Timeline {
    Timeline::new()
        .removed("1.34")
        .effect_only("refused from {release}: the kubelet does not run it")
}

fn static_pods<'a>(subject: &'a Subject) -> Vec<Node<'a>> {
    let is_a_file = subject.subject_kind() == SubjectKind::Document
        && subject.pointer().split('/').any(|key| FILE_LISTS.contains(&key));
    if is_a_file && subject.is("", "Pod") {
        vec![subject.root()]
    } else if subject.is_one_of(&["/"]) {
        subject.select(TALOS_PODS)
    } else {
        Vec::new()
    }
}

fn check(subject: &Subject, report: &mut Report) {
    let specs = static_pods(subject).into_iter().filter_map(|pod| pod.get("spec"));
    let references = specs.flat_map(|spec| {
        REFERENCES.into_iter().flat_map(move |(path, object)| {
            spec.select(path).into_iter().map(move |value| (value, object))
        })
    });
    let set = references.filter(|(value, _)| value.as_str() != Some(""));
    for (value, object) in set.take(MAX_REPEATS) {
        let remedy = "Use files on the node through a hostPath volume, or run it as a DaemonSet.";
        report.flag(value, format!("the static Pod refers to {object}"), remedy).likely();
    }
}
