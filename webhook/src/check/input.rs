//! One stream of documents.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use super::render::Renderer;

pub enum Kind {
    Stdin,
    File(PathBuf),
    /// What a program makes of a chart or kustomization folder.
    Rendered(PathBuf, Renderer),
}

pub struct Input {
    /// What reports call it.
    pub name: String,
    pub kind: Kind,
    /// Whether a walk came upon it, so that it may be something other than Kubernetes objects.
    pub met_in_walk: bool,
}

/// A path as reports show it.
pub fn display(path: &Path) -> String {
    path.strip_prefix(".")
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty())
        .unwrap_or(path)
        .display()
        .to_string()
}

impl Input {
    pub fn stdin() -> Self {
        Self { name: "<stdin>".into(), kind: Kind::Stdin, met_in_walk: false }
    }

    pub fn file(path: &Path, met_in_walk: bool) -> Self {
        Self { name: display(path), kind: Kind::File(path.into()), met_in_walk }
    }

    pub fn rendered(folder: &Path, renderer: Renderer) -> Self {
        let name = format!("<{} {}>", renderer.command_line(), display(folder));
        Self { name, kind: Kind::Rendered(folder.into(), renderer), met_in_walk: false }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Stdin => None,
            Kind::File(path) | Kind::Rendered(path, _) => Some(path),
        }
    }

    /// The stream, and its size where that is known.
    pub fn open(&self) -> io::Result<(Box<dyn Read>, u64)> {
        match &self.kind {
            Kind::Stdin => Ok((Box::new(io::stdin()), 0)),
            Kind::Rendered(folder, renderer) => {
                Ok((Box::new(Cursor::new(renderer.render(folder)?)), 0))
            }
            Kind::File(path) => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                Ok((Box::new(file), size))
            }
        }
    }

    /// The file that a document was rendered from: what its `# Source:` line names, if it has one.
    pub fn origin(&self, document: &str) -> Option<String> {
        match (&self.kind, crate::syntax::helm_source(document)) {
            // Helm starts the path with the chart's name, which need not be that of its folder.
            (Kind::Rendered(folder, _), Some(named)) => {
                Some(display(&folder.join(named.split_once('/')?.1)))
            }
            (Kind::Rendered(_, renderer), None) => Some(display(&renderer.recipe)),
            (_, named) => named.map(Into::into),
        }
    }
}
