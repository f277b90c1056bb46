//! Defines a *declaration*, which is an object that deploys something, such as a HelmRelease. Also
//! defines the rendering work that a declaration leads to.

use std::path::PathBuf;

use crate::source::chart::Install;
use crate::source::kustomize::Build;
use crate::source::{Gap, Located, Source};
use crate::syntax::Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    FluxKustomization,
    FluxRelease,
    Application,
    ApplicationSet,
    Fleet,
    Helmfile,
    K3s,
    Crossplane,
    Terraform,
}

/// An object that deploys something, as it was read. The sources and values that it refers to are
/// looked up later.
#[derive(Clone)]
pub struct Declaration {
    pub tool: Tool,
    pub name: String,
    pub namespace: String,
    pub spec: Json<'static>,
    pub source: Source,
    /// The real path of the file that the declaration is written in. Empty if unknown.
    pub file: PathBuf,
    /// Whether the declaration may differ from what is applied, as in a patch or an incomplete
    /// rendering.
    pub is_guess: bool,
    /// Whether the declaration is in a template, so that parts of it are unknown.
    pub is_template: bool,
    /// Whether the declaration has Flux variables that could not be filled in.
    pub has_unknown_variables: bool,
    /// Whether the declaration was rendered for a Flux Kustomization or Argo CD Application, so
    /// that any variables have already been handled.
    pub has_deployer: bool,
    /// The chain of files and renderings that led to the declaration. See
    /// [`Catalog`](super::Catalog).
    pub trail: PathBuf,
}

pub enum Work {
    Install(Box<Install>),
    Build(Box<Build>),
    /// Plain manifests, which are applied as they are.
    Files(Vec<Located>),
    /// An object that is in no file but that Foghorn derived, such as an Application from an
    /// ApplicationSet. Rules check it because it may show the version of an add-on.
    Generated(Json<'static>),
    Unjudged(Gap),
}

impl From<Install> for Work {
    fn from(install: Install) -> Self {
        Self::Install(install.into())
    }
}

impl From<Build> for Work {
    fn from(build: Build) -> Self {
        Self::Build(build.into())
    }
}

impl Declaration {
    /// Returns the `targetNamespace` of a Flux Kustomization, or an empty string if there is none.
    pub fn target_namespace(&self) -> &str {
        if self.tool == Tool::FluxKustomization { self.spec.text("targetNamespace") } else { "" }
    }
}

impl Tool {
    /// Returns whether the tool can deploy a folder of manifests, and not only a chart.
    pub fn deploys_folders(self) -> bool {
        matches!(self, Self::FluxKustomization | Self::Application | Self::ApplicationSet)
    }
}
