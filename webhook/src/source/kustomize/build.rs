//! One folder to build, with the changes that a deployment tool makes to its kustomization.

use super::Variables;
use super::file::append;
use crate::source::chart::Install;
use crate::source::{Located, Source};
use crate::syntax::Json;

#[derive(Clone)]
pub struct Build {
    pub folder: Located,
    /// Where the build is declared. None for a kustomization that nothing is known to deploy.
    pub source: Option<Source>,
    /// Lists such as `patches` and `images` to add to the kustomization. For a folder without a
    /// kustomization, they include `resources`.
    pub changes: Json<'static>,
    pub variables: Option<Variables>,
    /// A chart whose output is added to the resources, as Fleet does.
    pub chart: Option<Install>,
    /// Whether the folder may be deployed differently from this. Its findings are then at most
    /// warnings.
    pub is_guess: bool,
}

impl Build {
    pub fn of(folder: Located) -> Self {
        Self {
            folder,
            source: None,
            changes: Json::Map(Vec::new()),
            variables: None,
            chart: None,
            is_guess: false,
        }
    }

    pub fn add(&mut self, key: &'static str, items: impl IntoIterator<Item = Json<'static>>) {
        append(&mut self.changes, key, items);
    }

    /// Adds the `components` of a Flux Kustomization or of an Argo CD source.
    pub fn add_components(&mut self, settings: &Json<'static>) {
        let is_wanted = |entry: &&Json| {
            !settings.get("ignoreMissingComponents").is_true()
                || entry.as_str().is_some_and(|path| self.folder.join(path).path.exists())
        };
        let components =
            Vec::from_iter(settings.get("components").items().iter().filter(is_wanted).cloned());
        self.add("components", components);
    }

    /// Returns whether the deployment tool changes anything about the folder's output.
    pub fn has_changes(&self) -> bool {
        !self.changes.fields().is_empty() || self.variables.is_some() || self.chart.is_some()
    }

    /// Applies the changes to a kustomization, as Flux and `kustomize edit` do.
    pub(super) fn apply_to(&self, recipe: &mut Json<'static>) {
        for key in ["resources", "components", "patches", "replicas"] {
            append(recipe, key, self.changes.get(key).items().iter().cloned());
        }
        let mut images = recipe.get("images").items().to_vec();
        for image in self.changes.get("images").items() {
            let Some(known) =
                images.iter_mut().find(|known| known.text("name") == image.text("name"))
            else {
                images.push(image.clone());
                continue;
            };
            for keys in [&["newName"][..], &["newTag", "digest"]] {
                if keys.iter().any(|key| !image.get(key).is_null()) {
                    keys.iter().for_each(|key| known.set(*key, image.get(key).clone()));
                }
            }
        }
        recipe.take("images");
        append(recipe, "images", images);
    }
}
