//! Host paths that exist only on cgroup v1.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use foghorn_flags::scripts;
use foghorn_sdk::{Interest, Node, Report, Rule, Subject, SubjectKind, Timeline};

use crate::hierarchy::{is_root, is_v1_path, toward_root};
use crate::kubelets::Override;

pub const RULE: Rule = Rule {
    id: "v1-host-path",
    summary: "A volume mounts a directory that only cgroup v1 has",
    manual: r#"
cgroup v1 gives each controller a directory, such as `/sys/fs/cgroup/memory` or
`/sys/fs/cgroup/cpu,cpuacct`. cgroup v2 has a single tree, without these directories. Since 1.35 the
kubelet does not start on cgroup v1, unless it has `failCgroupV1: false`.

### What to do

Mount `/sys/fs/cgroup` itself, and use a version of the program that reads cgroup v2.

```yaml
# Before
volumes:
  - {name: cgroup, hostPath: {path: /sys/fs/cgroup/memory}}
# After, with an agent that reads cgroup v2
volumes:
  - {name: cgroup, hostPath: {path: /sys/fs/cgroup}}
```

If your kubelets have `failCgroupV1: false`, pass `--feature CgroupV1=true`. That name belongs to
Foghorn, and is not a Kubernetes feature gate. `audit --probe-nodes` finds the setting by itself. It
then assumes that cgroup v1 stays for a Pod whose node has the setting, and for a workload if every node has it. If only some
nodes have it, the finding is likely.

### What is matched

The rule matches a `hostPath` at or under such a directory in a pod or a PersistentVolume, and a
`subPath` that leads into such a directory. It ignores `/sys/fs/cgroup` itself, cgroup v2 files such
as `memory.max`, and a container's `mountPath`.

A finding is only likely if the pod also mounts all of `/sys/fs/cgroup`, because the program may
then handle both versions. It is also only likely for a `hostPath` outside a pod template, and in a
manifest that is text inside another object.

Some platforms move their nodes to cgroup v2 earlier, as EKS and GKE do with 1.33. The finding then
starts at that release. If every node already runs v2, it is reported for every target.
"#,
    sources: &[crate::GUIDE, crate::KEP],
    timeline: Some(timeline),
    interests,
    check,
};

pub const READS: &[(&str, SubjectKind, &str)] = &[
    (RULE.id, SubjectKind::Pod, "/spec/nodeName"),
    (RULE.id, SubjectKind::Pod, "/spec/volumes/*/name"),
    (RULE.id, SubjectKind::Pod, "/spec/volumes/*/hostPath"),
    (RULE.id, SubjectKind::Pod, "/spec/initContainers/*/volumeMounts"),
    (RULE.id, SubjectKind::Pod, "/spec/containers/*/volumeMounts"),
    (RULE.id, SubjectKind::Pod, "/spec/ephemeralContainers/*/volumeMounts"),
];

fn timeline() -> Timeline {
    crate::cgroup_v1("nodes run cgroup v2, which has no such path").feature(crate::FEATURE)
}

fn interests() -> Vec<Interest> {
    // If the volume is `/sys` or `/`, the word "cgroup" appears only in a `subPath`.
    let paths = ["/spec/volumes/*/hostPath/path", "/spec/*/*/volumeMounts/*/subPath"];
    let in_pods = paths.map(|path| Interest::pod().at(path).contains(["cgroup"]));
    let elsewhere =
        Interest::object().at("/**").outside_parts().contains(["/cgroup/"]).bare_or_embedded();
    in_pods.into_iter().chain(elsewhere).map(|interest| interest.during(timeline())).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    let (paths, doubtful) = if subject.is_pod() {
        let paths = of_pod(subject);
        let mounts_root = paths.iter().any(|(_, path)| is_root(path));
        (paths, mounts_root)
    } else {
        (outside_pods(subject), !subject.is("", "PersistentVolume"))
    };
    let overridden = LazyCell::new(|| Override::of(subject));
    for (node, path) in paths.iter().filter(|(_, path)| is_v1_path(path)) {
        let message = format!("the cgroup v1 path {path:.100} is mounted from the host");
        let remedy = "Mount /sys/fs/cgroup, and use a version of the program that reads both cgroup v1 and v2.";
        let finding = report.flag(*node, message, remedy);
        finding.likely_if(doubtful || *overridden == Override::OnSome);
        if *overridden == Override::OnAll {
            finding.timeline(timeline().gate_on(crate::GATE));
        }
    }
}

/// Returns the node's paths that a pod mounts, each with the `path` or `subPath` value that selects
/// it.
fn of_pod<'a>(pod: &'a Subject) -> Vec<(Node<'a>, String)> {
    let mut mounts = BTreeMap::<_, Vec<_>>::new();
    for mount in pod.containers().flat_map(|container| container.items("volumeMounts")) {
        let sub_path = mount.get("subPath").filter(|path| path.as_str() != Some(""));
        mounts.entry(mount.text("name")).or_default().push(sub_path);
    }
    let mut paths = Vec::new();
    for volume in pod.root().items("spec/volumes") {
        let Some(node) = volume.at("hostPath/path") else { continue };
        let Some(path) = node.as_str() else { continue };
        let sub_paths = mounts.remove(&volume.text("name")).unwrap_or_default();
        if is_v1_path(path) || sub_paths.is_empty() || sub_paths.contains(&None) {
            paths.push((node, path.to_owned()));
        }
        if let Some(path) = toward_root(path) {
            let joined = |sub: Node<'a>| Some((sub, format!("{path}/{}", sub.as_str()?)));
            let relevant = |(_, path): &(_, String)| is_root(path) || is_v1_path(path);
            paths.extend(sub_paths.into_iter().flatten().filter_map(joined).filter(relevant));
        }
    }
    paths
}

/// Finds host paths outside pod templates: `hostPath: {path: …}` as in a volume, and `hostPath: …`
/// as in kind's and kubeadm's mounts.
fn outside_pods<'a>(subject: &'a Subject) -> Vec<(Node<'a>, String)> {
    scripts::settings(subject)
        .filter(|node| node.key() == Some("hostPath"))
        .map(|node| node.get("path").unwrap_or(node))
        .filter_map(|node| Some((node, node.as_str()?.to_owned())))
        .collect()
}
