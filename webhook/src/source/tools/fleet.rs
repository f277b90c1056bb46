//! Rancher Fleet's `fleet.yaml` and HelmOp:
//! <https://github.com/rancher/fleet/blob/main/internal/bundlereader/resources.go>.

use super::{Lookup, Work};
use crate::fetch::{Remote, SCHEME};
use crate::source::chart::{Install, strings};
use crate::source::kustomize::{Build, remote};
use crate::source::{Gap, Located};
use crate::syntax::Json;

/// Returns the charts to render for a Fleet bundle: one with the bundle's own settings, and one for
/// each target customization.
pub fn bundle(lookup: &Lookup) -> Vec<Work> {
    let spec = &lookup.declaration.spec;
    let listed = ["targetCustomizations", "targets"].iter().flat_map(|key| spec.get(key).items());
    let is_relevant = |customization: &&Json| {
        ["helm", "kustomize"].iter().any(|key| customization.get(key).is_map())
            && !customization.get("doNotDeploy").is_true()
    };
    let customizations = Vec::from_iter(listed.filter(is_relevant));
    // The customizations may cover every cluster. In that case the plain settings are never
    // deployed, so their findings are only likely.
    let plain = work(lookup, &[spec], !customizations.is_empty());
    // Which customizations apply together depends on each cluster's labels.
    let may_combine =
        spec.text("targetCustomizationMode") == "AllMatches" && customizations.len() > 1;
    let customized =
        customizations.iter().filter_map(|custom| work(lookup, &[spec, custom], may_combine));
    plain.into_iter().chain(customized).collect()
}

/// Returns the chart to render for a stack of Fleet settings, in which later layers override
/// earlier ones. Returns None if the bundle is not a chart.
fn work(lookup: &Lookup, layers: &[&Json<'static>], is_guess: bool) -> Option<Work> {
    let mut merged = Json::Map(Vec::new());
    layers.iter().for_each(|layer| merged.merge(layer));
    let install = Install { is_guess, ..install(lookup, layers, &merged)? };
    // Fleet passes Helm's output through the bundle's kustomization. A HelmOp, which is the only
    // form with a name, has no bundle folder.
    let folder = lookup.folder_of_declaration().join(merged.get("kustomize").text("dir"));
    let has_kustomization =
        lookup.declaration.name.is_empty() && folder.has_file("kustomization.yaml");
    Some(match has_kustomization {
        true => Build { chart: Some(install), ..Build::of(folder) }.into(),
        false => install.into(),
    })
}

/// Locates the bundle's chart. Returns None if the bundle is not a chart.
fn chart(lookup: &Lookup, helm: &Json) -> Option<Result<Located, Gap>> {
    let (repository, name) = (helm.text("repo"), helm.text("chart"));
    let version = helm.get("version");
    let is_archive =
        name.starts_with(SCHEME) || name.split('?').next().is_some_and(|path| path.ends_with("gz"));
    if repository.starts_with(SCHEME) && name.is_empty() {
        Some(lookup.chart(Some(Remote::chart_in_registry(
            repository,
            &version.scalar().unwrap_or_default(),
        ))))
    } else if !repository.is_empty() || is_archive {
        Some(lookup.named_chart(repository, name, version))
    } else {
        let from_git = || {
            let (address, path) = remote::in_git(name).unzip();
            let checkout = lookup.renderer.download(address, Gap::REMOTE_CHART)?;
            Ok(checkout.at(path.unwrap_or_default()))
        };
        lookup.chart_beside(name).or_else(|| (!name.is_empty()).then(from_git))
    }
}

fn install(lookup: &Lookup, layers: &[&Json<'static>], merged: &Json) -> Option<Install> {
    let (helm, folder) = (merged.get("helm"), lookup.folder_of_declaration());
    let mut install = Install {
        name: helm.get("releaseName").as_str().unwrap_or(&lookup.declaration.name).into(),
        namespace: merged
            .get("namespace")
            .as_str()
            .unwrap_or(merged.text("defaultNamespace"))
            .into(),
        ..Install::new(chart(lookup, helm)?)
    };
    for helm in layers.iter().map(|layer| layer.get("helm")) {
        install.add_values(helm.get("values"));
        strings(helm.get("valuesFiles")).for_each(|file| install.add_file(&folder, file, false));
    }
    for from in layers.iter().flat_map(|layer| layer.at("/helm/valuesFrom").items()) {
        for (kind, key) in [("ConfigMap", "configMapKeyRef"), ("Secret", "secretKeyRef")] {
            let reference = from.get(key);
            if reference.is_map() {
                let key = reference.get("key").as_str().unwrap_or("values.yaml");
                lookup.add_stored_values(
                    &mut install,
                    [kind, reference.text("namespace"), reference.text("name"), key],
                );
            }
        }
    }
    let is_from_cluster =
        |text: &str| text.contains("${") || text.contains("global.fleet.clusterLabels.");
    let mut files = install
        .values
        .iter()
        .filter_map(|values| std::fs::read_to_string(values.file_in_tree()?).ok());
    let has_templates =
        helm.get("values").has_text(&is_from_cluster) || files.any(|text| is_from_cluster(&text));
    install.record_missing_values(
        helm.get("templateValues").is_map()
            || (has_templates && !helm.get("disablePreProcess").is_true()),
    );
    Some(install)
}
