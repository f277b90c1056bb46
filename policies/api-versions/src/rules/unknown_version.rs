//! Reports a built-in kind in an API version that has never existed.

use std::collections::BTreeMap;

use foghorn_sdk::{Evidence, Interest, Report, Rule, Subject, SubjectKind, Timeline};

use crate::catalog::{APIS, Api, split};

/// The `unknown-version` rule, with its manual and its check.
pub const RULE: Rule = Rule {
    id: "unknown-version",
    summary: "A built-in kind uses a version that no release serves",
    manual: r"
A file names a built-in group and one of its kinds, with a version that no release from 1.16 on
serves. Examples are `apps/v2` and `extensions/v1`. The API server rejects the object.

### What to do

Use the version that the finding names.

```yaml
# Before
apiVersion: extensions/v1
kind: Ingress
```

```yaml
# After
apiVersion: networking.k8s.io/v1
kind: Ingress
```

### What is matched

The finding is only a warning in three cases:

- The target is newer than Foghorn knows, and so may add the version.
- The kind is in the core group. Other tools use bare versions such as `v2` for their own files.
- The kind has no stable version, and so may once have been a custom resource.

The rule ignores kinds that the group never had, and placeholders such as `batch/${VERSION}`.
",
    sources: &["https://github.com/kubernetes/api"],
    timeline: Some(|| Timeline::new().provisional().effect("the API server rejects it")),
    interests,
    check,
};

/// Returns the filters that decide which objects this rule runs on. Kinds that have the same set of
/// versions share a filter, which keeps the number of filters small.
fn interests() -> Vec<Interest> {
    let mut versions = BTreeMap::<_, Vec<_>>::new();
    for api in APIS.all() {
        versions.entry(format!("{}/{}", api.group(), api.kind)).or_default().push(api.api_version);
    }
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (kind, versions) in versions {
        kinds.entry(versions).or_default().push(kind);
    }
    let interest =
        |(versions, kinds)| Interest::object().kinds(kinds).at("/apiVersion").none_of(versions);
    kinds.into_iter().map(interest).collect()
}

fn is_version(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_prefix('v').is_some_and(|rest| {
        let stage = rest.split_once("alpha").or_else(|| rest.split_once("beta"));
        stage.map_or(is_number(rest), |(major, minor)| is_number(major) && is_number(minor))
    })
}

fn is_stable(api: Api) -> bool {
    !["alpha", "beta"].iter().any(|stage| api.api_version.contains(stage))
}

fn check(subject: &Subject, report: &mut Report) {
    let kind = &subject.identity().kind;
    let file = subject.written_as().iter().find(|written| written.evidence == Evidence::File);
    let Some(written) = file.filter(|_| subject.subject_kind() == SubjectKind::Object) else {
        return;
    };
    let (group, version) = split(&written.api_version);
    if !is_version(version) || APIS.get(&written.api_version, kind).is_some() {
        return;
    }
    let Some(known) = APIS.all().find(|api| api.kind == kind && api.group() == group) else {
        return;
    };
    let best = known.family().max_by_key(|api| (!api.is_dead(), is_stable(*api), api.since()));
    let best = best.unwrap_or(known);
    let remedy =
        if best.is_dead() { best.advice().into() } else { format!("Use {}.", best.api_version) };
    // A custom resource's group must contain a dot, so a group without a dot is certainly the
    // built-in group.
    let sure = !group.is_empty() && (is_stable(best) || !group.contains('.'));
    report
        .flag_pointer(
            &written.pointer,
            format!("{kind} uses {}, an unknown API version", written.api_version),
            remedy,
        )
        .likely_if(!sure);
}
