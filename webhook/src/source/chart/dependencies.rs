//! Finds a chart's dependencies as `helm dependency build` does:
//! <https://github.com/helm/helm/blob/main/pkg/downloader/manager.go>.

use foghorn_versions::{Constraint, Version};

use crate::fetch::Remote;
use crate::source::paths::read_yaml;
use crate::source::{Gap, Located, Renderer};
use crate::syntax::Json;

/// The files that can list dependencies, each paired with its lock file.
pub const LISTINGS: [(&str, &str); 2] =
    [("Chart.yaml", "Chart.lock"), ("requirements.yaml", "requirements.lock")];

pub enum Dependency {
    /// The dependency is in the chart's `charts` folder.
    Vendored,
    Elsewhere(Located),
    Missing(Gap),
}

/// Reads one of a chart's YAML files. Returns null if the file does not exist.
pub fn read(chart: &Located, name: &str) -> Json<'static> {
    if chart.has_file(name) { read_yaml(&chart.path.join(name)) } else { Json::Null }
}

/// Returns whether the `charts` folder has this dependency. Helm identifies a subchart by the name
/// in its Chart.yaml, which may differ from its folder's name.
fn is_vendored(chart: &Located, name: &str) -> bool {
    let charts = chart.join("charts");
    std::fs::read_dir(&charts.path).into_iter().flatten().flatten().any(|entry| {
        let entry = entry.file_name().to_string_lossy().into_owned();
        let version = entry.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
        let is_archive =
            version.is_some_and(|rest| rest.trim_start_matches('v').starts_with(char::is_numeric));
        let metadata = read(&charts.join(&entry), "Chart.yaml");
        metadata.get("name").as_str().map_or(entry == name || is_archive, |found| found == name)
    })
}

/// Returns the version in the lock file, if it still satisfies the dependency's version range.
fn locked_version(dependency: &Json, lock: &Json) -> Option<String> {
    let range = Constraint::parse(&dependency.get("version").scalar()?)?;
    let same = lock.get("dependencies").items().iter();
    let same = same.filter(|locked| locked.text("name") == dependency.text("name"));
    let mut versions = same.map(|locked| locked.text("version"));
    let fits = |text: &&str| Version::parse(text).is_some_and(|version| range.matches(&version));
    versions.find(fits).map(Into::into)
}

pub fn find(chart: &Located, dependency: &Json, lock: &Json, renderer: &Renderer) -> Dependency {
    let (name, repository) = (dependency.text("name"), dependency.text("repository"));
    if is_vendored(chart, name) {
        return Dependency::Vendored;
    }
    if let Some(folder) = repository.strip_prefix("file://").map(|path| chart.join(path)) {
        return match folder.path.join("Chart.yaml").is_file() {
            true if folder.has_file("Chart.yaml") => Dependency::Elsewhere(folder),
            true => Dependency::Missing(Gap::OUTSIDE),
            false => Dependency::Missing(Gap::DEPENDENCIES.because("a file:// path has no chart")),
        };
    }
    let alias = repository.strip_prefix('@').or(repository.strip_prefix("alias:"));
    let saved = alias
        .zip(renderer.downloads)
        .and_then(|(alias, downloads)| downloads.repository_named(alias));
    let version = locked_version(dependency, lock)
        .unwrap_or_else(|| dependency.get("version").scalar().unwrap_or_default().into());
    let remote = Remote::chart(saved.unwrap_or(repository), name, &version);
    match renderer.download(remote, Gap::DEPENDENCIES) {
        Ok(checkout) => Dependency::Elsewhere(checkout.into_chart()),
        Err(gap) => Dependency::Missing(gap),
    }
}

/// Downloads a chart's dependencies, so that rendering does not have to wait for the network.
pub fn download_dependencies(chart: &Located, renderer: &Renderer) {
    for (listing, lock) in LISTINGS.into_iter().filter(|_| renderer.downloads.is_some()) {
        let (listing, lock) = (read(chart, listing), read(chart, lock));
        let dependencies = listing.get("dependencies").items().iter();
        dependencies.for_each(|dependency| _ = find(chart, dependency, &lock, renderer));
    }
}
