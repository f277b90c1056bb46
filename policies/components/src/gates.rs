//! Reads the table of feature gates, and derives timelines from it.

use foghorn_flags::Component;
use foghorn_sdk::{NEWEST, Release, Stage, Start, Table, Timeline};

/// Each gate has a row whose `component` is `*`, and another row for any component in which its
/// history differs.
pub(crate) const GATES: Table = Table::new(include_str!("../data/gates.tsv"));

/// The first release that the tables cover. Anything that they date to this release may be older.
pub(crate) const OLDEST: Release = Release { major: 1, minor: 16 };

/// A gate's maturity and default, from one release until the next state. A state after [`NEWEST`]
/// is only planned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct State {
    since: Release,
    /// The first patch of that release to which the state applies.
    patch: u16,
    pub(crate) maturity: Maturity,
    pub(crate) default_on: bool,
    pub(crate) locked: bool,
}

impl State {
    fn start(self) -> Option<Start> {
        (self.patch > 0).then_some(Start::Patch(self.patch))
    }
}

/// A gate's maturity. Components log a warning if a stable or deprecated gate is set, because it
/// will be removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Maturity {
    Alpha,
    Beta,
    Stable,
    Deprecated,
}

/// Adds a milestone, and marks it as planned if its release has not shipped.
fn with_milestone(
    timeline: Timeline,
    release: Release,
    start: Option<Start>,
    stage: Stage,
) -> Timeline {
    let timeline = timeline.then_at(release, start, stage);
    if release > NEWEST { timeline.planned() } else { timeline }
}

/// A gate's history: its states in order, and the release that removes it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Life {
    states: Vec<State>,
    removed: Option<Release>,
}

/// The name of every gate, once.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GATES.rows().filter(|row| row.get("component") == "*").map(|row| row.get("gate"))
}

impl Life {
    /// Returns a gate's history in one component, or its usual history if no component is given.
    pub(crate) fn of(gate: &str, component: Option<Component>) -> Option<Self> {
        let row = |wanted| GATES.find(gate).find(|row| row.get("component") == wanted);
        let row = component.and_then(|component| row(component.name())).or_else(|| row("*"))?;
        Self::parse(row.get("life"))
    }

    /// Reads comma-separated states, each `RELEASE STAGE on|off [locked]` or `RELEASE removed`,
    /// then `planned` if it is past [`NEWEST`]. A state may start at a patch.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut life = Self::default();
        for step in foghorn_sdk::steps(text).ok()? {
            let (since, patch) = match step.start {
                None => (step.release, 0),
                Some(Start::Patch(patch)) => (step.release, patch),
                Some(_) => return None,
            };
            let is_repeated =
                life.states.last().is_some_and(|last| (last.since, last.patch) == (since, patch));
            if life.removed.is_some() || is_repeated {
                return None;
            }
            match step.words[..] {
                ["removed"] if patch == 0 => life.removed = Some(since),
                [stage, default @ ("on" | "off"), ref lock @ ..]
                    if matches!(lock, [] | ["locked"]) =>
                {
                    life.states.push(State {
                        since,
                        patch,
                        maturity: match stage {
                            "alpha" => Maturity::Alpha,
                            "beta" => Maturity::Beta,
                            "stable" => Maturity::Stable,
                            "deprecated" => Maturity::Deprecated,
                            _ => return None,
                        },
                        default_on: default == "on",
                        locked: !lock.is_empty(),
                    })
                }
                _ => return None,
            }
        }
        (life != Self::default()).then_some(life)
    }

    /// Returns the timeline of setting the gate to this value, or `None` if every release accepts
    /// that without a warning. `refusal` says what happens if the gate is locked to the other
    /// value.
    pub(crate) fn of_setting(&self, value: bool, refusal: &str) -> Option<Timeline> {
        let first = self.states.first()?;
        let mut timeline = Timeline::new();
        if first.since > OLDEST {
            timeline = with_milestone(timeline, first.since, first.start(), Stage::Available);
        }
        let end = match self.removed {
            Some(end) if end > NEWEST => format!(", planned for removal in {end}"),
            Some(end) => format!(", removed in {end}"),
            None => String::new(),
        };
        let mut stage = Stage::Available;
        for state in &self.states {
            let next = match state {
                State { locked: true, default_on, .. } if *default_on != value => Stage::Removed,
                State { maturity: Maturity::Stable | Maturity::Deprecated, .. } => {
                    Stage::Deprecated
                }
                _ => Stage::Available,
            };
            if next != stage {
                stage = next;
                timeline = with_milestone(timeline, state.since, state.start(), stage);
                let (stable, locked) = if state.since > NEWEST {
                    ("planned to be stable from", "planned to be locked")
                } else {
                    ("stable since", "locked")
                };
                let warning = "it still works, but the gate is due for removal";
                timeline = match stage {
                    Stage::Deprecated if state.maturity == Maturity::Stable => {
                        timeline.saying_only(format!("{stable} {{release}}{end}: {warning}"))
                    }
                    Stage::Deprecated => timeline.saying(warning),
                    Stage::Removed => timeline.saying_only(format!(
                        "{locked} to {} from {{release}}{end}: {refusal}",
                        !value
                    )),
                    _ => timeline,
                };
            }
        }
        if let Some(removed) = self.removed.filter(|_| stage != Stage::Removed) {
            timeline = with_milestone(timeline, removed, None, Stage::Removed);
        }
        (!timeline.milestones.is_empty()).then_some(timeline)
    }

    /// The release from which this value is refused because the gate is locked to the other.
    pub(crate) fn locked_against(&self, value: bool) -> Option<Release> {
        let against = |state: &&State| state.locked && state.default_on != value;
        self.states.iter().rev().take_while(against).last().map(|state| state.since)
    }

    /// Returns the release from which this setting can be deleted: the gate defaults to this value
    /// from then on, and ends up locked to it.
    pub(crate) fn redundant_from(&self, value: bool) -> Option<Release> {
        self.shipped().next_back().filter(|last| last.locked)?;
        let same = self.shipped().rev().take_while(|state| state.default_on == value);
        // If the default changed in a patch release, wait for the next minor release, because
        // earlier patches have the other value.
        same.last().map(|state| Release {
            minor: state.since.minor + u16::from(state.patch > 0),
            ..state.since
        })
    }

    fn shipped(&self) -> impl DoubleEndedIterator<Item = &State> {
        self.states.iter().filter(|state| state.since <= NEWEST)
    }

    /// Returns the gate's state in the newest patch of a release, or `None` if that release does
    /// not have the gate.
    pub(crate) fn at(&self, release: Release) -> Option<State> {
        let state = self.states.iter().rfind(|state| state.since <= release)?;
        self.removed.is_none_or(|removed| release < removed).then_some(*state)
    }

    /// Returns the timeline of a feature that needs this gate. `set` is the value that the config
    /// gives the gate, if any. The feature counts as available before the gate exists and after it
    /// is removed.
    pub(crate) fn of_dependant(&self, gate: &str, set: Option<bool>) -> Timeline {
        let mut timeline = Timeline::new().available("always");
        for state in self.shipped() {
            timeline = timeline.then_at(state.since, state.start(), Stage::Available);
            if !state.locked {
                let on = set.unwrap_or(state.default_on);
                timeline = if on { timeline.gate_on(gate) } else { timeline.gate_off(gate) };
            }
        }
        timeline
    }
}
