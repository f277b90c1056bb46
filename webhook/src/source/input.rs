//! One stream of documents: a file, standard input, or the output of a renderer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Source;
use super::file_type::FileType;
use super::paths::{display, real};
use super::trace::Tracer;

#[derive(Clone)]
pub enum Kind {
    Stdin,
    File(PathBuf),
    /// The output of helm or kustomize for this `Chart.yaml` or kustomization file.
    Rendered(PathBuf, Arc<Tracer>),
}

#[derive(Clone)]
pub struct Input {
    /// The name that reports show.
    pub name: String,
    pub kind: Kind,
    pub file_type: FileType,
    /// The absolute path with symbolic links resolved. Empty if the input is not a file.
    pub real_path: PathBuf,
    /// Whether the file was found in a folder, and not named by the user. Such a file may have
    /// nothing to do with Kubernetes.
    pub met_in_walk: bool,
    /// Whether the text is changed before it is applied, as with a patch or an unrendered template.
    pub is_partial: bool,
    /// Whether the file is a chart's test data or a subchart's sample, which no real release is
    /// expected to use.
    pub is_sample: bool,
    pub rendered: RenderedFrom,
}

/// Where a document in helm's or kustomize's output came from.
#[derive(Clone, Default)]
pub struct RenderedFrom {
    /// For a document from a download, the line in the repository that asks for the download.
    /// Findings point there.
    pub declared_at: Option<Source>,
    /// The real path of the file that kustomize took the document from.
    pub file: Option<PathBuf>,
    /// The object's namespace and name before Flux variables were filled in. Findings and baselines
    /// use these.
    pub names: Option<[String; 2]>,
    /// Whether the document has variables whose values are unknown.
    pub has_unknown_variables: bool,
}

impl Input {
    pub fn stdin() -> Self {
        Self::stream("<stdin>".into(), Kind::Stdin)
    }

    pub fn rendered(command: &str, recipe: &Path, tracer: Tracer) -> Self {
        let folder = display(recipe.parent().unwrap_or(recipe));
        Self::stream(format!("<{command} {folder}>"), Kind::Rendered(recipe.into(), tracer.into()))
    }

    /// Creates an input for downloaded documents. All their findings point to `declared_at`.
    pub fn foreign(declared_at: &Source) -> Self {
        let tracer = Tracer::new(Vec::new(), Arc::default());
        let kind = Kind::Rendered(declared_at.file.as_str().into(), tracer.into());
        let rendered =
            RenderedFrom { declared_at: Some(declared_at.clone()), ..Default::default() };
        Self { rendered, ..Self::stream(declared_at.file.clone(), kind) }
    }

    fn stream(name: String, kind: Kind) -> Self {
        Self {
            name,
            kind,
            file_type: FileType::Yaml,
            real_path: PathBuf::new(),
            met_in_walk: false,
            is_partial: false,
            is_sample: false,
            rendered: RenderedFrom::default(),
        }
    }

    /// Creates an input for a file. A file that the user named is read as YAML, unless its name or
    /// content shows another format.
    pub fn file(path: &Path, met_in_walk: bool) -> Self {
        let file_type = match FileType::of(path) {
            FileType::Unknown | FileType::OtherText | FileType::Other if !met_in_walk => {
                FileType::Yaml
            }
            known => known,
        };
        let is_parsed = file_type != FileType::Other && !file_type.is_only_searched();
        let real_path = if is_parsed { real(path) } else { path.into() };
        Self {
            file_type,
            real_path,
            met_in_walk,
            ..Self::stream(display(path), Kind::File(path.into()))
        }
    }

    /// Returns the input's file, or the file that it was rendered from.
    pub fn place(&self) -> std::borrow::Cow<'_, str> {
        match &self.kind {
            Kind::Rendered(recipe, _) => display(recipe).into(),
            Kind::Stdin | Kind::File(_) => self.name.as_str().into(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.kind {
            Kind::File(path) => Some(path),
            Kind::Stdin | Kind::Rendered(..) => None,
        }
    }

    /// Returns the last part of the path, which may show the format. It is empty for rendered
    /// output.
    pub fn file_name(&self) -> &str {
        let is_rendered = matches!(self.kind, Kind::Rendered(..));
        self.name.rsplit('/').next().filter(|_| !is_rendered).unwrap_or_default()
    }

    pub fn opening(&self) -> Source {
        Source { line: Some(1), ..Source::file(&self.name) }
    }

    /// Returns the file that a document was rendered from, using Helm's `# Source:` comment if
    /// there is one.
    pub fn origin(&self, document: &str) -> Option<String> {
        match (&self.kind, crate::syntax::helm_source(document)) {
            // Helm starts the path with the chart's name, which may differ from its folder's name.
            (Kind::Rendered(recipe, _), Some(named)) => {
                Some(display(&recipe.with_file_name(named.split_once('/')?.1)))
            }
            (Kind::Rendered(recipe, _), None) => Some(display(recipe)),
            (_, named) => named.map(Into::into),
        }
    }
}
