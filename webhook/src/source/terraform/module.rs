//! Loads a Terraform module, which is all the files in one folder:
//! <https://opentofu.org/docs/language/files/>.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::overrides::{Overrides, is_override};
use crate::source::paths::{from_working_folder, real};
use crate::source::{Boundary, Input};
use crate::syntax::hcl::Scope;
use crate::syntax::typed::Origin;
use crate::threads::Memo;

/// Each Terraform file extension, paired with the extension that OpenTofu loads instead if both
/// files exist.
const ENDINGS: [[&str; 2]; 2] = [[".tf", ".tofu"], [".tf.json", ".tofu.json"]];

/// The variable files that Terraform loads automatically. Later ones override earlier ones.
const VARIABLE_FILES: [&[&str]; 3] =
    [&["/terraform.tfvars"], &["/terraform.tfvars.json"], &[".auto.tfvars", ".auto.tfvars.json"]];

/// A cache of modules, so that each is loaded once for all of its files.
pub struct Modules {
    pub(in crate::source) boundary: Arc<Boundary>,
    by_folder: Memo<PathBuf, Arc<Module>>,
}

pub struct Module {
    pub scope: Arc<Scope>,
    pub(super) overrides: Overrides,
    /// The real path of the module's folder.
    pub(super) folder: PathBuf,
    pub(super) boundary: Arc<Boundary>,
}

impl Modules {
    pub fn new(boundary: Arc<Boundary>) -> Self {
        Self { boundary, by_folder: Memo::default() }
    }

    /// Returns the module that a file belongs to.
    pub(in crate::source) fn of(&self, input: &Input) -> Arc<Module> {
        let folder = input.real_path.parent().unwrap_or(Path::new(""));
        self.by_folder.get(folder.into(), || Module::read(folder, input, &self.boundary).into())
    }

    /// Returns whether a file such as `main.tf` should be skipped because OpenTofu loads
    /// `main.tofu` instead. A file that the user named is never skipped.
    pub(in crate::source) fn hides(&self, input: &Input) -> bool {
        input.met_in_walk && is_hidden(&input.real_path, &self.boundary)
    }
}

fn is_hidden(file: &Path, boundary: &Boundary) -> bool {
    ENDINGS.iter().any(|[ending, preferred]| {
        let stem = file.to_str().and_then(|path| path.strip_suffix(ending));
        stem.is_some_and(|stem| boundary.has_file(format!("{stem}{preferred}").as_ref()))
    })
}

impl Module {
    /// Returns whether a file name is that of Terraform or OpenTofu code, in HCL or JSON.
    pub fn is_code(name: &str) -> bool {
        ENDINGS.as_flattened().iter().any(|ending| name.ends_with(ending))
    }

    pub fn has_overrides(&self) -> bool {
        !self.overrides.is_empty()
    }

    /// Loads the module in `folder`. `member` is one of its files, and the others are named in
    /// reports the same way.
    fn read(folder: &Path, member: &Input, boundary: &Arc<Boundary>) -> Self {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
        files.sort();
        let texts = |endings: &[&str]| -> Vec<_> {
            let named = files.iter().filter(|file| {
                endings.iter().any(|ending| file.to_string_lossy().ends_with(ending))
            });
            let loaded = named.filter(|file| boundary.has_file(file) && !is_hidden(file, boundary));
            loaded.filter_map(|file| Some((file, Origin::open(file).ok()?.text))).collect()
        };
        let mut code = texts(ENDINGS.as_flattened());
        code.sort_by_key(|(file, _)| is_override(file));
        let defining = code.iter().map(|(_, text)| &**text);
        let defining = defining.filter(|text| text.contains("variable") || text.contains("locals"));
        let values = Vec::from_iter(VARIABLE_FILES.into_iter().flat_map(texts));
        let values = Vec::from_iter(values.iter().map(|(_, text)| &**text));
        let scope = Arc::new(Scope::of(&Vec::from_iter(defining), &values));

        let mut overrides = Overrides::default();
        if code.last().is_some_and(|(file, _)| is_override(file)) {
            let shown = member.path().and_then(Path::parent).filter(|path| real(path) == folder);
            let shown = shown.unwrap_or_else(|| from_working_folder(folder));
            let inputs = code.into_iter().map(|(file, text)| {
                let path = shown.join(file.file_name().unwrap_or_default());
                (Arc::new(Input::file(&path, member.met_in_walk)), text)
            });
            overrides = Overrides::of(inputs.collect(), &scope);
        }
        Self { scope, overrides, folder: folder.into(), boundary: boundary.clone() }
    }
}
