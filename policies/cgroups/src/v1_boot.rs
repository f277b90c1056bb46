//! Settings that boot a node on cgroup v1.

mod lines;

use foghorn_flags::source_line::SourceLine;
use foghorn_flags::{installers, scripts, shapes};
use foghorn_installers::cgroup_v1::{on_bottlerocket, on_gke};
use foghorn_installers::{SettingKind, fields};
use foghorn_sdk::{Finding, Interest, Node, Report, Rule, Subject, Timeline};

use crate::script;

pub const RULE: Rule = Rule {
    id: "v1-boot",
    summary: "A kernel argument or node setting selects cgroup v1",
    manual: r#"
Since 1.35 the kubelet does not start on a cgroup v1 host, unless it has `failCgroupV1: false`.

### What to do

Remove the setting, or change it to select cgroup v2.

```yaml
# Before
kernelArguments: [systemd.unified_cgroup_hierarchy=0]
# After
kernelArguments: [systemd.unified_cgroup_hierarchy=1]
```

If your kubelets have `failCgroupV1: false`, pass `--feature CgroupV1=true`. That name belongs to
Foghorn, and is not a Kubernetes feature gate.

### What is matched

The rule finds these settings:

- `systemd.unified_cgroup_hierarchy=0` (or `false`, `no`, `off`) and
  `SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1`. These are certain in `kernelArguments`, `extraKernelArgs`,
  `additionalKernelArgs`, Ignition's `shouldExist` and Butane's `kernel_arguments`. They are likely in
  scripts, cloud-init, GRUB's settings, and a kernel command line in any other text file, such as
  `cmdline.txt` or a kickstart file.
- The same in Bottlerocket's `settings.boot`. This is only a deprecation, since Bottlerocket sets
  `failCgroupV1: false` itself.
- `talos.unified_cgroup_hierarchy=0`. This is only likely, because recent versions of Talos ignore it.
- `cgroupMode: v1` in OpenShift's `config.openshift.io` Node, which OpenShift refuses from 4.19
  (Kubernetes 1.32).
- GKE's `CGROUP_MODE_V1`, in a node system config file, Config Connector, Terraform and its GKE module.
  GKE removes cgroup v1 in 1.35, and has no override.
- A setting such as `cgroupVersion: v1` in any other tool, if it is for nodes or the file is about
  Kubernetes. This is only likely.

Foghorn cannot interpret files in languages such as Go, Nix or PowerShell. If a line in such a file
selects cgroup v1 or sets `failCgroupV1: false`, it is listed as not judged (`cgroup-v1-in-code`).

The rule ignores an argument that a later argument overrides, that is only printed or searched for,
or that a command such as `sed`, `grep -v` or `grubby --remove-args` removes. It also skips
comments, annotations and `status`. `cgroup_enable=memory` and `cgroupDriver: cgroupfs` do not
select a version.
"#,
    sources: &[
        crate::KEP,
        "https://github.com/openshift/api/blob/master/config/v1/types_node.go",
        "https://docs.cloud.google.com/kubernetes-engine/docs/how-to/migrate-cgroupv2",
        "https://github.com/bottlerocket-os/bottlerocket-core-kit/blob/01487c213252f2531e70087f42f26bbb69381be2/packages/kubernetes-1.37/kubelet-config",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

const HIERARCHY: &str = "systemd.unified_cgroup_hierarchy";
const TALOS_HIERARCHY: &str = "talos.unified_cgroup_hierarchy";
const LEGACY_FORCE: &str = "SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE";
const GKE_V1: &str = "CGROUP_MODE_V1";

const MODE_KEY_STARTS: [&str; 5] =
    ["cgroupMode", "cgroup_mode", "cgroup_version", "cgroups_version", "node_cgroup"];

fn timeline() -> Timeline {
    crate::cgroup_v1("the kubelet does not start")
}

fn on_openshift() -> Timeline {
    let refused = "OpenShift refuses it from 4.19, which is Kubernetes {release}";
    Timeline::new().removed("1.32").effect_only(refused)
}

/// The timeline for kernel arguments on OpenShift and Talos, which drop cgroup v1 before upstream
/// does.
fn until_platform_ends_it() -> Timeline {
    timeline().feature(crate::FEATURE)
}

fn interests() -> Vec<Interest> {
    let modes = fields(SettingKind::CgroupMode).flat_map(|field| {
        let v1 = field.spell("v1");
        let timeline = if v1 == GKE_V1 { on_gke() } else { timeline() };
        installers::interest(field).outside_parts().one_of([v1]).during(timeline).bare_or_embedded()
    });
    let keys = [
        Interest::object().at(format!("/**/{HIERARCHY}")),
        Interest::object().at("/**/cgroupMode").one_of(["v1", "V1"]),
        Interest::object().at("/**/cgroupVersion"),
        Interest::object().kinds(shapes::FREE_FORM).at("/**").has_key(MODE_KEY_STARTS),
    ];
    let openshift = Interest::object().kinds(["config.openshift.io/Node"]).at("/spec/cgroupMode");
    script::interests(&[HIERARCHY, TALOS_HIERARCHY, LEGACY_FORCE])
        .chain(keys.into_iter().flat_map(|key| key.outside_parts().bare_or_embedded()))
        .chain([lines::interest()])
        .map(|interest| interest.during(until_platform_ends_it()))
        .chain(modes)
        .chain(openshift.one_of(["v1"]).during(on_openshift()).bare_or_embedded())
        .collect()
}

fn check(subject: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(subject) {
        return lines::check(line, report);
    }
    for script in subject.is_pod().then(|| script::all(subject)).into_iter().flatten() {
        check_arguments(subject, script.texts, || true, report);
    }
    for mode in installers::values(subject, SettingKind::CgroupMode) {
        check_mode(subject, mode, report);
    }
    for node in scripts::settings(subject) {
        if node.key() == Some(HIERARCHY) {
            check_parameter(node, report);
        } else if (node.key().is_some() || node.is_list()) && !is_removal(node) {
            let certain = || installers::is_certainly(SettingKind::KernelArguments, subject, node);
            let texts = node.items("").chain([node]);
            check_arguments(subject, texts, || node.key().is_none() || !certain(), report);
        }
    }
}

fn check_mode(subject: &Subject, mode: installers::Value, report: &mut Report) {
    let Some(written) = mode.node.scalar() else { return };
    let v2 = match mode.field {
        Some(field) if mode.is_mode("v1") => field.spell("v2"),
        None if ["1", "v1", "cgroupv1"].contains(&&*written.to_ascii_lowercase()) => {
            written.replace('1', "2")
        }
        _ => return,
    };
    let finding =
        report.flag(mode.node, format!("cgroupMode is {written}"), format!("Set it to {v2}."));
    if subject.is("config.openshift.io", "Node") {
        finding.timeline(on_openshift());
    } else if written == GKE_V1 {
        finding.timeline(on_gke());
    }
    crate::moves_nodes(finding).likely_if(!mode.certain);
}

/// Reads Bottlerocket's `"systemd.unified_cgroup_hierarchy" = ["0"]`.
fn check_parameter(parameter: Node, report: &mut Report) {
    let value = parameter.descendants().filter_map(Node::scalar).last();
    if value.and_then(|value| boolean(&value)) == Some(false) {
        let finding = flag_argument(report, parameter, HIERARCHY).likely();
        if parameter.pointer().contains("/settings/boot/") {
            finding.timeline(on_bottlerocket());
        }
    }
}

fn flag_argument<'r>(report: &'r mut Report, value: Node, argument: &str) -> &'r mut Finding {
    let message = format!("the kernel argument {argument} selects cgroup v1");
    let remedy = format!("Remove it, or boot with {HIERARCHY}=1 where the system defaults to v1.");
    crate::moves_nodes(report.flag(value, message, remedy))
}

