//! Plugins and options in a Corefile that a newer CoreDNS refuses.

mod releases;
mod syntax;

use std::collections::BTreeSet;

use foghorn_sdk::{Interest, Knowledge, Node, Report, Row, Rule, Subject, Table};

use crate::chart::{ARGO, BARE};
use crate::version::Version;
use syntax::{Context, Directive};

pub const RULE: Rule = Rule {
    id: "corefile",
    summary: "A Corefile has a plugin or an option that the release's CoreDNS refuses",
    manual: r"
Most installers update CoreDNS together with the control plane. CoreDNS does not start if its
Corefile has a plugin or an option that it does not know. Names then stop resolving once the old
Pods are gone.

### What to do

Remove or replace the setting before you upgrade, as the finding's remedy says.

```text
# Before
kubernetes cluster.local {
    upstream
}
proxy . /etc/resolv.conf
# After
kubernetes cluster.local
forward . /etc/resolv.conf
```

### What is matched

A finding in the `coredns` ConfigMap in `kube-system` is an error. It is only a warning if the
ConfigMap belongs to a Helm release or to EKS, or if it was read from a cluster and kubeadm would
rewrite the setting during the upgrade. Findings in these places are warnings too:

- another ConfigMap with a `Corefile` and `coredns` in its name, except for a node-local cache;
- the `*.server` and `*.override` keys of `coredns-custom`, which AKS and k3s import;
- the `servers` values of the CoreDNS chart, and `corefile` in the configuration of the EKS add-on;
- kOps' `kubeDNS.externalCoreFile`;
- Kubespray's `coredns_additional_configs` and `coredns_kubernetes_extra_opts`.

EKS does not update CoreDNS with the cluster, so a finding there is a warning at every release. GKE runs
kube-dns or Cloud DNS, so it gets no findings. Options that CoreDNS accepts and ignores are not reported.
",
    sources: &[
        "https://github.com/coredns/corefile-migration/blob/master/migration/plugins.go",
        "https://github.com/coredns/deployment/blob/master/kubernetes/CoreDNS-k8s_version.md",
        "https://github.com/awsdocs/amazon-eks-user-guide/blob/mainline/latest/ug/workloads/eks-add-ons.adoc",
        "https://docs.cloud.google.com/kubernetes-engine/docs/concepts/service-discovery",
    ],
    timeline: None,
    interests,
    check,
};

const REMOVALS: Table = Table::new(include_str!("../../data/corefile.tsv"));

const CONFIG_MAP: &str = "/ConfigMap";
const CUSTOM: &str = "coredns-custom";
const CHART_PLUGINS: &str = "/**/servers/*/plugins";
const CHART_HOLDERS: [&str; 6] =
    [BARE, "HelmRelease", "HelmChart", "HelmChartConfig", ARGO[0], ARGO[1]];

/// The settings of installers that hold a part of the Corefile: the kind, the path, and which part.
const SETTINGS: [(&str, &str, Context); 4] = [
    ("kops.k8s.io/Cluster", "/spec/kubeDNS/externalCoreFile", Context::Servers),
    (BARE, "/corefile", Context::Servers),
    (BARE, "/coredns_additional_configs", Context::Plugins),
    (BARE, "/coredns_kubernetes_extra_opts/*", Context::Options("kubernetes")),
];

fn interests() -> Vec<Interest> {
    let config_map = Interest::object().kinds([CONFIG_MAP]);
    let mut interests = vec![
        config_map.clone().at("/data/Corefile"),
        config_map.at("/metadata/name").one_of([CUSTOM]),
        Interest::object().kinds(CHART_HOLDERS).at(CHART_PLUGINS),
    ];
    interests.extend(SETTINGS.map(|(kind, path, _)| Interest::object().kinds([kind]).at(path)));
    interests.into_iter().flat_map(Interest::bare_or_embedded).collect()
}

fn removed_in(removal: Row) -> Version {
    Version::parse(removal.get("removed")).unwrap_or(Version::ZERO)
}

pub fn teach(knowledge: &Knowledge) {
    for version in BTreeSet::from_iter(REMOVALS.rows().map(removed_in)) {
        releases::teach(version, knowledge);
    }
}

/// Returns the Markdown tables that go at the end of this rule's manual.
pub fn tables() -> String {
    let mut text = String::from("\n\n| Plugin | Option | Refused from CoreDNS |\n|---|---|---|");
    for row in REMOVALS.rows() {
        let [plugin, option, removed, source] =
            ["plugin", "option", "removed", "source"].map(|column| row.get(column));
        text += &format!("\n| {plugin} | {option} | [{removed}]({source}) |");
    }
    text += "\n\nA row with a patch number holds only for the rest of that minor release.\n\n\
             | Platform | From Kubernetes | CoreDNS |\n|---|---|---|";
    for row in releases::RELEASES.rows() {
        let [platform, release, coredns, source] =
            ["platform", "release", "coredns", "source"].map(|column| row.get(column));
        text += &format!("\n| {platform} | {release} | [{coredns}]({source}) |");
    }
    text
}

