//! Parses and validates a fault's file, and generates the Rust code for its `Fault`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::exposure::Exposure;
use crate::manual;
use crate::version::Version;

/// The longest id of a fault. Foghorn refers to a fault's timeline by the name `fault-ID`, and it
/// refuses a policy in which such a name has more than 63 characters.
const LONGEST_ID: usize = 57;

/// A task's title has at most 100 characters, and `{subject}` needs some of them.
const LONGEST_ACTION: usize = 80;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub summary: String,
    pub symptom: String,
    pub details: Option<String>,
    pub workaround: Option<String>,
    action: Option<String>,
    sources: Vec<String>,
    #[serde(default)]
    affected: Vec<Range>,
    pub step: Option<Version>,
    #[serde(default)]
    hazard: bool,
    #[serde(default)]
    platforms: Vec<String>,
    pub product: Option<String>,
    #[serde(default)]
    pub everyone: bool,
    #[serde(default)]
    pub exposed: Vec<Exposure>,
}

/// The patches from `from` up to, but not including, `fixed`.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    pub from: Version,
    pub fixed: Option<Version>,
}

impl Fault {
    pub fn read(file: &Path) -> Result<Self> {
        Ok(toml_edit::de::from_str(&fs::read_to_string(file)?)?)
    }

    /// Generates the Rust code for this fault. `platforms` has the title of each known platform, by
    /// its name.
    pub fn code(&self, id: &str, platforms: &BTreeMap<String, String>) -> Result<String> {
        self.check(id)?;
        let mut titles = Vec::new();
        for name in &self.platforms {
            let title = platforms.get(name);
            titles
                .push(title.with_context(|| format!("`platforms`: `{name}` is unknown"))?.clone());
        }
        let (mut exposures, mut words) = (Vec::new(), Vec::new());
        for (exposure, number) in self.exposed.iter().zip(1..) {
            exposures
                .push(exposure.code().with_context(|| format!("entry {number} of `exposed`"))?);
            words.extend(exposure.embedded_words());
        }
        Ok(format!(
            "Fault {{ id: {id:?}, summary: {:?}, symptom: {:?}, manual: {:?}, action: {:?}, \
             remedy: {:?}, sources: &{:?}, impact: Impact::{}, product: {:?}, platforms: &{:?}, \
             milestones: &[{}], exposures: &[{}], embedded_words: &{words:?} }}",
            self.summary,
            self.symptom,
            manual::write(self, &titles),
            self.action,
            self.remedy(),
            self.sources,
            if self.is_note() { "Note" } else { "Fault" },
            self.product,
            self.platforms,
            self.milestones().join(", "),
            exposures.join(", "),
        ))
    }

    fn check(&self, id: &str) -> Result<()> {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        ensure!(
            id.len() <= LONGEST_ID && id.chars().all(is_allowed),
            "its name must be at most {LONGEST_ID} lower-case letters, digits and hyphens"
        );
        for (key, text) in [("summary", &self.summary), ("symptom", &self.symptom)] {
            let is_clause = !text.is_empty() && !text.contains('\n') && !text.ends_with('.');
            ensure!(is_clause, "`{key}` must be one line with no full stop");
        }
        ensure!(
            !self.sources.is_empty() && self.sources.iter().all(|url| url.starts_with("https://")),
            "`sources` must list URLs that start with https://"
        );
        ensure!(
            self.everyone == self.exposed.is_empty(),
            "it needs either `everyone = true` or `exposed`"
        );
        let is_title = |text: &String| text.len() <= LONGEST_ACTION && !text.ends_with('.');
        ensure!(
            self.action.as_ref().map_or(self.everyone, is_title),
            "`exposed` needs an `action` of at most {LONGEST_ACTION} characters, with no full stop"
        );
        for range in &self.affected {
            let is_ordered = range.fixed.is_none_or(|fixed| range.from < fixed);
            ensure!(is_ordered, "`affected`: {} is not before its `fixed`", range.from);
        }
        for [earlier, later] in self.affected.array_windows() {
            let is_ordered = earlier.fixed.is_some_and(|fixed| fixed <= later.from);
            ensure!(is_ordered, "`affected`: the range before {} must end by then", later.from);
        }
        match (self.step, &self.ranges()[..]) {
            (None, []) => bail!("it needs `affected` or `step`"),
            (None, _) => ensure!(!self.hazard, "`hazard` needs `step`"),
            (Some(_), []) => ensure!(!self.everyone, "`everyone` needs `affected`"),
            (Some(step), [range]) if range.from.is_same_release(step) => {}
            (Some(_), _) => bail!("with `step`, `affected` must be one range that starts there"),
        }
        Ok(())
    }

    /// Returns the affected patches, with adjacent ranges merged.
    pub fn ranges(&self) -> Vec<Range> {
        let runs = self.affected.chunk_by(|earlier, later| earlier.fixed == Some(later.from));
        runs.map(|run| Range { from: run[0].from, fixed: run[run.len() - 1].fixed }).collect()
    }

    pub fn is_note(&self) -> bool {
        self.affected.is_empty() && !self.hazard
    }

    fn is_fixed(&self) -> bool {
        self.affected.iter().any(|range| range.fixed.is_some_and(|fixed| fixed.patch > 0))
            || self.affected.last().is_some_and(|range| range.fixed.is_some())
    }

    fn milestones(&self) -> Vec<String> {
        let mut ranges = self.ranges();
        if ranges.is_empty() {
            ranges.extend(self.step.map(|from| Range { from, fixed: None }));
        }
        let start = if self.step.is_some() { "Changed" } else { "Deprecated" };
        let of_range = |Range { from, fixed }| {
            [Some(from.milestone(start)), fixed.map(|fixed| fixed.milestone("Available"))]
        };
        ranges.into_iter().flat_map(of_range).flatten().collect()
    }

    /// A version with the name of its product, unless that is Kubernetes.
    pub fn with_product(&self, version: String) -> String {
        match &self.product {
            Some(product) => format!("{product} {version}"),
            None => version,
        }
    }

    pub fn remedy(&self) -> &str {
        self.workaround.as_deref().map(str::trim).unwrap_or(if self.is_fixed() {
            "No workaround is known, so go to a patch that has the fix."
        } else {
            "No workaround is known. Try the upgrade on a test cluster first."
        })
    }
}
