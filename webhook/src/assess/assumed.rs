//! The platform, current release and gates that a report assumes, with the evidence for each. This
//! is the JSON key `upgrade`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::observed::Observed;
use crate::contract::{Observation, Version};
use crate::judge::{Basis, Judge};
use crate::source::Source;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Assumed {
    /// The version that runs now, with its patch number if that is known.
    pub from: Option<String>,
    pub platform: Option<String>,
    /// For each target that names a patch, its whole version.
    pub patches: BTreeMap<String, String>,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Platform,
    From,
    Gate,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Evidence {
    pub what: Topic,
    /// The value as reports show it, such as `EKS`, `1.32` or `KMSv1=true`.
    pub value: String,
    pub by: Basis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

impl Assumed {
    pub fn of(judge: &Judge, observed: &Observed) -> Self {
        let (upgrade, mut assumed) = (judge.upgrade(), Self::default());
        let mut add = |what, value, by, shows: &dyn Fn(&Observation) -> bool| {
            let places = observed.iter().filter(|(seen, _)| by == Basis::Files && shows(seen));
            let source = places.filter_map(|(_, source)| source).next().cloned();
            assumed.evidence.push(Evidence { what, value, by, source });
        };
        if let Some((platform, by)) = &upgrade.platform {
            add(Topic::Platform, platform.title.clone(), *by, &|seen| {
                *seen == Observation::Platform(platform.name.clone())
            });
        }
        if let Some((from, by)) = &upgrade.from {
            add(Topic::From, from.to_string(), *by, &|seen| {
                let (Observation::Release(text) | Observation::NodeRelease(text)) = seen else {
                    return false;
                };
                text.parse::<Version>().is_ok_and(|version| version.release == from.release)
            });
        }
        for (gates, doubt) in [(&upgrade.gates, ""), (&upgrade.possible_gates, "possibly ")] {
            for (name, on) in gates {
                let setting = Observation::Gate(name.clone(), *on);
                add(Topic::Gate, format!("{doubt}{name}={on}"), Basis::Files, &|seen| {
                    *seen == setting
                });
            }
        }
        let patches = judge
            .targets
            .iter()
            .filter_map(|target| Some((target.to_string(), format!("{target}.{}", target.patch?))));
        Self {
            from: upgrade.from.as_ref().map(|(from, _)| from.to_string()),
            platform: upgrade.platform.as_ref().map(|(platform, _)| platform.name.clone()),
            patches: patches.collect(),
            ..assumed
        }
    }
}
