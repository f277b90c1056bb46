//! Matches the entries of a baseline with the findings of a run.
//!
//! A source line *claims* an entry when it is matched with that entry, which uses the entry up. A
//! baseline has an entry for each rendered object, but it accepts whole source lines. If a line
//! claims any entry, it is accepted in every overlay. A line claims all the entries that were
//! written for it, so that none is left over to accept a new line.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Finding;
use super::blind_spots::{BlindSpots, Whereabouts};
use super::source_line::base_of;
use crate::judge::Level;
use crate::source::paths::{KUSTOMIZATION_FILES, read_yaml};

/// Accepted findings that have the same fingerprint.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub rule: String,
    pub object: String,
    pub level: Level,
    pub count: usize,
    pub fingerprint: String,
    /// For a rendered object: the fingerprint of its source line, a colon, and a number that tells
    /// equal lines apart. The entries for all overlays of a line share it. Older baselines lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<String>,
    #[serde(flatten)]
    pub place: Whereabouts,
}

/// The findings of one source line.
struct Line<'f> {
    /// The findings, each with the file that a baseline records for it.
    findings: Vec<(&'f Finding, Option<String>)>,
    level: Level,
    /// For a rendered line: the real paths of its file and of the nearest folder with a
    /// kustomization.
    home: Vec<PathBuf>,
    /// The real paths of the folders that it was rendered from.
    renderers: HashSet<PathBuf>,
    /// The highest level among the baseline entries that this line has been matched with.
    accepted: Option<Level>,
}

impl<'f> Line<'f> {
    fn new(findings: impl Iterator<Item = &'f Finding>, spots: &BlindSpots) -> Self {
        let findings =
            Vec::from_iter(findings.map(|finding| (finding, spots.whereabouts(finding).file)));
        let level = findings.iter().map(|(finding, _)| finding.level()).max().unwrap_or_default();
        let rendered = findings.iter().find(|(finding, _)| finding.is_rendered());
        let mut home = Vec::new();
        if let Some(source) = rendered.and_then(|(finding, _)| finding.location.source()) {
            let file = spots.real(&source.in_repository().file);
            home.extend(base_of(&file).map(Into::into));
            home.push(file);
        }
        let files = findings.iter().filter(|(finding, _)| finding.is_rendered());
        let folder = |file: &String| Some(spots.real(file).parent()?.into());
        let renderers = files.filter_map(|(_, file)| folder(file.as_ref()?)).collect();
        Self { findings, level, home, renderers, accepted: None }
    }

    fn has_file(&self, entry: &Entry) -> bool {
        self.findings.iter().any(|(_, file)| *file == entry.place.file)
    }

    fn as_written(&self) -> Option<&'f String> {
        self.findings.iter().find_map(|(finding, _)| finding.lineage.as_written.as_ref())
    }

    /// Whether an overlay could have made this line's object from the object in a baseline entry,
    /// by giving it another namespace or adding to its name.
    fn may_be_copy_of(&self, entry: &Entry) -> bool {
        let (kind, name) = entry.object.split_once(' ').unwrap_or_default();
        let name = name.rsplit('/').next().unwrap_or_default();
        let is_copy = |finding: &Finding| {
            finding.rule_id() == entry.rule
                && finding.object.kind == kind
                && finding.object.name.contains(name)
        };
        self.renderers.len() > usize::from(self.renders_base())
            && self.findings.iter().any(|(finding, _)| is_copy(finding))
    }

    /// Whether the kustomization that the line is in was rendered by itself.
    fn renders_base(&self) -> bool {
        self.home.iter().any(|home| self.renderers.contains(home))
    }

    /// Returns the fingerprint of the finding in each rendered object, followed by its fingerprint
    /// in the source file, before any overlay renamed the object.
    fn fingerprints(&self) -> Vec<String> {
        let rendered = self.findings.iter().map(|(finding, _)| finding.fingerprint());
        rendered.chain(self.as_written().cloned()).collect()
    }
}

/// The entries of a baseline. An entry's count goes down each time a source line is matched with
/// it, so it cannot accept more findings than it lists.
pub struct Claims<'s> {
    entries: Vec<Entry>,
    spots: &'s BlindSpots,
    /// The indexes of the entries, keyed both by their fingerprint and by their source line's
    /// fingerprint.
    by_fingerprint: HashMap<String, Vec<usize>>,
    /// The highest level among the entries of each source line.
    line_levels: HashMap<String, Level>,
    claimed_lines: HashSet<String>,
}

