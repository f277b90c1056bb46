//! The output of helm or kustomize, split into documents.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Input, Item, Source};
use crate::fetch::Remote;
use crate::syntax::{Chunk, Json};

/// One output, with the indexes of the targets that it is valid for.
pub struct Rendering {
    pub documents: Vec<(Arc<Input>, Chunk)>,
    pub targets: Vec<usize>,
}

/// The result of rendering one chart or kustomization for all targets.
#[derive(Default)]
pub struct Renderings {
    /// The outputs. Targets with identical output share one entry.
    pub outputs: Vec<Rendering>,
    /// The "not judged" entries and notices to report for anything that could not be rendered.
    pub items: Vec<Item<'static>>,
    /// Files whose content is missing from the outputs. Their literal text is checked instead.
    pub unrendered: Vec<Arc<Input>>,
    pub charts: Vec<DownloadedChart>,
    /// The real paths of the local files that a kustomization includes.
    pub sources: Vec<PathBuf>,
    /// The real paths of the files that need no separate check, because their content is in the
    /// outputs.
    pub covered: Vec<PathBuf>,
}

/// A chart that was downloaded from a repository or registry for a rendering.
pub struct DownloadedChart {
    pub remote: Remote,
    /// The chart's version in its repository.
    pub version: String,
    /// The line in the user's repository that asks for the chart.
    pub declared_at: Source,
    /// The fields of its Chart.yaml that policies check.
    pub metadata: Json<'static>,
    pub kube_version: String,
    /// The indexes of the targets for which the chart was rendered.
    pub targets: Vec<usize>,
    /// Whether the chart was rendered with all of its values.
    pub is_exact: bool,
}
