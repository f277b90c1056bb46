//! Feature gates that are on while a gate that they need is off.

use std::collections::BTreeMap;

use foghorn_flags::gate_settings::{self, Setting, Value};
use foghorn_flags::{Component, cluster_invocations};
use foghorn_sdk::{NEWEST, Node, Release, Report, Row, Rule, Stage, Subject, Table, Timeline};

use crate::gates::{Life, Maturity};
use crate::{feature_gate, verdicts};

pub(crate) const RULE: Rule = Rule {
    id: "gate-dependency",
    summary: "A feature gate is on while a gate that it needs is off",
    manual: r"
From 1.35 a component does not start if a feature gate is on while a gate that it depends on is off.
Defaults count, so turning a single gate off can be enough. For example,
`GracefulNodeShutdown=false` leaves `GracefulNodeShutdownBasedOnPodPriority` on. `AllAlpha` and
`AllBeta` count too. `AllAlpha=true` fails by itself, because some alpha gates need beta gates that
are off.

### What to do

Turn the needed gate on, or turn off the gates that depend on it.

```yaml
# Before: the kubelet of 1.35 does not start.
featureGates: {GracefulNodeShutdown: false}
---
# After
featureGates:
  GracefulNodeShutdown: false
  GracefulNodeShutdownBasedOnPodPriority: false
  WindowsGracefulNodeShutdown: false
```

### What is matched

The rule reads gates in the same places as `components/feature-gate`, except for k0s's list. The
finding is certain only for the whole command line of a control plane component. Elsewhere an
installer, a flag or a drop-in file may set the other gate.
",
    sources: &[
        "https://github.com/kubernetes/kubernetes/pull/133697",
        "https://github.com/kubernetes/kubernetes/blob/master/pkg/features/kube_features.go",
    ],
    timeline: None,
    interests: feature_gate::RULE.interests,
    check,
};

pub(crate) const DEPENDENCIES: Table = Table::new(include_str!("../data/dependencies.tsv"));

/// The maximum number of gate lists to check in one subject. No real configuration comes close.
const MOST_LISTS: usize = 100;

/// The gates that one component gets from one place, by name.
type Gates<'a> = BTreeMap<&'a str, Setting<'a>>;

fn check(subject: &Subject, report: &mut Report) {
    let runs = cluster_invocations(subject);
    let in_flags = runs.iter().map(|run| {
        let gates: Gates =
            gate_settings::in_flags(run).map(|setting| (setting.gate, setting)).collect();
        let is_all =
            run.complete && !matches!(run.component, Component::Kubelet | Component::KubeProxy);
        (gates, is_all)
    });
    let in_fields =
        by_place(gate_settings::in_fields(subject)).into_iter().map(|gates| (gates, false));
    let lists = in_flags.chain(in_fields).filter(|(gates, _)| is_concerned(gates));
    for (index, (gates, is_all)) in lists.enumerate() {
        if index == MOST_LISTS {
            return subject.give_up(format!("more than the limit of {MOST_LISTS} lists of gates"));
        }
        let certain = is_all && gates.values().all(|setting| setting.certain);
        DEPENDENCIES.rows().for_each(|row| _ = judge(row, &gates, certain, report));
    }
}

/// Groups the settings that follow each other in one mapping or list.
fn by_place<'a>(settings: impl Iterator<Item = Setting<'a>>) -> Vec<Gates<'a>> {
    let mut groups = Vec::<((Option<Node>, Option<Component>), Gates)>::new();
    for setting in settings {
        let place = (setting.node.parent(), setting.component);
        match groups.last_mut().filter(|(last, _)| *last == place) {
            Some((_, gates)) => _ = gates.insert(setting.gate, setting),
            None => groups.push((place, Gates::from([(setting.gate, setting)]))),
        }
    }
    groups.into_iter().map(|(_, gates)| gates).collect()
}

/// Whether any of these settings affects a gate that has a dependency or is a dependency.
fn is_concerned(gates: &Gates) -> bool {
    let sides = DEPENDENCIES.rows().flat_map(|row| [row.get("gate"), row.get("needs")]);
    !gates.is_empty() && sides.chain(["AllAlpha", "AllBeta"]).any(|gate| gates.contains_key(gate))
}

/// Returns whether a gate is on in a release, and the setting that decides this. Returns `None` if
/// that is unknown.
fn state<'g, 'a>(
    gate: &str,
    release: Release,
    gates: &'g Gates<'a>,
) -> Option<(bool, Option<&'g Setting<'a>>)> {
    let state = Life::of(gate, gates.values().next()?.component)?.at(release)?;
    let setting = gates.get(gate).or_else(|| match state.maturity {
        Maturity::Alpha => gates.get("AllAlpha"),
        Maturity::Beta => gates.get("AllBeta"),
        Maturity::Stable | Maturity::Deprecated => None,
    });
    match setting.filter(|_| !state.locked) {
        None => Some((state.default_on, None)),
        Some(setting @ Setting { value: Value::Bool(on), .. }) => Some((*on, Some(setting))),
        Some(_) => None,
    }
}

/// Reports a dependency if it is unmet in any release.
fn judge(row: Row, gates: &Gates, certain: bool, report: &mut Report) -> Option<()> {
    let (gate, needs) = (row.get("gate"), row.get("needs"));
    let since: Release = row.get("since").parse().ok()?;
    let cause_at = |release| match (state(gate, release, gates)?, state(needs, release, gates)?) {
        ((true, turned_on), (false, turned_off)) => turned_off.or(turned_on),
        _ => None,
    };
    let (mut timeline, mut cause, mut was_unmet) = (Timeline::new(), None, false);
    for release in (since.minor..=NEWEST.minor).map(|minor| Release { minor, ..since }) {
        let found = cause_at(release);
        if found.is_some() != was_unmet {
            was_unmet = found.is_some();
            timeline =
                timeline.then(release, if was_unmet { Stage::Removed } else { Stage::Available });
        }
        cause = cause.or(found);
    }
    let cause = cause?;
    let program = cause.component.map_or("the control plane", Component::name);
    let effect = format!("refused from {{release}}: {}", verdicts::does_not_start(program));
    report
        .flag(
            cause.node,
            format!(
                "{program} has the feature gate {gate} on, but that needs {needs}, which is off"
            ),
            format!("Turn `{needs}` on, or `{gate}` off."),
        )
        .timeline(timeline.effect_only(effect))
        .likely_if(!certain)
        .excerpt = cause.excerpt.map(str::to_owned);
    Some(())
}
