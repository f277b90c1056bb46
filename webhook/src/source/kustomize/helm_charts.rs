//! A kustomization's `helmCharts`:
//! <https://github.com/kubernetes-sigs/kustomize/blob/master/api/internal/builtins/HelmChartInflationGenerator.go>.

use crate::fetch::Remote;
use crate::source::chart::{Install, strings};
use crate::source::{Gap, Located, Renderer};
use crate::syntax::Json;

/// Builds the install for one entry of `helmCharts`. `home` is the folder in which kustomize keeps
/// downloaded charts, relative to `folder`.
pub fn install(entry: &Json, home: &str, folder: &Located, renderer: &Renderer) -> Install {
    let (name, repository) = (entry.text("name"), entry.text("repo"));
    let version = entry.get("version").scalar().unwrap_or_default();
    let local = match repository.is_empty() || version.is_empty() {
        true => folder.join(home).join(name),
        false => folder.join(home).join(&format!("{name}-{version}/{name}")),
    };
    let chart = if local.has_file("Chart.yaml") {
        Ok(local)
    } else if repository.is_empty() && !local.is_inside() {
        Err(Gap::OUTSIDE)
    } else {
        let remote = Remote::chart(repository, name, &version);
        renderer.download(remote, Gap::REMOTE_CHART).map(|checkout| checkout.into_chart())
    };
    let mut install = Install {
        name: entry.text("releaseName").into(),
        namespace: entry.text("namespace").into(),
        skips_crds: !entry.get("includeCRDs").is_true(),
        kube_version: entry.get("kubeVersion").scalar().unwrap_or_default().into(),
        api_versions: strings(entry.get("apiVersions")).map(Into::into).collect(),
        asks_cluster: false,
        ..Install::new(chart)
    };
    let (inline, merging) = (entry.get("valuesInline"), entry.text("valuesMerge"));
    if merging == "merge" {
        install.add_values(inline);
    }
    if let Some(file) = entry.get("valuesFile").as_str()
        && (merging != "replace" || inline.fields().is_empty())
    {
        install.add_file(folder, file, false);
    }
    if merging != "merge" {
        install.add_values(inline);
    }
    strings(entry.get("additionalValuesFiles"))
        .for_each(|file| install.add_file(folder, file, false));
    install
}