impl<'s> Claims<'s> {
    pub fn new(entries: Vec<Entry>, spots: &'s BlindSpots) -> Self {
        let (mut by_fingerprint, mut line_levels) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (at, entry) in entries.iter().enumerate() {
            by_fingerprint.entry(entry.fingerprint.clone()).or_default().push(at);
            if let Some(id) = &entry.source_line {
                let fingerprint = id.split(':').next().unwrap_or_default();
                by_fingerprint.entry(fingerprint.into()).or_default().push(at);
                let level = line_levels.entry(id.clone()).or_insert(entry.level);
                *level = entry.level.max(*level);
            }
        }
        Self { entries, spots, by_fingerprint, line_levels, claimed_lines: HashSet::new() }
    }

    /// Returns whether each group of findings is accepted, and the entries that are stale.
    pub fn settle(
        mut self,
        findings: &[Finding],
        groups: &[Vec<usize>],
    ) -> (Vec<bool>, Vec<Entry>) {
        let line =
            |group: &Vec<usize>| Line::new(group.iter().map(|&at| &findings[at]), self.spots);
        let mut lines = Vec::from_iter(groups.iter().map(line));
        // Match the lines with the most findings first. A line in a base then gets its baseline
        // entry before a line in one overlay's patch that has the same fingerprint.
        let mut queue = Vec::from_iter(&mut lines);
        queue.sort_by_key(|line| Reverse(line.findings.len()));
        queue.retain_mut(|line| !self.claim_pool(line));
        queue.iter_mut().for_each(|line| self.claim_in_place(line));
        queue.iter_mut().for_each(|line| self.claim_base(line));
        queue.retain(|line| line.accepted.is_none());
        queue.iter_mut().for_each(|line| self.claim_moved(line));
        let is_accepted = |line: &Line| line.accepted.is_some_and(|level| level >= line.level);
        (lines.iter().map(is_accepted).collect(), self.stale(&lines))
    }

    /// Matches the line with the baseline entry for its node pool, which accepts any number of
    /// nodes. Returns whether there was such an entry.
    fn claim_pool(&mut self, line: &mut Line) -> bool {
        let pools = line.findings.iter().filter_map(|(finding, _)| finding.pool.as_ref());
        for &at in pools.filter_map(|pool| self.by_fingerprint.get(&pool.fingerprint)).flatten() {
            self.entries[at].count = 0;
            line.accepted = line.accepted.max(Some(self.entries[at].level));
        }
        line.accepted.is_some()
    }

    /// Matches the line with the baseline entries of objects that still come from the same file or
    /// overlay.
    fn claim_in_place(&mut self, line: &mut Line) {
        for (finding, file) in &line.findings {
            let fingerprint = finding.fingerprint();
            let fits =
                |entry: &Entry| entry.fingerprint == fingerprint && entry.place.file == *file;
            let found = self.find(&fingerprint, line.level, fits);
            self.claim(found, &mut line.accepted);
        }
    }

    /// Matches the line with a baseline entry that was written for the Kustomize base itself, at a
    /// time when the base was rendered without an overlay.
    fn claim_base(&mut self, line: &mut Line) {
        let Some(written) = line.as_written() else { return };
        let fits = |entry: &Entry| {
            self.is_unclaimed(entry)
                && !line.has_file(entry)
                && self.homes(entry).any(|home| line.home.contains(&home))
        };
        let found = self.find(written, line.level, fits);
        self.claim(found, &mut line.accepted);
    }

    /// Matches the line with baseline entries from any location, because files move and overlays
    /// are renamed.
    fn claim_moved(&mut self, line: &mut Line) {
        for (position, fingerprint) in line.fingerprints().into_iter().enumerate() {
            // The last fingerprint is that of the object in the source file. If the line is already
            // accepted, it uses up that baseline entry only if the entry was written for the base.
            // Otherwise the entry may belong to an identical line elsewhere.
            if position == line.findings.len() && line.accepted.is_some() && !self.skips_base(line)
            {
                return;
            }
            let found = self.find(&fingerprint, line.level, |entry| self.is_unclaimed(entry));
            self.claim(found, &mut line.accepted);
            // Using up that baseline entry has also used up the other entries of its source line.
            if found.is_some_and(|at| self.entries[at].source_line.is_some()) {
                return;
            }
        }
        // The fingerprint of a template's or JSON patch's line has no object name, so it must not
        // take the entry of another file that still exists.
        let fits = |entry: &Entry| {
            let is_gone = entry.place.file.as_ref().is_some_and(|file| !Path::new(file).exists());
            self.is_unclaimed(entry) && (line.has_file(entry) || is_gone)
        };
        let mut findings = line.findings.iter().filter(|_| line.accepted.is_none());
        let found = findings
            .find_map(|(finding, _)| self.find(&finding.source_fingerprint(), line.level, fits));
        self.claim(found, &mut line.accepted);
    }

