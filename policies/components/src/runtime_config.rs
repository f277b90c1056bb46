//! API versions in `--runtime-config` that the API server does not know.

use foghorn_flags::{Component, Invocation, cluster_invocations, interests_about};
use foghorn_sdk::{Interest, Node, Report, Row, Rule, Subject, Table};

use crate::configs::{self, Place};
use crate::verdicts;

pub(crate) const RULE: Rule = Rule {
    id: "runtime-config",
    summary: "The API server's --runtime-config names an API version that the release does not know",
    manual: r"
kube-apiserver does not start if `--runtime-config` names a version that it does not know, whether
to turn it on or off. `networking.k8s.io/v1alpha1` was removed in 1.34, and `autoscaling/v2beta2` in
1.36.

### What to do

Remove the version from the list.

```yaml
# Before: kube-apiserver 1.34 does not start.
extraArgs: {runtime-config: 'networking.k8s.io/v1alpha1=true,resource.k8s.io/v1beta2=true'}
---
# After
extraArgs: {runtime-config: resource.k8s.io/v1beta2=true}
```

### What is matched

The rule reads the flag wherever `components/flag` finds flags. It also reads the `runtimeConfig` of
kind and kOps, and Kubespray's `kube_api_runtime_config`.

It ignores a version that is no longer served but still known, such as `batch/v1beta1`, because the
server starts with that. It also ignores wildcards such as `api/all`, and a version that no release
has.
",
    sources: &[
        "https://github.com/kubernetes/apiserver/blob/master/pkg/server/resourceconfig/helpers.go",
        "https://github.com/kubernetes/api",
    ],
    timeline: None,
    interests,
    check,
};

pub(crate) const VERSIONS: Table = Table::new(include_str!("../data/runtime-config.tsv"));

const FLAG: &str = "runtime-config";
const PLACES: &[Place] = &[
    (&["kind.x-k8s.io/Cluster"], "/runtimeConfig"),
    (&["kops.k8s.io/Cluster", "kops/Cluster"], "/spec/kubeAPIServer/runtimeConfig"),
    (&["/"], "/**/kube_api_runtime_config"),
];

fn interests() -> Vec<Interest> {
    [configs::place_interests(PLACES), interests_about(&[Component::ApiServer], &[FLAG])].concat()
}

/// Looks up an entry of the form `GROUP/VERSION[/RESOURCE][=VALUE]`.
fn row_of(entry: &str) -> Option<Row> {
    let key = entry.split('=').next()?.trim();
    let end = key.match_indices('/').nth(1).map_or(key.len(), |(at, _)| at);
    VERSIONS.find(&key[..end]).next()
}

/// One item of the API server's runtime config.
pub(crate) struct Entry<'a> {
    /// `KEY=VALUE` or `KEY`. In a mapping it is the key, and `node` is the value.
    pub(crate) text: &'a str,
    pub(crate) node: Node<'a>,
    pub(crate) certain: bool,
}

/// The items in a subject's fields and invocations.
pub(crate) fn entries<'a>(subject: &'a Subject<'_>, runs: &'a [Invocation<'a>]) -> Vec<Entry<'a>> {
    let servers = runs.iter().filter(|run| run.component == Component::ApiServer);
    let flags = servers.flat_map(|run| &run.flags).filter(|flag| flag.name == FLAG);
    let in_flags = flags.filter_map(|flag| {
        Some((flag.value.as_deref()?, flag.node, flag.certain && flag.literal().is_some()))
    });
    let items = configs::at_places(subject, PLACES).into_iter().flat_map(Node::children);
    let in_fields = items.filter(|item| !item.is_null()).filter_map(|item| {
        let text = item.key().or_else(|| item.as_str())?;
        Some((text, item, !text.contains('{')))
    });
    let entries = in_flags.chain(in_fields).flat_map(|(text, node, certain)| {
        text.split(',').map(move |text| Entry { text, node, certain })
    });
    entries.collect()
}

fn check(subject: &Subject, report: &mut Report) {
    let runs = cluster_invocations(subject);
    let rows = entries(subject, &runs)
        .into_iter()
        .filter_map(|entry| Some((row_of(entry.text)?, entry.node, entry.certain)));
    for (row, node, certain) in rows.take(verdicts::MOST_FINDINGS) {
        let (version, effect) =
            (row.get("version"), verdicts::does_not_start(Component::ApiServer));
        report
            .flag(
                node,
                format!("kube-apiserver's runtime config names {version}"),
                "Remove it from --runtime-config.",
            )
            .action(format!("Remove {version} from the runtime config in {{subject}}"))
            .timeline(row.get_timeline("timeline").effect(effect))
            .likely_if(!certain)
            .excerpt = (node.key().and_then(row_of).is_none()).then(|| version.to_owned());
    }
}
