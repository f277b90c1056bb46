//! Reports tolerations that use `Gt` or `Lt`, which need 1.35 and a feature gate.

use foghorn_flags::scripts;
use foghorn_flags::source_line::{self, SourceLine};
use foghorn_sdk::{Interest, Report, Rule, Subject, Test, Timeline};

use crate::toleration::{self, Site};

pub const RULE: Rule = Rule {
    id: "comparison-operator",
    summary: "A toleration uses the Gt or Lt operator",
    manual: r#"
`Gt` and `Lt` compare a taint's value with a number. Up to 1.34 the API server rejects them. Since
1.35 they are alpha, and need the gate `TaintTolerationComparisonOperators` on the API server and
the scheduler. A custom resource that uses them is stored without complaint, and its controller
then fails to create Pods.

### What to do

Use `Equal` for each value, or use `Exists` and let node affinity compare a label. From 1.35 you can
also turn the gate on, and tell Foghorn with `--feature TaintTolerationComparisonOperators=true`.

```yaml
# Before
tolerations:
  - {key: example.com/reliability, operator: Gt, value: "900"}
# After: tolerate the taint, and let node affinity compare a label
tolerations:
  - {key: example.com/reliability, operator: Exists}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: example.com/reliability, operator: Gt, values: ["900"]}]
```

### What is matched

The rule reads Pods, pod templates in any kind, and a RuntimeClass's `scheduling`. No release
accepts the operators in a RuntimeClass, even with the gate on. The rule also reads three
`scheduler.alpha.kubernetes.io/` annotations: a pod's `tolerations`, and a Namespace's
`defaultTolerations` and `tolerationsWhitelist`, which the `PodTolerationRestriction` admission
plugin uses.

A finding is only likely in:

- a `tolerations` list outside a pod template, which may not be about nodes;
- a list with a name such as `extraTolerations` or `controller_tolerations` in Helm values,
  variables or patches;
- a script's `helm --set` or `kubectl patch`;
- `tolerationsWhitelist`;
- a manifest that is text inside another object.

The rule ignores node affinity, device tolerations and the schema of a CustomResourceDefinition.

A line that gives a toleration such an operator in a file that Foghorn cannot interpret, such as Go
or TypeScript, is listed as not judged (`toleration-in-code`).
"#,
    sources: &[
        crate::KEP,
        crate::API,
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/node/validation/validation.go",
        "https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/podtolerationrestriction/admission.go",
    ],
    timeline: Some(timeline),
    interests,
    check,
};

pub const OPERATORS: [&str; 2] = ["Gt", "Lt"];

pub fn is_comparison() -> Test {
    Test::OneOf(OPERATORS.map(String::from).into())
}

pub fn timeline() -> Timeline {
    Timeline::new()
        .available("1.35")
        .gate_off("TaintTolerationComparisonOperators")
        .effect("the API server rejects it")
}

const REMEDY: &str = "Use Equal for each value, or Exists with a node affinity that compares a \
                      label; or turn the gate on in the API server and the scheduler.";

fn interests() -> Vec<Interest> {
    let words = ["].operator", "\"tolerations", "/tolerations"];
    let script = Interest::object().kinds(["/"]).at("/**").outside_parts().contains(words);
    let in_fields = toleration::operator_interests(is_comparison());
    let spellings = |operator: &str| {
        ["Op", "Operator.", "\"", "'", ": ", "operator="].map(|start| format!("{start}{operator}"))
    };
    let lines = source_line::interest_near_kubernetes(OPERATORS.into_iter().flat_map(spellings));
    in_fields.into_iter().chain(script.bare_or_embedded()).chain([lines]).collect()
}

/// Whether a line of source code gives a toleration the `Gt` or `Lt` operator. Node affinity has
/// these operators too, so this checks which of the two the preceding lines mention last.
fn is_chosen_in(line: SourceLine) -> bool {
    let context = line.context().replace('_', "");
    let sets_operator = line.settings().into_iter().any(|setting| {
        setting.is_named(&["operator"]) && ["gt", "lt"].iter().any(|word| setting.chooses(word))
    });
    let selectors = ["matchexpressions", "matchfields", "selectorrequirement", "selectorop"];
    let last_selector = selectors.iter().filter_map(|word| context.rfind(word)).max();
    sets_operator && !line.may_be_prose() && context.rfind("toleration") > last_selector
}

/// Reads commands such as `helm --set tolerations[0].operator=Gt` and `kubectl patch`.
fn check_commands(subject: &Subject, report: &mut Report) {
    for line in scripts::command_lines(subject) {
        let mentions = |word| scripts::code_lines(line.text).any(|code| code.contains(word));
        if !mentions("olerations") || mentions("matchExpressions") {
            continue;
        }
        for (name, operator) in line.assignments() {
            if name.ends_with("operator") && OPERATORS.contains(&operator) {
                let message = format!("a toleration uses the {operator} operator");
                report.flag(line.node, message, REMEDY).excerpt(operator).likely();
            }
        }
    }
}

fn check(subject: &Subject, report: &mut Report) {
    if let Some(line) = SourceLine::of(subject) {
        if is_chosen_in(line) {
            let setting = "gives a toleration the Gt or Lt operator";
            line.report(report, "toleration-in-code", setting, None);
        }
        return;
    }
    if subject.identity().kind.is_empty() {
        check_commands(subject, report);
    }
    toleration::each(subject, |toleration| {
        let operator = toleration.text("operator");
        if !OPERATORS.contains(&operator) {
            return;
        }
        let message = format!("{} uses the {operator} operator", toleration.name());
        if toleration.site == Site::RuntimeClass {
            let remedy = "Use Equal or Exists: a RuntimeClass takes no other operator, even with \
                          the gate on.";
            let message = format!("{message} in a RuntimeClass");
            toleration.flag(report, "operator", Timeline::new().provisional(), message, remedy);
        } else {
            toleration.flag(report, "operator", timeline(), message, REMEDY);
        }
    });
}
