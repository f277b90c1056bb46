//! The zone and region labels that the API server copies from a Node to its Pods.

use foghorn_sdk::{Interest, Report, Rule, Subject, Timeline};

use crate::facts::MAX_REPEATS;

pub const RULE: Rule = Rule {
    id: "pod-topology-labels",
    summary: "A pod reads or sets a topology label that the API server copies from its node",
    manual: r#"
From 1.35, or from 1.33 with `PodTopologyLabelsAdmission` on, the API server copies `topology.kubernetes.io/zone`
and `topology.kubernetes.io/region` from a Node to each Pod that is bound to it.

A pod that sets one of these labels itself has it overwritten. A pod that reads one through the
downward API gets an empty value on an older release.

### What to do

If you do not want the node's value, use a label of your own. To read the zone on an older release,
read it from the Node.

```yaml
# before
metadata:
  labels: {topology.kubernetes.io/zone: blue}
```

```yaml
# after
metadata:
  labels: {example.com/zone: blue}
```

### What is matched

Setting a label gets a note for the upgrade to 1.35. Reading a label is only a likely finding,
because a webhook may copy the label instead. The rule ignores the labels of a stored Pod that is
already bound to a node.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4742-node-topology-downward-api",
    ],
    timeline: None,
    interests,
    check,
};

const GATE: &str = "PodTopologyLabelsAdmission";
const LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];
const REFERENCES: &str = "/**/fieldRef/fieldPath";

fn copied() -> Timeline {
    Timeline::new()
        .available("1.33")
        .gate_off(GATE)
        .available("1.35")
        .gate_on(GATE)
        .effect("the value is empty")
}

fn overwritten() -> Timeline {
    Timeline::new().changed("1.35").saying("the API server overwrites it with the node's")
}

fn reference(label: &str) -> String {
    format!("metadata.labels['{label}']")
}

fn interests() -> Vec<Interest> {
    vec![
        Interest::pod().at(REFERENCES).one_of(LABELS.map(reference)).during(copied()),
        Interest::pod().at("/metadata/labels").has_key(LABELS).during(overwritten()),
    ]
}

fn check(pod: &Subject, report: &mut Report) {
    if !pod.is_pod() {
        return;
    }
    let is_bound =
        pod.is_defaulted() && pod.identity().kind == "Pod" && pod.at("/spec/nodeName").is_some();
    let references = pod.select(REFERENCES);
    for label in LABELS {
        match pod.at("/metadata/labels").and_then(|labels| labels.get(label)) {
            Some(_) if is_bound => {}
            Some(value) => {
                let remedy = "Use a label of your own if you do not want the node's value.";
                report
                    .flag(value, format!("the pod sets the label {label}"), remedy)
                    .timeline(overwritten());
            }
            None => {
                let wanted = reference(label);
                for path in references
                    .iter()
                    .filter(|path| path.as_str() == Some(&wanted))
                    .take(MAX_REPEATS)
                {
                    let remedy = "Read the label from the Node that spec.nodeName names.";
                    let message = format!("the pod reads its label {label}");
                    report.flag(*path, message, remedy).timeline(copied()).likely();
                }
            }
        }
    }
}
