//! Images from k8s.gcr.io.

use foghorn_sdk::{Fix, Interest, Report, Rule, Subject, Timeline};

use crate::image;

pub const RULE: Rule = Rule {
    id: "frozen-registry",
    summary: "An image comes from k8s.gcr.io, which is frozen",
    manual: r"
`k8s.gcr.io` has had no new images or patches since 2023-04-03, and will be phased out. It redirects
to `registry.k8s.io`, so a pull already fails behind an allow-list that lacks that name.

### What to do

Pull the same path from `registry.k8s.io`. `--fix` makes this change.

```yaml
# Before
image: k8s.gcr.io/pause:3.2
# After
image: registry.k8s.io/pause:3.2
```

### What is matched

The finding is a warning at every target. The rule ignores a mirror that only has the old name in
its path.
",
    sources: &[
        "https://github.com/kubernetes/website/blob/2f7aa347d127c78d3e3530f0d2bfdb5196737a14/content/en/blog/_posts/2023-03-10-image-registry-change.md",
        "https://github.com/kubernetes/enhancements/blob/master/keps/sig-release/3720-freezing-k8s-gcr-io/README.md",
    ],
    timeline: Some(timeline),
    interests: || vec![Interest::pod().at("/spec/*/*/image").contains([FROZEN]).during(timeline())],
    check,
};

const FROZEN: &str = "k8s.gcr.io/";

fn timeline() -> Timeline {
    Timeline::new()
        .deprecated("always")
        .saying_only("the registry is frozen, and is to be phased out")
}

fn check(pod: &Subject, report: &mut Report) {
    for image in image::of_pod(pod) {
        if let Some(rest) = image.field.as_str().and_then(|text| text.strip_prefix(FROZEN)) {
            let message =
                format!("the image {:.100} comes from k8s.gcr.io", &image.path[FROZEN.len()..]);
            report
                .flag(image.field, message, "Pull the same path from registry.k8s.io.")
                .fix(Fix::new().set(image.field.pointer(), format!("registry.k8s.io/{rest}")));
        }
    }
}
