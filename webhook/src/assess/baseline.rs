//! Reads, writes and applies a baseline: the findings that a team has accepted for now.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::blind_spots::BlindSpots;
use super::claims::{Claims, Entry};
use super::notices::Theme;
use super::{Finding, Repeats, Report, source_line};
use crate::judge::Level;
use crate::syntax::typed::Origin;
use crate::text::counted;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    schema_version: u32,
    findings: Vec<Entry>,
}

/// The number of findings that a baseline lists for each fingerprint, for use in admission. Levels
/// are ignored: an object that was in the cluster may be restored, even if its finding has become
/// more severe since.
#[derive(Default)]
pub struct Listed(HashMap<String, usize>);

impl Listed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns, for each finding of one object, whether the baseline lists it.
    pub fn covers(&self, findings: &[Finding]) -> Vec<bool> {
        let mut used = HashMap::<_, usize>::new();
        let mut take = |fingerprint: String| {
            let Some(&count) = self.0.get(&fingerprint) else { return false };
            let used = used.entry(fingerprint).or_default();
            *used += 1;
            *used <= count
        };
        let covers =
            |finding: &Finding| !self.is_empty() && finding.fingerprints_anywhere().any(&mut take);
        findings.iter().map(covers).collect()
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let origin = Origin::open(path).context("no baseline; make one with --update-baseline")?;
        Self::parse(&origin)
    }

    /// Reads the baseline that `--update-baseline` is about to replace. Any other kind of file is
    /// refused, since it would be overwritten.
    pub fn read_to_update(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let name = path.display();
        let refusal =
            || format!("{name} was left as it is; to replace it with a baseline, delete it first");
        ensure!(path.is_file(), "{name} is not a file, so it cannot be the baseline");
        let origin = Origin::open(path).with_context(refusal)?;
        if origin.text.trim().is_empty() {
            return Ok(Self::default());
        }
        let baseline = Self::parse(&origin).with_context(refusal)?;
        // A JSON report with no findings would parse as a baseline too.
        let keys: BTreeMap<String, serde::de::IgnoredAny> =
            serde_json::from_str(&origin.text).unwrap_or_default();
        ensure!(keys.len() == 2, "{}: it has other keys than a baseline", refusal());
        Ok(baseline)
    }

    fn parse(origin: &Origin) -> Result<Self> {
        // Do not show the parser's message, because it can quote a value from the file.
        let baseline: Self = serde_json::from_str(&origin.text).map_err(|error| {
            let cause = match error.classify() {
                serde_json::error::Category::Data => "a key is missing or has a wrong value",
                serde_json::error::Category::Eof => "its JSON is cut short",
                _ => "it is not valid JSON",
            };
            let (name, line, column) = (&origin.name, error.line(), error.column());
            anyhow!("{name} is not a baseline: {cause} (line {line}, column {column})")
        })?;
        ensure!(
            baseline.schema_version == VERSION,
            "{} is a baseline of version {}; this Foghorn reads {VERSION}",
            origin.name,
            baseline.schema_version
        );
        Ok(baseline)
    }

    /// Returns a baseline that accepts every finding of a report, in an order that does not depend
    /// on line numbers. It keeps the old entries that this run could not have seen, and also
    /// returns how many findings those cover.
    ///
    /// `later` has the findings at releases beyond the targets. They are stored with the level
    /// `ok`. When they start to matter, a server still admits them, but a report shows them.
    pub fn updated(self, report: &Report, later: &[Finding]) -> (Self, usize) {
        let (spots, mut counts) = (BlindSpots::of(&report.tally), BTreeMap::<_, usize>::new());
        let mut levels = HashMap::<_, Vec<Level>>::new();
        let mut repeats = Repeats::default();
        let now = HashSet::<_>::from_iter(
            report.tally.findings.iter().map(|finding| repeats.number(finding.fingerprint())),
        );
        let mut repeats = Repeats::default();
        let later = later.iter().filter(|finding| {
            finding.pool.is_none()
                && finding.level() >= Level::Warning
                && !now.contains(&repeats.number(finding.fingerprint()))
        });
        let present = report.tally.findings.iter().zip(source_line_ids(&report.tally.findings));
        let present = present.map(|(finding, line)| (finding, finding.level(), line));
        for (finding, level, line) in present.chain(later.map(|finding| (finding, Level::Ok, None)))
        {
            // Store a node's finding under its pool, because nodes come and go.
            let (object, fingerprint) = match &finding.pool {
                Some(pool) => (pool.name.clone(), pool.fingerprint.clone()),
                None => (finding.object.to_string(), finding.fingerprint()),
            };
            finding.fingerprints().for_each(|known| levels.entry(known).or_default().push(level));
            let place = spots.whereabouts(finding);
            let key = (object, finding.rule_id().into(), fingerprint, level, place, line);
            *counts.entry(key).or_default() += 1;
        }
        let (hidden, visible): (Vec<_>, Vec<_>) = self
            .findings
            .into_iter()
            .partition(|entry| spots.could_hide(&entry.rule, &entry.place));
        // A current finding replaces its old entry, unless its level is now lower. The level can
        // drop because this run had less information, so the old entry must be kept.
        let mut unmatched = |entry: &Entry| {
            let found = levels.entry(entry.fingerprint.clone()).or_default();
            entry.count
                - found.extract_if(.., |level| *level >= entry.level).take(entry.count).count()
        };
        visible.iter().for_each(|entry| _ = unmatched(entry));
        let mut kept = 0_usize;
        for entry in hidden {
            let count @ 1.. = unmatched(&entry) else { continue };
            let Entry { rule, object, level, fingerprint, place, source_line, .. } = entry;
            let total =
                counts.entry((object, rule, fingerprint, level, place, source_line)).or_default();
            (*total, kept) = (total.saturating_add(count), kept.saturating_add(count));
        }
        let entries = counts.into_iter().map(
            |((object, rule, fingerprint, level, place, source_line), count)| Entry {
                source_line,
                rule,
                object,
                level,
                count,
                fingerprint,
                place,
            },
        );
        (Self { schema_version: VERSION, findings: entries.collect() }, kept)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        crate::files::write_atomically(
            path,
            (serde_json::to_string_pretty(self)? + "\n").as_bytes(),
        )
    }

    /// Returns the fingerprints in the form that the admission server uses.
    pub fn listed(self) -> Listed {
        let mut counts = HashMap::<_, usize>::new();
        for entry in self.findings {
            let count = counts.entry(entry.fingerprint).or_default();
            *count = count.saturating_add(entry.count);
        }
        Listed(counts)
    }

    /// Removes the findings that this baseline accepts from a report. A finding is accepted if its
    /// source line is listed, and its level has not risen.
    pub fn subtract_from(self, report: &mut Report) {
        let tally = &mut report.tally;
        let (spots, lines) = (BlindSpots::of(tally), source_line::group(&tally.findings));
        let (accepted, stale) = Claims::new(self.findings, &spots).settle(&tally.findings, &lines);
        let lines = lines.iter().zip(accepted).filter(|(_, is_accepted)| *is_accepted);
        let lines = Vec::from_iter(lines.map(|(line, _)| line));
        tally.baselined = lines.len();
        let accepted: HashSet<_> = lines.into_iter().flatten().collect();
        let silenced = accepted.iter().map(|&&at| &tally.findings[at]);
        let asked_about =
            silenced.filter(|finding| Some(finding.rule_id()) == report.why.as_deref());
        tally.traces.extend(asked_about.map(Finding::trace_baselined));
        let mut positions = 0..;
        tally.findings.retain(|_| positions.next().is_some_and(|at| !accepted.contains(&at)));
        // Give one notice for a source line, although it has an entry for each overlay.
        let mut seen = HashSet::new();
        for Entry { count, rule, object, source_line, .. } in stale {
            if source_line.is_none_or(|line| seen.insert(line)) {
                let place = format!("{rule} in {object}");
                let notice =
                    format!("stale baseline entry: {} of {place}", counted(count, "finding"));
                tally.similar_notices.add(Theme::StaleEntry, place, notice);
            }
        }
    }
}

/// Returns the [`Entry::source_line`] of each finding.
fn source_line_ids(findings: &[Finding]) -> Vec<Option<String>> {
    let (mut ids, mut repeats) = (vec![None; findings.len()], Repeats::default());
    for line in source_line::group(findings) {
        let rendered = line.iter().map(|&at| &findings[at]).filter(|finding| finding.is_rendered());
        if let Some(finding) = rendered.min_by_key(|finding| finding.lineage.as_written.is_none()) {
            let (fingerprint, earlier) = repeats.number(finding.source_fingerprint());
            line.into_iter()
                .for_each(|at| ids[at] = Some(format!("{fingerprint}:{}", earlier + 1)));
        }
    }
    ids
}
