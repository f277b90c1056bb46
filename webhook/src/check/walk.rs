//! The files that some paths stand for.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::report::{Source, Tally};

const EXTENSIONS: [&str; 6] = ["yaml", "yml", "json", "jsonl", "ndjson", "kyaml"];

/// One stream of documents.
pub struct Input {
    /// What reports call it.
    pub name: String,
    /// None for standard input.
    pub path: Option<PathBuf>,
    /// Whether a walk came upon it, so that it may be something else than Kubernetes objects.
    pub met_in_walk: bool,
}

impl Input {
    /// The stream, and its size where that is known.
    pub fn open(&self) -> io::Result<(Box<dyn Read>, u64)> {
        let Some(path) = &self.path else { return Ok((Box::new(io::stdin()), 0)) };
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok((Box::new(file), size))
    }

    fn file(path: &Path, met_in_walk: bool) -> Self {
        let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
        Self { name, path: Some(path.into()), met_in_walk }
    }
}

/// Each file once, however many paths and links lead to it.
pub fn inputs(paths: &[PathBuf], tally: &mut Tally) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            inputs.push(Input { name: "<stdin>".into(), path: None, met_in_walk: false });
        } else if path.is_dir() {
            walk(path, &mut inputs, tally);
        } else {
            inputs.push(Input::file(path, false));
        }
    }
    inputs.sort_by_key(|input| input.met_in_walk);
    let mut seen = HashSet::new();
    inputs.retain(|input| {
        seen.insert(
            input.path.as_ref().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone())),
        )
    });
    inputs
}

fn walk(folder: &Path, inputs: &mut Vec<Input>, tally: &mut Tally) {
    for entry in ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build() {
        match entry {
            Ok(entry) if is_manifest(entry.path()) => inputs.push(Input::file(entry.path(), true)),
            Ok(_) => {}
            Err(error) => tally.problem(
                Some(Source::file(&folder.display().to_string())),
                format!("cannot be read: {error}"),
            ),
        }
    }
}

fn is_manifest(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
        && path.is_file()
}
