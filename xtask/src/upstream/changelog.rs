//! Reads the notes of the patch releases in a file such as `CHANGELOG-1.35.md`.

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::release::Release;

pub struct Changelog {
    /// None if the release has only had pre-releases.
    pub newest_patch: Option<u16>,
    /// The notes of the patches after `.0`, in the order written.
    pub notes: Vec<Note>,
}

pub struct Note {
    pub patch: u16,
    /// The number of the pull request that the note ends with.
    pub pull: String,
    /// The note on one line, without the pull request and its author.
    pub text: String,
}

pub fn parse(text: &str, release: Release) -> Result<Changelog> {
    let credit = Regex::new(r"\(\[[\w/]*#(\d+)\]\([^)]*\), \[@")?;
    let heading = format!("# v{release}.");
    ensure!(text.lines().any(|line| line.starts_with(&heading)), "it has no heading `{heading}…`");
    let mut changelog = Changelog { newest_patch: None, notes: Vec::new() };
    let (mut patch, mut words) = (None, Vec::new());
    for mut line in text.lines() {
        if line.starts_with("# v") {
            patch = line.trim_end().strip_prefix(&heading).and_then(|number| number.parse().ok());
            changelog.newest_patch = changelog.newest_patch.max(patch);
        }
        // Urgent notes are indented by one space. A list inside a note is indented by more.
        if let Some(first) = ["- ", " - ", "* "].iter().find_map(|mark| line.strip_prefix(mark)) {
            words.clear();
            line = first;
        }
        let Some(patch @ 1..) = patch else { continue };
        let Some(found) = credit.captures_iter(line).last() else {
            words.extend(line.split_whitespace());
            continue;
        };
        words.extend(line[..found.get(0).map_or(0, |credit| credit.start())].split_whitespace());
        changelog.notes.push(Note { patch, pull: found[1].into(), text: words.join(" ") });
        words.clear();
    }
    Ok(changelog)
}
