//! Reports custom resources in an API version that their add-on has deprecated or removed.

use foghorn_sdk::{Interest, Release, Report, Rule, Stage, Subject, Timeline, WrittenAs};

use crate::data::{Addon, Api};
use crate::version::Version;
use crate::{catalog, registry, release};

pub const RULE: Rule = Rule {
    id: "api-version",
    summary: "An object has an API version that its add-on has deprecated or removed",
    manual: r"
Like Kubernetes, an add-on stops serving old versions of its custom resources. The API server then
rejects objects in those versions.

### What to do

Move the object to the version that the finding names, once your add-on serves that version.

```yaml
# Before
apiVersion: cert-manager.io/v1alpha2
# After. Fields may have changed too: see the add-on's release notes.
apiVersion: cert-manager.io/v1
```

### What is matched

To check an upgrade of the add-on itself, name it as a target, as in `--target cert-manager=1.16`.

At a Kubernetes target, the finding is a warning if every version of the add-on that serves this API
version is too old for that release. There is no such warning if the add-on's maintainers give only
a minimum Kubernetes release.
",
    sources: &[],
    timeline: None,
    interests,
    check,
};

fn apis() -> impl Iterator<Item = (&'static Addon, &'static Api)> {
    registry::all().flat_map(|addon| addon.apis.iter().map(move |api| (addon, api)))
}

fn distinct(texts: impl Iterator<Item = &'static str>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(texts).into_iter().map(Into::into).collect()
}

pub fn sources() -> Vec<String> {
    distinct(apis().filter_map(|(_, api)| api.proof.url))
}

/// Returns the Markdown table of API versions that goes at the end of this rule's manual.
pub fn table() -> String {
    let cell =
        |version: Option<Version>| version.map(|version| version.to_string()).unwrap_or_default();
    let rows = apis().map(|(addon, api)| {
        let kinds = if api.kinds.is_empty() { "all".into() } else { api.kinds.join(", ") };
        let (deprecated, removed) = (cell(api.deprecated), cell(api.removed));
        format!("\n| {} | `{}` | {kinds} | {deprecated} | {removed} |", addon.name, api.api_version)
    });
    let head = "\n\n| Target | API version | Kinds | Deprecated | Removed |\n|---|---|---|---|---|";
    head.to_owned() + &rows.collect::<String>()
}

/// Returns the filters that decide which objects this rule runs on. Each API version has a filter
/// that applies when its add-on is a target, as in `--target istio=1.24`. Kubernetes targets share
/// a single filter, because the host has to try a filter that names no kind on every object.
fn interests() -> Vec<Interest> {
    let of_product = |(addon, api): (&Addon, &Api)| {
        Interest::object().written_as([api.api_version]).during(timeline(addon, api))
    };
    // These API versions matter at Kubernetes targets too, because only old versions of the add-on
    // serve them.
    let limiting = apis().filter(|(addon, api)| {
        api.removed.is_some_and(|removed| last_release(addon, removed).is_some())
    });
    let limiting =
        Interest::object().written_as(distinct(limiting.map(|(_, api)| api.api_version)));
    apis().map(of_product).chain([limiting]).collect()
}

/// Returns the timeline of an API version, in the add-on's releases.
fn timeline(addon: &Addon, api: &Api) -> Timeline {
    let mut timeline = Timeline::of(addon.name).effect("the API server rejects it");
    for (version, stage) in [(api.deprecated, Stage::Deprecated), (api.removed, Stage::Removed)] {
        if let Some(Version { major, minor, .. }) = version {
            timeline = timeline.then(Release { major, minor }, stage);
        }
    }
    timeline
}

fn check(object: &Subject, report: &mut Report) {
    if object.is_pod() {
        return;
    }
    let kind = object.identity().kind.as_str();
    for (addon, api) in apis().filter(|(_, api)| api.kinds.is_empty() || api.kinds.contains(&kind))
    {
        let uses = object.written_as().iter().filter(|used| used.api_version == api.api_version);
        if let Some(used) = uses.min_by_key(|used| used.may_be_stale()) {
            flag(addon, api, kind, used, report);
        }
    }
}

fn flag(addon: &Addon, api: &Api, kind: &str, used: &WrittenAs, report: &mut Report) {
    let (title, api_version) = (addon.title, api.api_version);
    let remedy = match api.successor {
        Some(successor) => format!("Move it to {successor}, once your {title} serves that."),
        None => format!("Replace it as the release notes of {title} say."),
    };
    let action = match api.successor {
        Some(successor) => format!("Move {{subject}} to {successor}"),
        None => format!("Replace {{subject}}, because {title} removes its API"),
    };
    report
        .flag_pointer(&used.pointer, format!("{kind:.80} is written as {api_version}"), &remedy)
        .action(&action)
        .timeline(timeline(addon, api))
        .likely_if(used.may_be_stale());

    if let Some(removed) = api.removed
        && let Some(last) = last_release(addon, removed)
    {
        let words = format!("no such version is {} on {{release}} or later", addon.meaning);
        let message =
            format!("{kind:.80} {api_version} needs a version of {title} before {removed}");
        // This is only likely, because the old version of the add-on may keep running without
        // support.
        report
            .flag_pointer(&used.pointer, message, remedy)
            .action(action)
            .timeline(Timeline::new().then(release(last + 1), Stage::Removed).saying_only(words))
            .likely();
    }
}

/// Returns the last Kubernetes release that any version before `removed` supports. Returns `None`
/// unless a later version supports a newer release.
fn last_release(addon: &Addon, removed: Version) -> Option<u16> {
    let entries = catalog::entries(addon);
    let (old, new) = entries.split_at(entries.partition_point(|entry| entry.version < removed));
    let last = old.iter().try_fold(0, |last, entry| Some(entry.range.max?.max(last)))?;
    let goes_further = |entry: &catalog::Entry| entry.range.max.is_none_or(|max| max > last);
    new.iter().filter(|entry| entry.advisable).any(goes_further).then_some(last)
}
