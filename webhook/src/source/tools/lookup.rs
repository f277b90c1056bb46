//! Finds the objects, folders and charts that a declaration refers to. A declaration is an object
//! that deploys something, such as a HelmRelease or an Argo CD Application.

use std::cell::Cell;
use std::path::Path;

use super::{Catalog, Declaration, Referent, Repositories};
use crate::fetch::Remote;
use crate::source::chart::Install;
use crate::source::paths::real;
use crate::source::{Checkout, Gap, Located, Renderer};
use crate::syntax::Json;
use crate::syntax::template::is_unfilled;

pub struct Lookup<'l> {
    pub declaration: &'l Declaration,
    pub renderer: &'l Renderer<'l>,
    pub catalog: &'l Catalog,
    pub repositories: &'l Repositories<'l>,
    /// Returns whether a file belongs to a kustomization that has not been rendered yet.
    pub is_awaited: &'l (dyn Fn(&Path) -> bool + Sync),
    /// Set when a lookup found no object, or found one that a later rendering may change.
    pub should_wait: Cell<bool>,
}

impl<'l> Lookup<'l> {
    /// Looks up a Flux source, ConfigMap or Secret by name, and returns its `spec` or data. An
    /// empty namespace means that of the referring object, such as the HelmRelease.
    pub(super) fn object(
        &self,
        kind: &str,
        namespace: &str,
        name: &str,
    ) -> Option<&'l Json<'static>> {
        self.referent(kind, namespace, name).map(|referent| &referent.content)
    }

    /// Returns the content of an object, such as a ConfigMap, that holds Helm values for `install`.
    /// If the object may differ from what is applied, sets `install.is_guess`, so that the chart's
    /// findings are at most warnings.
    pub(super) fn stored_for(
        &self,
        install: &mut Install,
        [kind, namespace, name]: [&str; 3],
    ) -> &'l Json<'static> {
        let found = self.referent(kind, namespace, name);
        install.is_guess |= found.is_some_and(|referent| referent.is_guess);
        let data = found.map_or(&Json::Null, |referent| &referent.content);
        if kind == "Secret" {
            install.note_secrets(data);
        }
        data
    }

    fn referent(&self, kind: &str, namespace: &str, name: &str) -> Option<&'l Referent> {
        let Declaration { namespace: default, trail, .. } = self.declaration;
        let found = self.catalog.get(
            kind,
            if namespace.is_empty() { default } else { namespace },
            name,
            trail,
        );
        if found.is_none_or(|referent| (self.is_awaited)(&referent.file)) {
            self.should_wait.set(true);
        }
        if found.is_some_and(|referent| referent.lacks_data) {
            self.renderer.saved_outputs.record_need_for_secrets();
        }
        found
    }

    /// Adds the values under one key of a ConfigMap or Secret to an install.
    pub(super) fn add_stored_values(
        &self,
        install: &mut Install,
        [kind, namespace, name, key]: [&str; 4],
    ) {
        let values = self.stored_for(install, [kind, namespace, name]).get(key);
        install.record_missing_values(values.is_null());
        install.add_values(values);
    }

    /// Returns the folder of the file that contains the deploying object, such as a helmfile or a
    /// `fleet.yaml`.
    pub(super) fn folder_of_declaration(&self) -> Located {
        self.repositories
            .checkout(self.declaration.file.parent().unwrap_or(&real(".".as_ref())))
            .at("")
    }

    /// Returns the local checkout, if the repository with this address and path is the one being
    /// checked.
    pub(super) fn in_tree(&self, remote: Option<&Remote>, path: &str) -> Option<Checkout> {
        let declared_in = real(self.declaration.source.as_written().file.as_ref());
        self.repositories.find(remote, path, &declared_in)
    }

    /// Returns a checkout of the repository that should contain `path`. It is the local one if
    /// possible, and otherwise a download.
    pub(super) fn checkout(
        &self,
        remote: Option<Remote>,
        path: &str,
        gap: Gap,
    ) -> Result<Checkout, Gap> {
        self.in_tree(remote.as_ref(), path).map_or_else(|| self.renderer.download(remote, gap), Ok)
    }

    /// Returns the folder at a path in a repository.
    pub(super) fn folder(
        &self,
        remote: Option<Remote>,
        path: &str,
        gap: Gap,
    ) -> Result<Located, Gap> {
        if is_unfilled(path) {
            return Err(gap.at_unknown_address());
        }
        let folder = self.checkout(remote, path, gap.clone())?.at(path);
        match (folder.is_inside(), folder.path.is_dir()) {
            (true, true) => Ok(folder),
            (true, false) => Err(gap.because("its repository does not have that folder")),
            (false, _) => Err(Gap::OUTSIDE),
        }
    }

    pub(super) fn chart(&self, remote: Option<Remote>) -> Result<Located, Gap> {
        self.renderer.download(remote, Gap::REMOTE_CHART).map(Checkout::into_chart)
    }

    /// Returns the chart at a path relative to the declaration's folder, if there is one.
    pub(super) fn chart_beside(&self, path: &str) -> Option<Result<Located, Gap>> {
        let folder = self.folder_of_declaration().join(path);
        let path = self.renderer.selection.spelled(&real(&folder.path));
        let is_chart = folder.path.join("Chart.yaml").is_file();
        is_chart.then(|| {
            if folder.is_inside() { Ok(Located { path, ..folder }) } else { Err(Gap::OUTSIDE) }
        })
    }

    /// Locates a chart in any of the ways that the `helm` command accepts: by repository and name,
    /// by URL, or as `REPOSITORY/NAME` after `helm repo add`.
    pub(super) fn named_chart(
        &self,
        repository: &str,
        name: &str,
        version: &Json,
    ) -> Result<Located, Gap> {
        let saved =
            name.split_once('/').filter(|_| repository.is_empty()).and_then(|(alias, name)| {
                Some((self.renderer.downloads?.repository_named(alias)?, name))
            });
        let (repository, name) = saved.unwrap_or((repository, name));
        self.chart(Remote::chart(repository, name, &version.scalar().unwrap_or_default()))
    }

    /// Returns whether the user has excluded a local file or folder.
    pub(super) fn excludes(&self, found: &Located) -> bool {
        !found.checkout.is_foreign() && self.renderer.selection.excludes(&found.path)
    }

    /// Returns whether a file is YAML or JSON that contains an object, and is not excluded.
    pub(super) fn is_manifest(&self, file: &Located) -> bool {
        let has_objects = |bytes: Vec<u8>| crate::source::classify::mentions_object(&bytes);
        file.path
            .extension()
            .is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending == *known))
            && !self.excludes(file)
            && file.path.is_file()
            && std::fs::read(&file.path).is_ok_and(has_objects)
    }
}
