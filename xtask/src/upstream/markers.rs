//! Reads the lifecycle and feature gate markers in a checkout of kubernetes/api.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Kind;
use crate::release::Release;

#[derive(Clone, Copy, Default)]
pub struct Lifecycle {
    pub introduced: Option<Release>,
    pub deprecated: Option<Release>,
    pub removed: Option<Release>,
}

#[derive(Default)]
pub struct Markers {
    /// The lifecycle of every type that has one, whether or not it is a resource.
    pub lifecycles: BTreeMap<Kind, Lifecycle>,
    /// The folder of each `apiVersion`, such as `apps/v1`.
    pub folders: BTreeMap<String, String>,
    /// The feature gates of each field, by its OpenAPI name, such as
    /// `io.k8s.api.core.v1.PodSpec.os`.
    pub gates: BTreeMap<String, Vec<String>>,
}

impl Markers {
    pub fn read(checkout: &Path, release: Release) -> Result<Self> {
        let mut markers = Self::default();
        for group in entries(checkout)?.iter().filter(|path| path.is_dir()) {
            for package in entries(group)?.iter().filter(|path| path.join("register.go").exists()) {
                markers.read_package(&format!("{}/{}", name(group), name(package)), package)?;
            }
        }
        let newest = markers.lifecycles.values().filter_map(|life| life.introduced).max();
        let checkout = checkout.display();
        let newest = newest.with_context(|| {
            format!("{checkout} has no lifecycle markers: is it a checkout of kubernetes/api?")
        })?;
        ensure!(newest <= release, "{checkout} has types of {newest}: check out release-{release}");
        Ok(markers)
    }

    fn read_package(&mut self, folder: &str, package: &Path) -> Result<()> {
        let register = read(&package.join("register.go"))?;
        let group = between(&register, "GroupName = \"", "\"")
            .with_context(|| format!("{}/register.go has no GroupName", package.display()))?;
        let version = format!("{group}/{}", name(package)).trim_start_matches('/').to_owned();
        for file in entries(package)? {
            if name(&file) == "zz_generated.prerelease-lifecycle.go" {
                self.read_lifecycles(&version, &read(&file)?);
            } else if name(&file).contains("types") && name(&file).ends_with(".go") {
                self.read_gates(&format!("io.k8s.api.{}", folder.replace('/', ".")), &read(&file)?);
            }
        }
        self.folders.insert(version, folder.into());
        Ok(())
    }

    fn read_lifecycles(&mut self, version: &str, source: &str) {
        for function in source.split("\nfunc (in *").skip(1) {
            let Some((kind, rest)) = function.split_once(") APILifecycle") else { continue };
            let minor = between(rest, "return 1, ", "\n").and_then(|minor| minor.parse().ok());
            let life = self.lifecycles.entry((version.into(), kind.into())).or_default();
            match rest.split('(').next() {
                Some("Introduced") => life.introduced = minor.map(Release),
                Some("Deprecated") => life.deprecated = minor.map(Release),
                Some("Removed") => life.removed = minor.map(Release),
                _ => {}
            }
        }
    }

    fn read_gates(&mut self, package: &str, source: &str) {
        let (mut owner, mut gates) = ("", Vec::new());
        for line in source.lines().map(str::trim) {
            if let Some(names) = line.strip_prefix("// +featureGate=") {
                gates.extend(names.split(',').map(String::from));
            } else if !line.starts_with("//") {
                let gates = std::mem::take(&mut gates);
                if let Some(name) = between(line, "type ", " struct") {
                    owner = name;
                } else if let Some(tag) = between(line, "json:\"", "\"")
                    && !gates.is_empty()
                {
                    let field = tag.split(',').next().unwrap_or(tag);
                    self.gates.insert(format!("{package}.{owner}.{field}"), gates);
                }
            }
        }
    }
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.with_context(|| format!("cannot read {}", folder.display()))
}