fn is_key_of(kind: SettingKind, key: &str) -> bool {
    fields(kind).any(|field| field.has_key(key))
}

/// Whether a field does not add kernel arguments: it lists arguments to remove, or is the name of
/// an Ansible task.
fn is_removal(node: Node) -> bool {
    let beside = |key| node.parent().and_then(|change| change.text(key));
    match node.key() {
        Some("value") => beside("operation") == Some("delete"),
        Some("line") => beside("state") == Some("absent"),
        Some("name") => true,
        Some(key) => is_key_of(SettingKind::RemovedKernelArguments, key),
        None => false,
    }
}

/// Reports a kernel command line or a script if the last relevant argument selects cgroup v1.
/// `doubtful` returns whether the finding is only likely.
fn check_arguments<'a>(
    subject: &Subject,
    texts: impl IntoIterator<Item = Node<'a>>,
    doubtful: impl Fn() -> bool,
    report: &mut Report,
) {
    let (mut hierarchy, mut forced) = (None, None);
    for text in texts {
        for line in scripts::applied_parts(text, &[HIERARCHY, TALOS_HIERARCHY, LEGACY_FORCE]) {
            for name in [HIERARCHY, TALOS_HIERARCHY] {
                hierarchy =
                    last_value(line, name).map(|unified| (text, name, !unified)).or(hierarchy);
            }
            forced = last_value(line, LEGACY_FORCE).map(|on| (text, LEGACY_FORCE, on)).or(forced);
        }
    }
    let Some((text, name, true)) = hierarchy.or(forced) else { return };
    let finding = flag_argument(report, text, name).excerpt(name);
    finding.likely_if(doubtful() || name == TALOS_HIERARCHY);
    if is_for_bottlerocket(text) {
        finding.timeline(on_bottlerocket());
    } else if name == TALOS_HIERARCHY || is_for_openshift(subject) {
        finding.timeline(until_platform_ends_it());
    }
}

