//! Node images that boot on cgroup v1.

use foghorn_flags::images;
use foghorn_flags::source_line::SourceLine;
use foghorn_installers::NodeImage;
use foghorn_installers::cgroup_v1::REFUSED_FROM;
use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

pub const RULE: Rule = Rule {
    id: "v1-image",
    summary: "Nodes are given an image that boots on cgroup v1",
    manual: r"
Amazon Linux 2, Ubuntu 18.04 and 20.04, Debian 10, SLES up to 15 SP5, SLE Micro 5, and RHEL 7 and 8
and their rebuilds boot on cgroup v1. Since 1.35 the kubelet does not start on such a host, unless
it has `failCgroupV1: false`.

### What to do

Move the nodes to the newer image that the finding names.

```yaml
# Before
image: ubuntu-os-cloud/ubuntu-2004-focal-v20240607
# After
image: ubuntu-os-cloud/ubuntu-2204-jammy-v20240607
```

### What is matched

The rule finds Amazon Linux 2 wherever `nodes/dropped-image` does. It finds the other systems in a
kOps InstanceGroup's `image`, in Cluster API's machines, and in a setting such as `worker_image` or
`nodes.os` in a file about Kubernetes. A finding is only likely, because a kernel argument can
select v2. Such a setting in a program's source code is listed as not judged (`node-image-in-code`).

The rule ignores container images, bastions, CI runners, and images that are given by ID.
",
    sources: &[
        crate::GUIDE,
        crate::KEP,
        "https://docs.aws.amazon.com/linux/al2023/ug/cgroupv2.html",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

fn timeline() -> Timeline {
    crate::cgroup_v1("the kubelet does not start")
}

fn interests() -> Vec<Interest> {
    let interests = images::interests(|image| image.boots_cgroup_v1);
    let interests =
        interests.into_iter().chain(images::source_line_interests(is_listed_in_programs));
    interests.map(|interest| interest.during(timeline())).collect()
}

/// Whether this rule mentions lines of source code that name the image. It leaves cloud providers'
/// images to `nodes/dropped-image`, which mentions them from an earlier release.
fn is_listed_in_programs(image: &NodeImage) -> bool {
    image.boots_cgroup_v1 && image.provider.is_empty()
}

fn check(subject: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(subject) {
        if let Some(image) = images::chosen_in(line).filter(|image| is_listed_in_programs(image)) {
            images::report_line(line, image, report, REFUSED_FROM);
        }
        return;
    }
    for choice in images::choices(subject).filter(|choice| choice.image.boots_cgroup_v1) {
        let remedy = format!("Move the nodes to {}.", choice.image.instead);
        choice
            .image
            .plan_move(choice.report(report, ", which boots on cgroup v1", remedy))
            .likely();
    }
}
