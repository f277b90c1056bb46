//! A chart's folder, and which of its files Helm renders.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use crate::source::{Boundary, Located, paths};
use crate::syntax::typed::Origin;

#[derive(Clone)]
pub struct Chart {
    pub folder: PathBuf,
    /// Every file under the folder, whether or not Helm renders it.
    pub files: Vec<PathBuf>,
    /// Whether it is a library chart, which cannot be rendered by itself.
    pub is_library: bool,
    ignored: Gitignore,
}

impl Chart {
    pub fn in_folder(folder: &Path, boundary: &Boundary) -> Option<Self> {
        let recipe = Some(folder.join("Chart.yaml")).filter(|file| boundary.has_file(file))?;
        let is_library = paths::read_yaml(&recipe).text("type") == "library";
        let ignored = Some(folder.join(".helmignore")).filter(|file| boundary.has_file(file));
        let ignored = ignored.map_or_else(Gitignore::empty, |file| Gitignore::new(file).0);
        Some(Self { folder: folder.into(), files: Vec::new(), is_library, ignored })
    }

    /// Opens a chart that was not found by walking the repository, such as a downloaded one, and
    /// lists its files.
    pub fn at(folder: &Located) -> Option<Self> {
        let chart = Self::in_folder(&folder.path, &folder.checkout.boundary)?;
        let files = folder.descendants().into_iter().filter(|(_, is_folder)| !is_folder);
        Some(Self { files: files.map(|(path, _)| folder.path.join(path)).collect(), ..chart })
    }

    /// Returns the values files that seem to be for one environment, such as `values-prod.yaml`.
    pub fn environments(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| {
            let name =
                file.strip_prefix(&self.folder).ok().and_then(Path::to_str).unwrap_or_default();
            let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or_default();
            let is_values = stem.split(['-', '.', '_', '/']).any(|word| word == "values");
            let is_beside = !stem.trim_start_matches("values/").contains('/');
            is_values && is_beside && stem != "values" && !stem.contains("schema")
        })
    }

    /// Returns whether the templates may deploy more charts and folders, as in Argo CD's
    /// app-of-apps pattern.
    pub fn deploys_applications(&self) -> bool {
        let mut templates = self.files.iter().filter(|file| self.renders(file, false));
        templates.any(|file| {
            let text = Origin::open(file).unwrap_or_default().text;
            let mut kinds = text.lines().filter_map(|line| line.strip_prefix("kind: "));
            kinds.any(|kind| {
                matches!(
                    kind.trim(),
                    "Application" | "ApplicationSet" | "HelmRelease" | "Kustomization"
                )
            })
        })
    }

    pub fn recipe(&self) -> PathBuf {
        self.folder.join("Chart.yaml")
    }

    /// Returns the segments of a path, relative to the innermost subchart that contains it, and
    /// whether there is such a subchart.
    fn steps<'p>(&self, path: &'p Path) -> (Vec<&'p str>, bool) {
        let inside = path.strip_prefix(&self.folder).unwrap_or(path);
        let mut steps = Vec::from_iter(inside.iter().map(|step| step.to_str().unwrap_or_default()));
        let mut chart = self.folder.clone();
        while let ["charts", name, ..] = steps[..]
            && !name.starts_with(['_', '.'])
            && chart.join("charts").join(name).join("Chart.yaml").is_file()
        {
            chart.extend(steps.drain(..2));
        }
        (steps, chart != self.folder)
    }

    /// Returns whether Helm loads this file or folder when it renders the chart. Other files are
    /// checked separately.
    pub fn renders(&self, path: &Path, is_folder: bool) -> bool {
        let (steps, in_subchart) = self.steps(path);
        let is_loaded = match steps[..] {
            [] | ["Chart.yaml"] => in_subchart,
            ["templates" | "crds", ..]
            | ["values.yaml" | "values.schema.json" | "requirements.yaml"] => true,
            ["charts", name] => name.ends_with(".tgz"),
            _ => false,
        };
        let inside = path.strip_prefix(&self.folder).unwrap_or(path);
        is_loaded && !self.ignored.matched_path_or_any_parents(inside, is_folder).is_ignore()
    }

    /// Returns whether a file is test data, or belongs to a subchart.
    pub fn is_sample(&self, path: &Path) -> bool {
        let (steps, in_subchart) = self.steps(path);
        in_subchart || matches!(steps[..], ["ci" | "test" | "tests" | "unittests", ..])
    }
}
