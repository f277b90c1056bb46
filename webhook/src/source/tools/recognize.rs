//! Recognizes which deployment tool an object belongs to, and calls that tool's module.

use std::path::PathBuf;

use super::{Declaration, Lookup, Tool, Work};
use super::{application_set, argo, crossplane, fleet, flux, helmfile, k3s, terraform};
use crate::contract::api_group;
use crate::source::page::{At, Page};
use crate::source::paths::real;
use crate::subject::{Object, TERRAFORM};
use crate::syntax::Json;
use crate::syntax::template::is_unfilled;

/// Returns a `Declaration` for each thing that the object at `at` asks a deployment tool to
/// install. Most objects have none, a HelmRelease has one, and a helmfile has one for each release.
pub fn declarations(object: &Object, page: &Page, at: &At) -> Vec<Declaration> {
    let (identity, json, input) = (&object.identity, &object.json, &page.input);
    let declaration = |tool, pointer: &str, spec: Json| Declaration {
        tool,
        name: identity.name.clone(),
        namespace: identity.namespace.clone(),
        source: page.source(&at.join(pointer)),
        file: input.rendered.file.clone().unwrap_or_else(|| input.real_path.clone()),
        is_guess: page.is_partial(),
        is_template: page.is_template(),
        has_unknown_variables: input.rendered.has_unknown_variables,
        has_deployer: false,
        trail: input.real_path.clone(),
        spec: spec.into_owned(),
    };
    let (tool, spec) = match (api_group(&identity.api_version), &*identity.kind) {
        ("kustomize.toolkit.fluxcd.io", "Kustomization") => {
            (Tool::FluxKustomization, json.get("spec"))
        }
        ("helm.toolkit.fluxcd.io", "HelmRelease") => (Tool::FluxRelease, json.get("spec")),
        ("argoproj.io", "Application") => (Tool::Application, json.get("spec")),
        ("argoproj.io", "ApplicationSet") => (Tool::ApplicationSet, json.get("spec")),
        ("fleet.cattle.io", "HelmOp") => (Tool::Fleet, json.get("spec")),
        ("helm.cattle.io", "HelmChart") => (Tool::K3s, json.get("spec")),
        ("helm.crossplane.io" | "helm.m.crossplane.io", "Release") => {
            (Tool::Crossplane, json.at("/spec/forProvider"))
        }
        (_, "helm_release") if identity.api_version == TERRAFORM => (Tool::Terraform, json),
        (_, "") if matches!(input.file_name(), "fleet.yaml" | "fleet.yml") => (Tool::Fleet, json),
        (_, "") => {
            let releases = helmfile::releases(json, page, at).into_iter();
            return releases
                .map(|(pointer, release)| declaration(Tool::Helmfile, &pointer, release))
                .collect();
        }
        _ => return Vec::new(),
    };
    // A Kustomization without a `sourceRef` is a patch, and deploys nothing by itself.
    let is_patch =
        tool == Tool::FluxKustomization && (page.is_template() || spec.get("sourceRef").is_null());
    Vec::from_iter((spec.is_map() && !is_patch).then(|| declaration(tool, "", spec.clone())))
}

/// Turns an object such as a HelmRelease or an Argo CD Application into the charts and folders to
/// render. With `--fetch`, this downloads its sources.
pub fn resolve(lookup: &Lookup) -> Vec<Work> {
    let declaration = lookup.declaration;
    let mut works = match declaration.tool {
        Tool::FluxKustomization => flux::kustomization(lookup),
        Tool::FluxRelease => vec![flux::release(lookup).into()],
        Tool::Application => argo::application(lookup, &declaration.name, &declaration.spec),
        Tool::ApplicationSet => application_set::applications(lookup),
        Tool::Fleet => fleet::bundle(lookup),
        Tool::Helmfile => helmfile::release(lookup),
        Tool::K3s => vec![k3s::release(lookup).into()],
        Tool::Crossplane => vec![crossplane::release(lookup).into()],
        Tool::Terraform => vec![terraform::release(lookup).into()],
    };
    let has_placeholders =
        declaration.has_unknown_variables && declaration.spec.has_text(&is_unfilled);
    let is_guess = declaration.is_guess || has_placeholders;
    works.retain_mut(|work| {
        let folder = match work {
            Work::Install(install) => {
                install.source = Some(declaration.source.clone());
                install.is_guess |= is_guess;
                install.record_missing_values(declaration.is_template);
                install.chart.as_ref().ok()
            }
            Work::Build(build) => {
                build.source = Some(declaration.source.clone());
                // Doubts about the deploying object lower the confidence of findings only if it
                // changes the folder's output or picks a download. A local folder that is deployed
                // unchanged has the same findings either way.
                build.is_guess |=
                    is_guess && (build.has_changes() || build.folder.checkout.is_foreign());
                Some(&build.folder)
            }
            _ => None,
        };
        !folder.is_some_and(|folder| lookup.excludes(folder))
    });
    works
}

/// Under `--no-render`, returns the "not judged" reasons for the charts and folders that an object
/// such as a HelmRelease deploys. Local charts and kustomizations are reported when they are found,
/// so only remote ones are reported here.
pub fn without_rendering(lookup: &Lookup) -> Vec<Work> {
    let gap = |work| match work {
        Work::Install(install) => install.chart.err(),
        Work::Unjudged(gap) => Some(gap),
        _ => None,
    };
    resolve(lookup).into_iter().filter_map(gap).map(Work::Unjudged).collect()
}

/// Returns the real path of the local folder that a Flux Kustomization deploys.
pub fn target_in_tree(lookup: &Lookup) -> Option<PathBuf> {
    let folder =
        (lookup.declaration.tool == Tool::FluxKustomization).then(|| flux::target(lookup))?;
    Some(real(&folder.ok()?.path))
}
