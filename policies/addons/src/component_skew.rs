//! Applies the version skew policy to Kubernetes programs that are installed as add-ons.

use foghorn_sdk::skew::{self, Skew};
use foghorn_sdk::{Node, Release, Report, Rule, Stage, Subject, Timeline};

use crate::data::Range;
use crate::image::Image;
use crate::registry::CLUSTER_AUTOSCALER;
use crate::version::{Bound, Version};
use crate::{chart, image, provider, release};

pub const RULE: Rule = Rule {
    id: "component-skew",
    summary: "A Kubernetes component that runs as an add-on is too far from the control plane",
    manual: r"
Some programs have version numbers that follow Kubernetes, but a control plane upgrade does not
update them. Each is unsupported if it is too far from the control plane, which is a warning. In
this table, N is the control plane's release.

| Program | May be | Recognised by |
|---|---|---|
| A second scheduler | N-1 or N | `kube-scheduler`, and `scheduler-plugins/kube-scheduler`, whose 0.N is built on 1.N |
| A cloud controller manager | N-1 or N | The images of AWS, Azure, Google Cloud, OpenStack and vSphere |
| Cluster Autoscaler | N | The image and the chart `cluster-autoscaler`. The chart's `image.tag` counts if its declaration shows one, and otherwise the chart's default |
| kubectl | N-1 to N+1 | `kubectl` of `registry.k8s.io`, Bitnami and Rancher, and `alpine/k8s` |
| kube-proxy | N-3 to N; before 1.25, N-2 to N | Its declaration as an EKS add-on. For its image, see `nodes/kube-proxy-skew` |

### What to do

Upgrade the program along with the cluster. The finding says which version to use at each step.

```yaml
# Before, with the control plane going from 1.34 to 1.35
image: registry.k8s.io/kube-scheduler:v1.33.5
# After
image: registry.k8s.io/kube-scheduler:v1.34.3
```

### What is matched

The rule recognises each program as the table's last column says. It ignores a Pod whose name starts
with `kube-scheduler`, because that is the control plane's own scheduler.
",
    sources: &[
        skew::POLICY,
        "https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/README.md",
        "https://github.com/kubernetes/enhancements/blob/master/keps/sig-cloud-provider/1771-versioning-policy-for-external-cloud-providers/README.md",
        "https://github.com/kubernetes/cloud-provider-gcp/blob/master/deploy/packages/default/manifest.yaml",
        "https://github.com/kubernetes-sigs/scheduler-plugins/blob/master/README.md",
        "https://github.com/alpine-docker/k8s/blob/master/README.md",
    ],
    timeline: None,
    interests: || {
        let names = PROGRAMS.iter().flat_map(|program| program.images).copied();
        let charts = chart::interests(&CLUSTER_AUTOSCALER);
        [vec![image::interest(names)], charts, provider::interests(&[KUBE_PROXY])].concat()
    },
    check,
};

const KUBE_PROXY: &str = "kube-proxy";
const SCHEDULER: &str = "kube-scheduler";
const AUTOSCALER: &str = "Cluster Autoscaler";
const CLOUD: &str = "cloud controller manager";

struct Program {
    title: &'static str,
    images: &'static [&'static str],
    /// Returns the minor number of the Kubernetes release that a version of the program is built
    /// on.
    minor: fn(Version) -> Option<u16>,
    role: Role,
}

/// The part of the skew policy that applies to a program.
#[derive(Clone, Copy)]
enum Role {
    Controller,
    Autoscaler,
    Kubectl,
    Proxy,
}

/// The advice on keeping a program within the versions that the skew policy allows.
struct Advice {
    /// The version to move to, worded as the end of the upgrade task's title.
    destination: &'static str,
    remedy: &'static str,
    /// The number of upgrade steps after which the program must be updated again.
    lasts: u16,
}

impl Role {
    /// The control planes that a program built on this release may be used with.
    fn skew(self, built_on: Release) -> Skew {
        match self {
            Self::Controller => Skew::controller(built_on),
            Self::Autoscaler => Skew::exact(built_on),
            Self::Kubectl => Skew::kubectl(built_on),
            Self::Proxy => Skew::node(built_on),
        }
    }

    /// Returns the advice for this kind of program. `current` is the release that the control plane
    /// runs when the program has to be updated.
    fn advice(self, current: Release) -> Advice {
        match self {
            Self::Controller => Advice {
                destination: "its version for Kubernetes {current}",
                remedy: "Before each minor upgrade, update it to match the release that the \
                         control plane runs then. It must not be newer than the control plane.",
                lasts: 1,
            },
            Self::Autoscaler => Advice {
                destination: "{target}, together with the cluster",
                remedy: "At each step, move it to the control plane's new minor release.",
                lasts: 1,
            },
            Self::Kubectl => Advice {
                destination: "{target}",
                remedy: "Move it to the target's minor release before the upgrade. That version also \
                         works with the releases before and after the target.",
                lasts: 2,
            },
            Self::Proxy => Advice {
                destination: "{current}",
                remedy: "Bring it up to the control plane's release before the next step. It must \
                         not be newer than the control plane.",
                lasts: skew::node_lag(current),
            },
        }
    }
}

