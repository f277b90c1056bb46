//! Reports scripts that use cgroup v1 files and have no branch for cgroup v2.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline};

use crate::hierarchy::{V1_FILES, file_name, is_v2_word, replacement, v1_directory};
use crate::script::{self, Script};

pub const RULE: Rule = Rule {
    id: "v1-file",
    summary: "A command or script uses a file that only cgroup v1 has",
    manual: r#"
Since 1.35 the kubelet starts only on cgroup v2 by default. There, files such as
`memory.limit_in_bytes` and `cpu.cfs_quota_us` and directories such as `/sys/fs/cgroup/memory` do
not exist, and a script that sizes a heap or a thread pool from them fails or falls back silently.

### What to do

Read the limit through the downward API, or use the cgroup v2 file that the finding names.

```yaml
# Before
command: [sh, -c, "exec app --memory $(cat /sys/fs/cgroup/memory/memory.limit_in_bytes)"]
# After: the downward API works on both versions
command: [app, --memory, $(LIMIT)]
env:
  - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
```

### What is matched

The rule reads a container's command, arguments and `env` values together, and each exec probe and
hook separately. It also reads text that mentions cgroups in a ConfigMap, and in the script fields
of custom resources, such as `script`, `source`, `content`, `userData` and `preKubeadmCommands`.
`mount -t cgroup` counts too. Each script is reported once. The finding is only likely, because the
line may never run.

If a script also names a cgroup v2 file or file system, the rule assumes that it handles both
versions. The rule ignores comments, annotations, prose files and metric names.

Some platforms move their nodes to cgroup v2 earlier, as EKS and GKE do with 1.33. The finding then
starts at that release. If every node already runs v2, it is reported for every target.
"#,
    sources: &[
        crate::GUIDE,
        crate::KEP,
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/2254-cgroup-v2",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const MOUNT: &str = "mount -t cgroup ";

fn timeline() -> Timeline {
    crate::cgroup_v1("nodes run cgroup v2, which does not have it").feature(crate::FEATURE)
}

fn interests() -> Vec<Interest> {
    let files = V1_FILES.iter().map(|(name, _)| *name);
    let words: Vec<_> = files.chain([MOUNT]).collect();
    let anywhere = script::interests(&words);
    // In a pod, look only inside containers. Volumes name these paths too, but `v1-host-path`
    // reports those.
    let containers = ["initContainers", "containers", "ephemeralContainers"]
        .map(|list| Interest::pod().at(format!("/spec/{list}/*/**")));
    let places = Interest::object()
        .at("/**")
        .outside_parts()
        .bare_or_embedded()
        .into_iter()
        .chain(containers);
    let directories = places.map(|place| place.contains(["/sys/fs/cgroup/"]));
    anywhere.chain(directories).map(|interest| interest.during(timeline())).collect()
}

fn check(subject: &Subject, report: &mut Report) {
    for script in script::all(subject) {
        if let Some((text, found, instead)) = first_use(&script)
            && !script.words().any(|(_, word)| is_v2_word(word))
        {
            let message = format!("{} uses {found:.80} of cgroup v1", script.name);
            let remedy = format!(
                "Use {instead} on cgroup v2, which a program can detect by the file \
                 /sys/fs/cgroup/cgroup.controllers. Keep the old code until every node runs cgroup v2."
            );
            report.flag(text, message, remedy).excerpt(format!("{found:.80}")).likely();
        }
    }
}

/// Finds the clearest use of cgroup v1 in a script. Returns the string that contains it, the file,
/// directory or command that is used, and its replacement.
fn first_use<'a>(script: &Script<'a>) -> Option<(Node<'a>, String, &'static str)> {
    let file = |(text, word)| {
        let name = file_name(word);
        replacement(name).map(|instead| (text, name.to_owned(), instead))
    };
    let directory = |(text, word)| {
        let path = format!("/sys/fs/cgroup/{}", v1_directory(word)?);
        Some((text, path, "the files directly under /sys/fs/cgroup"))
    };
    let mount = |(text, line): (_, &str)| {
        line.contains(MOUNT).then(|| (text, MOUNT.trim_end().to_owned(), "mount -t cgroup2"))
    };
    (script.words().find_map(file))
        .or_else(|| script.words().find_map(directory))
        .or_else(|| script.lines().find_map(mount))
}