/// A string that holds a whole Corefile or a part of it.
struct Piece<'a> {
    field: Node<'a>,
    context: Context<'a>,
    /// Whether this text is certainly read by the CoreDNS that the cluster's installer updates.
    is_applied: bool,
}

fn check(subject: &Subject, report: &mut Report) {
    for Piece { field, context, is_applied } in pieces(subject) {
        let mut seen = BTreeSet::new();
        for directive in syntax::directives(field.as_str().unwrap_or_default(), context) {
            if let Some(removal) = removal_of(&directive)
                && seen.insert((directive.plugin, directive.text))
            {
                // kubeadm rewrites the ConfigMap in the cluster, but not the file that it came from.
                let may_be_migrated = subject.is_defaulted() && removal.get("migrated") == "yes";
                report
                    .flag(field, message(removal), removal.get("remedy"))
                    .excerpt(directive.text)
                    .timeline(releases::timeline(removed_in(removal)))
                    .likely_if(!is_applied || may_be_migrated);
            }
        }
    }
}

fn removal_of(directive: &Directive) -> Option<Row> {
    REMOVALS.find(directive.plugin).find(|removal| match removal.get("option") {
        "-" => directive.option.is_empty(),
        words => directive.option.starts_with(&Vec::from_iter(words.split(' '))),
    })
}

fn message(removal: Row) -> String {
    let (plugin, removed) = (removal.get("plugin"), removal.get("removed"));
    let setting = match removal.get("option") {
        "-" => format!("the {plugin} plugin"),
        option => format!("the {plugin} plugin's option `{option}`"),
    };
    format!("the Corefile uses {setting}, which CoreDNS {removed} removed")
}

fn pieces<'a>(subject: &'a Subject) -> Vec<Piece<'a>> {
    let guess = |field, context| Piece { field, context, is_applied: false };
    let mut pieces = Vec::new();
    if subject.is_one_of(&[CONFIG_MAP]) {
        pieces.extend(in_config_map(subject.root()));
    }
    for (_, path, context) in SETTINGS.iter().filter(|(kind, ..)| subject.is_one_of(&[kind])) {
        pieces.extend(subject.select(path).into_iter().map(|field| guess(field, *context)));
    }
    if subject.is_one_of(&CHART_HOLDERS) {
        // Other charts have `servers` with `plugins` too, but not with the keys of CoreDNS's chart.
        let has_chart_keys = |plugins: &Node| {
            let mut keys = plugins.children().flat_map(Node::children).filter_map(Node::key);
            keys.any(|key| matches!(key, "parameters" | "configBlock"))
        };
        let lists = subject.select(CHART_PLUGINS).into_iter().filter(has_chart_keys);
        for plugin in lists.flat_map(Node::children) {
            let Some(name) = plugin.get("name") else { continue };
            let options = Context::Options(name.as_str().unwrap_or_default());
            pieces.push(guess(name, Context::Plugins));
            pieces.extend(plugin.get("configBlock").map(|block| guess(block, options)));
        }
    }
    pieces
}

fn in_config_map(config_map: Node<'_>) -> Vec<Piece<'_>> {
    let name = config_map.text("/metadata/name").unwrap_or_default();
    // Skip node-local caches and other DNS servers, because a cluster upgrade does not change their
    // images.
    if !name.contains("coredns") || name.contains("local") {
        return Vec::new();
    }
    let labels = config_map.at("/metadata/labels");
    let label = |key| labels.and_then(|labels| labels.get(key)?.as_str());
    let is_applied = name == "coredns"
        && config_map.text("/metadata/namespace") == Some("kube-system")
        && label("app.kubernetes.io/managed-by") != Some("Helm")
        && label("eks.amazonaws.com/component").is_none();
    let piece = |field| {
        let context = match Node::key(field)? {
            "Corefile" => Context::Servers,
            key if name == CUSTOM && key.ends_with(".server") => Context::Servers,
            key if name == CUSTOM && key.ends_with(".override") => Context::Plugins,
            _ => return None,
        };
        Some(Piece { field, context, is_applied })
    };
    config_map.get("data").into_iter().flat_map(Node::children).filter_map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_removal_has_a_version_and_a_source() {
        REMOVALS.verify().unwrap();
        for removal in REMOVALS.rows() {
            assert!(removed_in(removal).patch.is_some(), "{removal:?}");
            assert!(["yes", "no"].contains(&removal.get("migrated")), "{removal:?}");
            assert!(removal.get("source").starts_with("https://"), "{removal:?}");
        }
    }
}