/// The programs that this rule knows. The first program that matches an image applies.
const PROGRAMS: &[Program] = &[
    Program {
        title: "scheduler-plugins",
        images: &["scheduler-plugins/kube-scheduler"],
        minor: |version| {
            Version { major: version.major.checked_add(1)?, ..version }.kubernetes_minor()
        },
        role: Role::Controller,
    },
    Program {
        title: SCHEDULER,
        images: &[SCHEDULER],
        minor: Version::kubernetes_minor,
        role: Role::Controller,
    },
    Program {
        title: CLOUD,
        images: &["cloud-provider-gcp/cloud-controller-manager"],
        minor: |version| Version::of_minor(1, version.major).kubernetes_minor(),
        role: Role::Controller,
    },
    Program {
        title: CLOUD,
        images: &[
            "provider-aws/cloud-controller-manager",
            "azure-cloud-controller-manager",
            "azure-cloud-node-manager",
            "openstack-cloud-controller-manager",
            "cloud-pv-vsphere/cloud-provider-vsphere",
            "cloud-provider-vsphere/cpi/release/manager",
            "mirrored-cloud-provider-vsphere",
            "hardened-cloud-provider-vsphere",
        ],
        minor: Version::kubernetes_minor,
        role: Role::Controller,
    },
    Program {
        title: AUTOSCALER,
        images: &["cluster-autoscaler", "kubernetes-cluster-autoscaler"],
        minor: Version::kubernetes_minor,
        role: Role::Autoscaler,
    },
    Program {
        title: "kubectl",
        images: &[
            "registry.k8s.io/kubectl",
            "bitnami/kubectl",
            "bitnamilegacy/kubectl",
            "rancher/kubectl",
            "alpine/k8s",
        ],
        minor: Version::kubernetes_minor,
        role: Role::Kubectl,
    },
];

fn program_in(image: &Image) -> Option<&'static Program> {
    let is_named = |name: &&str| image.is(name) || image.is_flat(name);
    PROGRAMS.iter().find(|program| program.images.iter().any(is_named))
}

/// Whether this rule knows the image.
pub fn knows(image: &Image) -> bool {
    program_in(image).is_some()
}

/// Returns the timeline of a program. If only a lower or upper bound of its version is known, the
/// supported range is open on the other side.
fn timeline(skew: Skew, bound: Bound) -> Timeline {
    let min = (bound != Bound::OrEarlier).then_some(skew.oldest.minor);
    let max = (bound != Bound::OrLater).then_some(skew.newest.minor);
    let words = format!("supported with a control plane of {}", Range { min, max });
    let timeline = match min {
        Some(_) => Timeline::always(&words).then(skew.oldest, Stage::Available),
        None => Timeline::new(),
    };
    match max {
        Some(_) => timeline.then(skew.first_beyond(), Stage::Deprecated).saying_only(words),
        None => timeline,
    }
}

fn check(subject: &Subject, report: &mut Report) {
    let mut flag = |field: Node, title: &str, version: Version, role: Role, minor: u16| {
        let message = format!("{title} {version} is too far from the control plane's version");
        let skew = role.skew(release(minor));
        let Advice { destination, remedy, lasts } = role.advice(skew.newest);
        let program = if matches!(role, Role::Autoscaler) { AUTOSCALER } else { title };
        report
            .flag(field, message, remedy)
            .timeline(timeline(skew, version.bound))
            .action(format!("Move {program} in {{subject}} to {destination}"))
            .repeats_every(lasts);
    };
    let owner = subject.owner();
    let is_control_plane = owner.kind == "Pod" && owner.name.starts_with(SCHEDULER);
    let mut seen = Vec::new();
    for image in image::of_pod(subject) {
        if let Some(program) = program_in(&image)
            && let Some(version) = Version::parse(image.tag)
            && let Some(minor) = (program.minor)(version)
            && !(is_control_plane && program.title == SCHEDULER)
            && !seen.contains(&(program.title, version))
        {
            seen.push((program.title, version));
            flag(image.field, program.title, version, program.role, minor);
        }
    }
    for declaration in chart::declarations(subject) {
        let Some(chart) = declaration.installation(&CLUSTER_AUTOSCALER) else { continue };
        let (title, version) = match declaration.values().tag() {
            Some(tag) => (AUTOSCALER, Version::parse(tag)),
            None => ("the chart's default image of Cluster Autoscaler", chart.version),
        };
        if let Some(version) = version
            && let Some(minor) = version.kubernetes_minor()
        {
            flag(chart.field, title, version, Role::Autoscaler, minor);
        }
    }
    for field in provider::declarations(&[KUBE_PROXY], subject) {
        if let Some(version) = field.as_str().and_then(Version::parse)
            && let Some(minor) = version.kubernetes_minor()
        {
            flag(field, KUBE_PROXY, version, Role::Proxy, minor);
        }
    }
}
