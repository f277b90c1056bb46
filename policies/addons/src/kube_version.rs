//! Charts whose `kubeVersion` excludes a release.

use foghorn_sdk::{Interest, Report, Rule, Stage, Subject, Timeline};
use foghorn_versions::Constraint;

use crate::chart::CHART;
use crate::{HORIZON, release};

pub const RULE: Rule = Rule {
    id: "kube-version",
    summary: "A chart's kubeVersion excludes the release",
    manual: r#"
Helm refuses to install or upgrade a chart if the cluster does not satisfy the chart's
`kubeVersion`. A deployed release keeps running, but you can no longer change it with that chart.

### What to do

Use a version of the chart that allows the release, or widen the constraint.

```yaml
# Before
kubeVersion: ">= 1.24.0-0 < 1.31.0-0"
# After
kubeVersion: ">= 1.24.0-0"
```

### What is matched

The rule reads a Chart.yaml and the chart of a deployed release. It reports an error at a release if
none of that release's patches satisfies the constraint. As in Helm, `<= 1.30` allows every patch of
1.30, and `<= 1.30.0` only the first.

The rule ignores library charts, which are never installed. Helm ignores a subchart's constraint, so
a finding in a subchart is only likely.
"#,
    sources: &[
        "https://helm.sh/docs/topics/charts/#the-kubeversion-field",
        "https://github.com/helm/helm/blob/main/pkg/action/action.go",
        "https://github.com/Masterminds/semver/blob/master/constraints.go",
    ],
    timeline: None,
    interests: || vec![Interest::object().kinds([CHART]).at("/kubeVersion")],
    check,
};

fn check(chart: &Subject, report: &mut Report) {
    let is_installed = chart.is_one_of(&[CHART]) && chart.root().text("type") != Some("library");
    let Some(field) = chart.at("/kubeVersion").filter(|_| is_installed) else { return };
    let Some(text) = field.scalar() else { return };
    if text.is_empty() || text.contains(['$', '{', '%']) {
        return;
    }
    let message = format!("the chart asks for Kubernetes `{text:.100}`");
    let Some(constraint) = Constraint::parse(&text) else {
        let timeline = Timeline::new().effect_only("Helm refuses a constraint that it cannot read");
        let remedy = "Write a constraint such as `>= 1.24.0-0`.";
        report.flag(field, message, remedy).timeline(timeline).likely();
        return;
    };
    let mut timeline = Timeline::new().effect_only("Helm refuses to install or upgrade it");
    for minor in 0..=HORIZON {
        let stage = if constraint.allows(minor) { Stage::Available } else { Stage::Removed };
        if timeline.milestones.last().is_none_or(|last| last.stage != stage) {
            timeline = timeline.then(release(minor), stage);
        }
    }
    let remedy = "Use a version of the chart that allows the release, or widen its kubeVersion.";
    // An unquoted constraint is only likely, because YAML reads 1.30 as the number 1.3.
    report.flag(field, message, remedy).timeline(timeline).likely_if(field.as_str().is_none());
}