/// Whether a text is Bottlerocket's user data, or a command that changes its settings.
fn is_for_bottlerocket(text: Node) -> bool {
    script::code_lines(text)
        .any(|line| line.contains("settings.boot") || line.contains("apiclient "))
}

/// Whether the subject configures OpenShift's nodes. A rendered MachineConfig may be a stale copy.
fn is_for_openshift(subject: &Subject) -> bool {
    let is_machine_config = subject.is("machineconfiguration.openshift.io", "MachineConfig");
    (is_machine_config && !subject.identity().name.starts_with("rendered-"))
        || subject.root().text("variant") == Some("openshift")
}

/// Returns the last boolean that a line assigns to an argument, written as `name=0` or as TOML's
/// `"name" = ["0"]`.
fn last_value(line: &str, name: &str) -> Option<bool> {
    line.rmatch_indices(name).find_map(|(start, _)| {
        let (before, after) = (&line[..start], &line[start + name.len()..]);
        // Skip occurrences that do not set the argument. In Talos, a leading `-` removes it. `*`
        // starts a shell `case` pattern, and `s/` starts a sed pattern.
        if ["-", "*", "*\"", "s/", "s/ ", "s|"].iter().any(|mark| before.ends_with(mark)) {
            return None;
        }
        let value = after.trim_start_matches(['"', '\'', ' ']).strip_prefix('=')?;
        let value = value.trim_start_matches(['"', '\'', ' ', '[']);
        // rpm-ostree's `--replace=KEY=OLD=NEW` ends with the value that it sets.
        let values = value.split(|c: char| !c.is_ascii_alphanumeric() && c != '=').next()?;
        boolean(values.rsplit('=').next()?)
    })
}