    /// Whether the line's kustomization was selected but was rendered only through overlays. Older
    /// versions of Foghorn rendered every selected kustomization except components, so their
    /// baselines have entries for it.
    fn skips_base(&self, line: &Line) -> bool {
        let files =
            line.home.iter().flat_map(|home| KUSTOMIZATION_FILES.map(|name| home.join(name)));
        let mut selected = files.filter(|file| self.spots.is_selected(file));
        !line.renders_base() && selected.any(|file| read_yaml(&file).text("kind") != "Component")
    }

    /// Returns the index of the entry with the lowest level that accepts `level`. If there is none,
    /// it returns an entry whose level is too low.
    fn find(
        &self,
        fingerprint: &str,
        level: Level,
        fits: impl Fn(&Entry) -> bool,
    ) -> Option<usize> {
        let positions = self.by_fingerprint.get(fingerprint)?.iter().copied();
        positions
            .filter(|&at| self.entries[at].count > 0 && fits(&self.entries[at]))
            .min_by_key(|&at| (self.entries[at].level < level, self.entries[at].level))
    }

    fn claim(&mut self, position: Option<usize>, accepted: &mut Option<Level>) {
        let Some(entry) = position.map(|at| &mut self.entries[at]) else { return };
        entry.count -= 1;
        let level = entry.source_line.as_ref().map_or(entry.level, |id| self.line_levels[id]);
        *accepted = Some(level).max(*accepted);
        self.claimed_lines.extend(entry.source_line.clone());
    }

    fn is_unclaimed(&self, entry: &Entry) -> bool {
        !entry.source_line.as_ref().is_some_and(|id| self.claimed_lines.contains(id))
    }

    /// The real paths of an entry's file and of its folder, to compare with [`Line::home`].
    fn homes(&self, entry: &Entry) -> impl Iterator<Item = PathBuf> {
        let file = entry.place.file.as_deref().map(|file| self.spots.real(file));
        let is_kustomization =
            |file: &&PathBuf| KUSTOMIZATION_FILES.iter().any(|name| file.ends_with(name));
        let folder = file.as_ref().filter(is_kustomization).and_then(|file| file.parent());
        folder.map(Path::to_path_buf).into_iter().chain(file)
    }

    /// Returns the baseline entries that no line was matched with, although this run could have
    /// seen their findings.
    fn stale(mut self, lines: &[Line]) -> Vec<Entry> {
        let files: HashSet<_> =
            lines.iter().flat_map(|line| &line.findings).map(|(_, file)| file).collect();
        let rendered = || lines.iter().filter(|line| !line.home.is_empty());
        let fingerprints: HashSet<_> = rendered().flat_map(Line::fingerprints).collect();
        // An older entry may be for a base that is no longer rendered by itself, or for an overlay
        // that was renamed. Its line is still there.
        let is_superseded = |entry: &Entry| {
            let homes = Vec::from_iter(self.homes(entry));
            let is_near = |line: &&Line| {
                homes.is_empty() || homes.iter().any(|home| line.home.contains(home))
            };
            entry.source_line.is_none()
                && !files.contains(&entry.place.file)
                && (fingerprints.contains(&entry.fingerprint)
                    || rendered().filter(is_near).any(|line| line.may_be_copy_of(entry)))
        };
        let is_stale = |entry: &Entry| {
            entry.count > 0
                && entry.level > Level::Ok
                && self.is_unclaimed(entry)
                && !is_superseded(entry)
                && !self.spots.could_hide(&entry.rule, &entry.place)
        };
        let mut flags = Vec::from_iter(self.entries.iter().map(is_stale)).into_iter();
        self.entries.retain(|_| flags.next() == Some(true));
        self.entries
    }
}
