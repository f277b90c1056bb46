//! Searches a config for the removed and deprecated settings in `settings.tsv`, which has these
//! columns:
//!
//! | Column | Holds |
//! |---|---|
//! | `plugin` | A row of `plugins.tsv`, or `-` for a key at the top of the config |
//! | `path` | The keys within that plugin's section. `*` is any key, and a final `.*` is anything in a table |
//! | `when` | `set`, `is VALUE`, `is VALUE in version 3`, or `not DEFAULT` |
//! | `timeline` | The containerd releases that deprecate and remove the setting |
//! | `effect` | What happens at the first removal that has shipped, or else at the last milestone |

use std::collections::BTreeSet;

use foghorn_sdk::{Fix, Milestone, Report, Row, Stage, Subject, Table, Timeline};

use crate::config::{self, version_of_name};
use crate::entry::{Entry, Written};
use crate::timelines::{self, PRODUCT};

const SETTINGS: Table = Table::new(include_str!("../data/settings.tsv"));

/// A removed runtime and its successor. They take the same options, so `--fix` can swap them.
const RUNC: [&str; 2] = ["io.containerd.runc.v1", "io.containerd.runc.v2"];

pub struct Setting {
    row: Row,
    plugin: &'static str,
    keys: Vec<&'static str>,
    is_table: bool,
}

fn is_shipped_removal(milestone: &Milestone) -> bool {
    milestone.stage == Stage::Removed && !milestone.planned
}

impl Setting {
    fn all() -> impl Iterator<Item = Self> {
        SETTINGS.rows().map(|row| {
            let table = row.get("path").strip_suffix(".*");
            let keys = table.unwrap_or(row.get("path")).split('.').collect();
            Self { row, plugin: row.get("plugin"), keys, is_table: table.is_some() }
        })
    }

    /// Whether the newest containerd has removed the setting in a way that does harm.
    pub fn is_removed(&self) -> bool {
        self.row.get_timeline("timeline").milestones.last().is_some_and(is_shipped_removal)
    }

    /// If the entry uses this setting, returns how many keys at the start of the entry's path name
    /// the setting.
    fn depth_in(&self, entry: &Entry) -> Option<usize> {
        let is_edit = matches!(entry.written, Written::Text { header: None, .. });
        let (version, keys) = match (entry.in_plugin(), &entry.path[..]) {
            (Some((name, keys)), _) => (version_of_name(self.plugin, name)?, keys),
            (None, keys) if self.plugin == "-" => (2, keys),
            // An edit such as `sed` gives a key without its table. Only the CRI plugin's keys are
            // distinctive enough to recognise on their own.
            (None, [key]) if is_edit && self.plugin == "runtime" && !self.is_table => {
                let fits = self.keys.last() == Some(&&**key) && key != "bin_dir";
                return (fits && self.accepts(entry, 2)).then_some(1);
            }
            _ => return None,
        };
        let inside = keys.len().checked_sub(self.keys.len())?;
        let fits = self.keys.iter().zip(keys).all(|(wanted, key)| *wanted == "*" || wanted == key);
        (fits && self.is_table == (inside > 0) && self.accepts(entry, version))
            .then_some(entry.path.len() - inside)
    }

    fn accepts(&self, entry: &Entry, version: u8) -> bool {
        let is_set = entry.is_set() && (self.is_table || !entry.is_unknown());
        match Vec::from_iter(self.row.get("when").split(' '))[..] {
            ["is", value] => entry.value == value,
            ["is", value, "in", "version", "3"] => entry.value == value && version == 3,
            ["not", default] => is_set && entry.value.trim_end_matches(".0") != default,
            _ => is_set,
        }
    }

    /// Returns the finding's message. It quotes nothing from the config, which may contain
    /// credentials.
    fn message(&self) -> String {
        let section = match self.plugin {
            "-" | "runtime" | "images" => String::new(),
            plugin => format!(" of the {plugin} plugin"),
        };
        let value =
            self.row.get("when").strip_prefix("is ").and_then(|rest| rest.split(' ').next());
        let value = value.map(|value| format!(" to {value}")).unwrap_or_default();
        let name = self.keys.join(".");
        let name = name.trim_start_matches("containerd.");
        format!("containerd's config sets {name}{section}{value}")
    }

    /// Returns the setting's timeline in Kubernetes releases, and its timeline in containerd
    /// releases.
    fn timelines(&self) -> [Timeline; 2] {
        let mut life =
            Timeline { product: Some(PRODUCT.into()), ..self.row.get_timeline("timeline") };
        let (effect, steps) = (self.row.get("effect"), &mut life.milestones);
        let (first, last) = (steps[0].release, steps[steps.len() - 1].clone());
        if effect != "-" {
            let at = steps.iter().position(is_shipped_removal).unwrap_or(steps.len() - 1);
            let worded = Timeline::always(effect).milestones.pop();
            steps[at].effect = worded.and_then(|milestone| milestone.effect);
        }
        let kubernetes = if is_shipped_removal(&last) {
            timelines::removed_in(last.release, effect)
        } else if last.planned {
            let end = last.release;
            Timeline::always(format!(
                "deprecated since {PRODUCT} {first}, planned for removal in {end}"
            ))
        } else {
            Timeline::always(effect.replace("{release}", &format!("{PRODUCT} {}", last.release)))
        };
        [kubernetes, life]
    }
}

/// Reports each use of the wanted settings. A table is reported once, however many keys it has.
pub fn report_uses(subject: &Subject, report: &mut Report, is_wanted: fn(&Setting) -> bool) {
    let settings = Vec::from_iter(Setting::all().filter(is_wanted));
    for config in config::all(subject) {
        for setting in &settings {
            let mut seen = BTreeSet::new();
            for entry in &config.entries {
                let depth = setting.depth_in(entry);
                let Some(depth) = depth.filter(|&depth| seen.insert(&entry.path[..depth])) else {
                    continue;
                };
                // Within one string, every use of a key has the same location and excerpt, so
                // report only the first.
                let is_only_use =
                    !setting.is_table && matches!(entry.written, Written::Text { .. });
                for timeline in setting.timelines() {
                    let finding =
                        entry.flag(depth, report, &setting.message(), setting.row.get("remedy"));
                    finding.timeline(timeline).likely_if(!config.is_applied);
                    if matches!(entry.written, Written::DottedKey) && entry.value == RUNC[0] {
                        finding.fix(Fix::new().set(entry.node.pointer(), RUNC[1]));
                    }
                }
                if is_only_use {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_complete() {
        SETTINGS.verify().unwrap();
        for setting in Setting::all() {
            let (row, [_, life]) = (setting.row, setting.timelines());
            assert!(setting.plugin == "-" || !config::name_in(setting.plugin, 2).is_empty());
            assert!(row.get("when") == "set" || row.get("when").contains(' '), "{row:?}");
            assert!(row.get("effect") != "-" || life.milestones.last().unwrap().planned, "{row:?}");
            assert!(row.get("source").starts_with("https://"), "{row:?}");
        }
    }
}