/// Parses a boolean in the way that systemd does.
fn boolean(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "0" | "false" | "no" | "off" => Some(false),
        "1" | "true" | "yes" | "on" => Some(true),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Tree, json};

    use super::*;

    fn read(line: &str) -> Option<bool> {
        let json = json!(line.replace("ARG", HIERARCHY)).to_string();
        let tree = Tree::parse(&json).unwrap();
        let parts = scripts::applied_parts(tree.root(), &[HIERARCHY]);
        parts.into_iter().rev().find_map(|part| last_value(part, HIERARCHY))
    }

    #[test]
    fn reads_the_value_that_takes_effect() {
        assert_eq!(read(r#"GRUB_CMDLINE_LINUX="quiet ARG=False""#), Some(false));
        assert_eq!(read(r#""ARG" = ["0"]"#), Some(false));
        assert_eq!(read("grubby --remove-args=ARG=1 --args=ARG=0"), Some(false));
        assert_eq!(read("echo 'GRUB_CMDLINE_LINUX=ARG=0' >> grub"), Some(false));
        assert_eq!(read("ARG=0 ARG=1"), Some(true));
        assert_eq!(read("sed -i 's/ARG=1/ARG=0/' grub"), Some(false));
        assert_eq!(read("rpm-ostree kargs --replace=ARG=0=1"), Some(true));
    }

    #[test]
    fn finds_an_argument_that_is_added_beside_a_search_or_a_removal() {
        for line in [
            "grep -q ARG=0 /proc/cmdline||grubby --args=ARG=0",
            "[ -f /etc/default/grub ] && grubby --args ARG=0",
            "grubby --remove-args=quiet; echo ARG=0 >> cmdline",
            "echo ARG=0 |\n sudo tee -a cmdline",
            "{ echo quiet; echo ARG=0; } > cmdline",
            "(echo ARG=0) > cmdline",
            "sh -c 'echo ARG=0' > cmdline",
            "ARGS=$(echo ARG=0)",
            "sed -i '/ARG=0/!s/$/ ARG=0/' grub",
            "sed -i -e '/ARG=1/d' -e '$a ARG=0' grub",
            "sed -i '/^GRUB/c\\GRUB_CMDLINE_LINUX=ARG=0' grub",
            r#"sed -i "s/LINUX=\"/LINUX=\"ARG=0 /" grub"#,
            "sed -i 's#quiet#& ARG=0#g' grub",
            "X=${X/quiet/ARG=0}",
            "<cmdline>ARG=0</cmdline>",
            "it's é ARG=0",
        ] {
            assert_eq!(read(line), Some(false), "{line}");
        }
    }

    #[test]
    fn ignores_what_sets_nothing() {
        for line in [
            "ARG",
            "ARG=$MODE",
            "ARG=é",
            "-ARG=0",
            "grubby --args=quiet --remove-args=ARG=0",
            "echo 'do not boot with ARG=0' >&2",
            "grep -q ARG=0 /proc/cmdline",
            "sed 's/ARG=0//'",
            "sed -i -e '/ARG=0/d' grub",
            "sudo /bin/sed -i \\\n  -e '\\|ARG=0|d' grub",
            "sed -i 's#quiet ARG=0#quiet#g; s/ *ARG=0//' grub",
            "sed -i --expression='/^GRUB/{s,\\(.*\\)ARG=0,\\1,}' grub",
            "sed -i 's/^ARG=0/#ARG=0/' grub",
            r#"ssh node "sed -i \"/ARG=0/d\" grub""#,
            "- [sed, -i, '/ARG=0/d', grub]",
            "ExecStart=/bin/sed -i /ARG=0/d grub",
            "perl -pi -e 's/ ?ARG=0//' grub",
            "awk '!/ARG=0/' grub > new",
            r#"awk '{gsub(/ARG=0/, "")}1' grub > new"#,
            "grep -v ARG=0 grub > new",
            "n=$(grep -c ARG=0 grub)",
            "n=`grep -c ARG=0 grub`",
            "X=${X//ARG=0/}",
            "grubby --remove-args \\\n 'quiet ARG=0'",
            "rpm-ostree kargs --delete-if-present=ARG=0",
            "true && echo ARG=0 2>/dev/null",
            "[[ -f x && $line =~ ARG=0 ]]",
            "*ARG=0*) exit 1;;",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
