//! Deprecated node labels, wherever something selects nodes by them.

use foghorn_sdk::{Fix, Interest, Node, Report, Row, Rule, Subject, SubjectKind, Table, Timeline};

use crate::facts::{MAX_REPEATS, with_effect};
use crate::node_terms;

pub const RULE: Rule = Rule {
    id: "node-label",
    summary: "Nodes are selected by a deprecated label",
    manual: r#"
The `beta.kubernetes.io` and `failure-domain.beta.kubernetes.io` node labels are deprecated, but
still work. kubeadm stopped setting `node-role.kubernetes.io/master` in 1.24. Other installers still
set it, so that finding is only likely.

### What to do

Select nodes by the new label. `--fix` renames the beta labels, except in a PersistentVolume, whose
affinity cannot be changed freely. It does not rename the `master` label.

```yaml
# before
nodeSelector:
  beta.kubernetes.io/os: linux
```

```yaml
# after
nodeSelector:
  kubernetes.io/os: linux
```

### What is matched

The rule matches these labels, and the others that the API server warns about. It reads a
`nodeSelector`, a node affinity, a `topologyKey`, a StorageClass's `allowedTopologies` and a
CSIStorageCapacity's `nodeTopology`, in custom resources too. It also reads selectors that are
written as text: a `nodeSelector` or `peerSelector`, and any `selector` of Calico's.

The rule ignores pod selectors, and the labels on a Node, which its kubelet sets. It also ignores an
old label that is only a fallback:

- another term asks the same of the new label;
- a term excludes both the old and the new label;
- a text selector also names the new label.

It compares only the first 16 terms, requirements and values.
"#,
    sources: &[
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/node/util.go",
        super::control_plane_taint::KEP,
    ],
    timeline: None,
    interests,
    check,
};

const LABELS: Table = Table::new(include_str!("../../data/labels.tsv"));
/// The keys under which a label selector selects nodes.
const SELECTORS: [&str; 4] = ["nodeSelector", "nodeSelectorTerms", "nodeTopology", "preference"];
/// Calico's host endpoints have their nodes' labels, so any Calico selector may select nodes.
const CALICO: [&str; 2] = ["projectcalico.org/*", "crd.projectcalico.org/*"];

fn timeline(label: Row) -> Timeline {
    with_effect(label.get_timeline("timeline"), label.get("effect"))
}

fn interests() -> Vec<Interest> {
    let labels = || LABELS.rows().map(|label| label.get("label"));
    let in_subject = |kind| {
        let anywhere = |key: &str| Interest::new(kind).at(format!("/**/{key}")).outside_parts();
        [
            anywhere("key").one_of(labels()),
            anywhere("topologyKey").one_of(labels()),
            anywhere("nodeSelector").has_key(labels()),
            anywhere("nodeSelector/matchLabels").has_key(labels()),
            anywhere("nodeTopology/matchLabels").has_key(labels()),
            anywhere("nodeSelector").contains(labels()),
            anywhere("peerSelector").contains(labels()),
            anywhere("selector").kinds(CALICO).contains(labels()),
        ]
    };
    [SubjectKind::Pod, SubjectKind::Object, SubjectKind::Document]
        .into_iter()
        .flat_map(in_subject)
        .collect()
}

/// A place that names a node label, in a key or in a value.
struct Use<'a> {
    node: Node<'a>,
    label: &'a str,
    is_key: bool,
}

/// The key of a mapping, or of the list that it is an item of.
fn field_name(node: Node<'_>) -> Option<&str> {
    node.key().or_else(|| node.parent()?.key())
}

