//! Works out how each file would change, and writes it back in its own encoding.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::diff;
use super::document::{Fixer, Reasons};
use super::overlays::Overlays;
use crate::assess::{Assessor, Tally};
use crate::engine::workers;
use crate::source::{Input, Selection};
use crate::syntax::{self, Chunk, Dialect, Splitter};

const ENCRYPTED: &str = "SOPS could not decrypt the file after an edit";
const READ_ONLY: &str = "the file is read-only";
const ENCODED: &str = "the file is compressed, or would not be written back in its own encoding";
const OUTSIDE: &str = "it is a link to a file in another folder; name that file itself";

/// A file that fixes would change.
pub struct Change {
    pub name: String,
    path: PathBuf,
    original: Vec<u8>,
    before: String,
    after: String,
    /// The bytes of `before` that hold the objects with fixes, in order.
    objects: Vec<Range<usize>>,
}

/// What `--fix` would do.
#[derive(Default)]
pub struct Changes {
    pub files: Vec<Change>,
    /// The reasons why some fixes could not be applied, by file name.
    pub reasons: BTreeMap<String, Reasons>,
}

/// Works out the changes to each file in which `found`, the outcome of a check, has a fixable
/// finding.
pub fn changes(assessor: &Assessor, selection: &Selection, found: &Tally) -> Changes {
    let fixable = found.findings.iter().filter(|finding| finding.is_fixable());
    let names: HashSet<_> =
        fixable.filter_map(|finding| Some(&finding.location().source()?.file)).collect();
    let ((tree, _), mut changes) = (selection.walk(), Changes::default());
    let overlays =
        Overlays::around(tree.files.iter().filter_map(|input| input.path()), &selection.boundary);
    let fix = |input: &Arc<Input>| {
        let mut reasons = Reasons::default();
        let patches = overlays.of(&input.real_path);
        let mut fixer = Fixer { assessor, patches, input, reasons: &mut reasons };
        let is_inside = selection.boundary.contains(&input.real_path);
        let outcome = if is_inside { change(&mut fixer, input) } else { Err(OUTSIDE) };
        let change = outcome.map_err(|reason| reasons.insert(reason)).ok();
        (input.name.clone(), change.filter(|change| change.after != change.before), reasons)
    };
    let files = tree.files.par_iter().filter(|input| names.contains(&input.name));
    for (name, change, reasons) in workers().install(|| files.map(fix).collect::<Vec<_>>()) {
        changes.files.extend(change);
        changes.reasons.entry(name).or_default().extend(reasons);
    }
    changes
}

/// Works out the change to one file. If the whole file must be left unchanged, it returns the
/// reason.
fn change(fixer: &mut Fixer, input: &Arc<Input>) -> Result<Change, &'static str> {
    let (path, unreadable) = (input.real_path.clone(), |_| "the file could not be read again");
    let original = std::fs::read(&path).map_err(unreadable)?;
    let mut before = String::new();
    let is_text = syntax::decoded(&original[..]).read_to_string(&mut before).is_ok();
    let chunks = || Splitter::new(before.as_bytes()).map_while(Result::ok);
    // The checksum of a SOPS file covers all its documents, including unencrypted values, so any
    // edit would break it.
    let is_encrypted = |chunk: Chunk| {
        let text = String::from_utf8_lossy(&chunk.bytes);
        text.contains("sops")
            && syntax::parse(&text, Dialect::Kubectl)
                .is_ok_and(|documents| documents.iter().any(|json| json.get("sops").is_map()))
    };
    if !is_text || encoded_like(&original, &before) != original {
        return Err(ENCODED);
    } else if chunks().any(is_encrypted) {
        return Err(ENCRYPTED);
    } else if std::fs::metadata(&path).map_err(unreadable)?.permissions().readonly() {
        return Err(READ_ONLY);
    }
    let mut objects = Vec::new();
    let after = chunks().map(|chunk| fixer.fix(chunk, &mut objects)).collect();
    Ok(Change { name: input.name.clone(), path, original, before, after, objects })
}

impl Change {
    pub fn write(&self) -> Result<()> {
        anyhow::ensure!(
            std::fs::read(&self.path)? == self.original,
            "{} changed while it was being fixed",
            self.name
        );
        crate::files::write_atomically(&self.path, &encoded_like(&self.original, &self.after))
    }

    /// Returns the hunks of a unified diff, or `None` if a changed line also holds another object.
    pub fn hunks(&self) -> Option<String> {
        diff::hunks(&self.before, &self.after, &self.objects)
    }
}

/// Encodes `text` with the same byte order mark and encoding as `original`.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match original {
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{text}").into(),
        _ => text.into(),
    }
}
