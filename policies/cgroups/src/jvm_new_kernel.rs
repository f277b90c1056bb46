//! Reports JVMs that ignore their container's limits on kernels without the cgroup v1 controllers.
//! This rule reads the Java version from the pod spec.

use foghorn_sdk::{NEWEST, Node, Release, Report, Rule, Stage, Subject, Timeline};

use crate::kernels::{self, Exposure, Kernel, MAY_LACK};
use crate::runtime::process::Process;
use crate::runtime::{Fault, Found, pod};

pub const RULE: Rule = Rule {
    id: "jvm-new-kernel",
    summary: "A Java version ignores its container's limits on Linux 6.12 and later",
    manual: r#"
HotSpot used to look for its controllers in `/proc/cgroups`, even on cgroup v2. From Linux 6.12, a kernel
that is built without `CONFIG_MEMCG_V1` or `CONFIG_CPUSETS_V1` does not list them there. The JVM then
ignores all of the container's limits, and sizes its heap for the whole node. Java 8u512, 11.0.32,
17.0.20, 21.0.10 and 25 have the fix.

### What to do

Upgrade to a Java version with the fix, or set `-Xmx` and `-XX:ActiveProcessorCount`.

```yaml
# Before
image: amazoncorretto:21.0.9
# After
image: amazoncorretto:21.0.10
```

### What is matched

The rule finds Java versions in the same places as `cgroups/old-runtime-image`. A Node does not show
how its kernel was built, so the level depends on the operating system. The rule looks at up to 500
of the Nodes that the pod's `nodeSelector` allows.

| Nodes with a kernel from 6.12 | Finding |
|---|---|
| Ubuntu from kernel 6.14, Talos 1.10.0 to 1.10.7 and 1.11.0, Bottlerocket 1.39, Fedora, Alpine | A warning |
| Other versions of Talos and Bottlerocket, and stable Flatcar | None |
| Any other system, such as Amazon Linux 2023 | A note |

On EKS there is also a note for the upgrade to 1.33, which brings kernel 6.12 to Amazon Linux 2023.

The rule ignores a container that has no memory limit, or that sizes its heap with `-Xmx` or
`-XX:MaxRAM`. It also ignores OpenJ9, and floating tags such as `21` whose newest build has the fix.
"#,
    sources: SOURCES,
    timeline: None,
    interests: || pod::interests(Fault::WithoutMemory),
    check,
};

pub const SOURCES: &[&str] = &[
    "https://github.com/openjdk/jdk/pull/23811",
    "https://github.com/corretto/corretto-21/issues/143",
];

fn check(subject: &Subject, report: &mut Report) {
    for container in pod::linux_containers(subject) {
        for (found, value) in pod::runtimes(container) {
            if is_affected(container, &found, &Process::of(container, None)) {
                flag(subject, report, value, &found, &pod::describe(&found, value));
            }
        }
    }
}

/// Whether the container's JVM would size its heap wrongly on such a kernel. Other rules report a
/// Java that cannot read cgroup v2 at all.
pub fn is_affected(container: Node<'_>, found: &Found, process: &Process) -> bool {
    let pod_spec = container.parent().and_then(Node::parent);
    let mut holders = pod_spec.into_iter().chain([container]);
    found.missing_fix(Fault::WithoutMemory).is_some()
        && found.missing_fix(Fault::CgroupV2).is_none()
        && holders.any(|holder| holder.at("/resources/limits/memory").is_some())
        && !process.sizes_heap(found.runtime)
}

/// Reports an affected JVM, if the pod's nodes have such a kernel or may get one.
pub fn flag(pod: &Subject, report: &mut Report, value: Node<'_>, found: &Found, evidence: &str) {
    let Some(fixed) = found.missing_fix(Fault::WithoutMemory) else { return };
    let Some(timeline) = timeline(found, &Kernel::all_for(pod)) else { return };
    let message =
        format!("{evidence}, which needs the kernel's cgroup v1 controllers to see its limits");
    let remedy = format!("Use Java {fixed} or later, or set -Xmx and -XX:ActiveProcessorCount.");
    report
        .flag(value, message, remedy)
        .likely()
        .timeline(timeline)
        .action(found.upgrade_action(fixed));
}

fn timeline(found: &Found, kernels: &[Kernel]) -> Option<Timeline> {
    let breaks = |kernel: &Kernel| matches!(kernel.exposure(), Exposure::Exposed(fault) if found.missing_fix(fault).is_some());
    let describe =
        |kernel: &Kernel| format!("nodes run {:.60} with kernel {}", kernel.system, kernel.version);
    if let Some(kernel) = kernels.iter().find(|kernel| breaks(kernel)) {
        let effect = format!(
            "{}, which lacks them, so it sizes its heap for the whole node",
            describe(kernel)
        );
        let broken = Timeline::new().removed("always").effect_only(effect);
        // If some nodes are safe, the pod may be working today and break when a drain moves it.
        // Marking the removal as planned keeps the finding from counting as preexisting.
        return Some(if kernels.iter().all(breaks) { broken } else { broken.planned() });
    }
    if let Some(kernel) = kernels.iter().find(|kernel| kernel.exposure() == Exposure::Unknown) {
        // Every upgrade brings a new build of the kernel, so show the note for every release.
        let effect = format!("{}, {MAY_LACK}", describe(kernel));
        let note = |timeline: Timeline, minor| {
            timeline.then(Release { major: 1, minor }, Stage::Changed).saying_only(&effect)
        };
        return Some((FIRST_MINOR..=NEWEST.minor).fold(Timeline::new(), note));
    }
    let may_change = kernels.is_empty() || kernels.iter().any(Kernel::follows_platform);
    may_change.then(|| Timeline::new().available("always").feature(kernels::FEATURE))
}

/// Kubernetes 1.29 was the oldest supported release when Linux 6.12 came out.
const FIRST_MINOR: u16 = 29;