fn use_at(node: Node<'_>) -> Option<Use<'_>> {
    let (key, map) = (node.key()?, node.parent()?);
    let selects_nodes = |selector: Option<Node>| {
        selector.and_then(field_name).is_some_and(|name| SELECTORS.contains(&name))
    };
    let in_value = match (key, field_name(map)) {
        ("topologyKey", _) | ("key", Some("matchLabelExpressions")) => true,
        ("key", Some("matchExpressions")) => selects_nodes(map.parent().and_then(Node::parent)),
        _ => false,
    };
    if in_value {
        return Some(Use { node, label: node.as_str()?, is_key: false });
    }
    let in_key = match map.key()? {
        "nodeSelector" => true,
        "matchLabels" => matches!(map.parent()?.key()?, "nodeSelector" | "nodeTopology"),
        _ => false,
    };
    // In a patch, null takes the label out of the selector.
    (in_key && !node.is_null()).then_some(Use { node, label: key, is_key: true })
}

fn is_fallback(found: &Use) -> bool {
    let replacement = |label: &str| {
        LABELS.find(label).map(|row| row.get("replacement")).find(|new| !new.is_empty())
    };
    let requirement = found.node.parent().filter(|_| found.node.key() == Some("key"));
    requirement.is_some_and(|requirement| node_terms::is_fallback(requirement, &replacement))
}

/// Whether a selector such as `has(a) && b == 'c'` or `a,b=c` names a label.
fn names(selector: &str, label: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    !label.is_empty() && selector.split(|letter| !is_in_name(letter)).any(|word| word == label)
}

/// Whether a selector that is written as a string names an old node label, but not its replacement.
fn text_needs(selector: Node, label: Row) -> bool {
    let (text, replacement) = (selector.as_str().unwrap_or_default(), label.get("replacement"));
    // The labels that have no replacement are also used on pods, so a plain `selector` may be about
    // pods.
    let may_be_of_pods = selector.key() == Some("selector") && replacement.is_empty();
    names(text, label.get("label")) && !names(text, replacement) && !may_be_of_pods
}

fn check(subject: &Subject, report: &mut Report) {
    let uses: Vec<_> = subject.own_nodes().filter_map(use_at).collect();
    let is_calico = subject.is_one_of(&CALICO);
    let is_selector = |node: &Node| match node.key() {
        Some("nodeSelector" | "peerSelector") => true,
        key => is_calico && key == Some("selector"),
    };
    let texts: Vec<_> = subject.own_nodes().filter(is_selector).collect();
    for label in LABELS.rows() {
        let (name, replacement) = (label.get("label"), label.get("replacement"));
        let remedy = match replacement {
            "" => "Select by a label of your own, or use taints and tolerations.".to_owned(),
            _ => format!("Use {replacement}."),
        };
        // If the new label is already there, renaming could create a duplicate key or constraint.
        let can_rename = !label.get("needs").is_empty()
            && !subject.is("", "PersistentVolume")
            && uses.iter().all(|other| other.label != replacement);
        let message = format!("nodes are selected by the label {name}");
        let action = format!("Replace {name} in {{subject}}");
        // Kubernetes itself never removes a label from nodes. That is up to the installer, so a
        // removal is only likely.
        let doubt = || timeline(label).effect.is_some();
        for text in texts.iter().filter(|text| text_needs(**text, label)).take(MAX_REPEATS) {
            report
                .flag(*text, &message, &remedy)
                .action(&action)
                .timeline(timeline(label))
                .likely_if(doubt())
                .excerpt(name);
        }
        let needed = uses.iter().filter(|found| found.label == name && !is_fallback(found));
        for found in needed.take(MAX_REPEATS) {
            let finding = report.flag(found.node, &message, &remedy).action(&action);
            finding.timeline(timeline(label)).likely_if(doubt());
            if can_rename {
                let (fix, at) =
                    (Fix::new().needs(label.get_timeline("needs")), found.node.pointer());
                finding.fix(if found.is_key {
                    fix.rename(at, replacement)
                } else {
                    fix.set(at, replacement)
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_is_well_formed() {
        LABELS.verify().unwrap();
        for label in LABELS.rows() {
            assert!(!timeline(label).milestones.is_empty(), "{label:?}");
            assert!(
                label.get_timeline("needs").milestones.is_empty()
                    || !label.get("replacement").is_empty(),
                "{label:?}"
            );
            assert!(label.get("source").starts_with("https://"), "{label:?}");
        }
    }
}
