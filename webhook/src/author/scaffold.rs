//! Creates new policy projects. Each gets its own copy of the WIT contract, and of the SDK for Rust
//! or Go, so that it builds without this repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::engine::has_yaml_name;

/// The files of `templates`, `wit` and `policies/sdk/src`, by their paths in this repository.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scaffold.rs"));

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Rust,
    Go,
    Python,
    Js,
    /// A rule file, which needs no compiler
    Yaml,
}

/// The name of the rule file in a YAML project.
const RULE_FILE: &str = "policy.yaml";

/// Returns the JSON Schemas that are copied into a YAML project, so that editors can check its rule
/// file.
fn schemas() -> [(String, String); 2] {
    let of_file = include_str!("../../../docs/rule-file.schema.json");
    let of_addon = include_str!("../../../policies/addons/data/addon.schema.json");
    [
        ("rule-file.schema.json".into(), of_file.replace("../policies/addons/data/", "")),
        ("addon.schema.json".into(), of_addon.into()),
    ]
}

/// Returns the rule file for a path, which may be the file itself or a project folder.
pub fn rule_file_of(path: &Path) -> Option<PathBuf> {
    match Language::of_project(path) {
        Some(Language::Yaml) => Some(path.join(RULE_FILE)),
        _ => (path.is_file() && has_yaml_name(&path.to_string_lossy())).then(|| path.into()),
    }
}

impl Language {
    /// Detects the language of the project in a folder from its main file.
    pub(super) fn of_project(folder: &Path) -> Option<Self> {
        let main_files = [
            ("Cargo.toml", Self::Rust),
            ("policy.py", Self::Python),
            ("policy.js", Self::Js),
            (RULE_FILE, Self::Yaml),
            ("go.mod", Self::Go),
        ];
        let found = main_files.into_iter().find(|(file, _)| folder.join(file).is_file());
        found.map(|(_, language)| language)
    }
}

/// The path of the WIT contract in a project.
pub(super) const CONTRACT: &str = "wit/policy.wit";

/// Returns the path and the text of each file of a new project.
fn files(language: Language) -> impl Iterator<Item = (String, String)> {
    let template = match language {
        Language::Rust => "templates/rust/",
        Language::Go => "templates/go/",
        Language::Python => "templates/python/",
        Language::Js => "templates/js/",
        Language::Yaml => "templates/yaml/",
    };
    FILES.iter().filter_map(move |&(path, text)| {
        match (path.strip_prefix(template), path.strip_prefix("policies/")) {
            // The templates use other names for Cargo.toml and .gitignore, which would otherwise
            // take effect in this repository.
            (Some(path), _) => Some((
                path.replace("gitignore", ".gitignore").replace(".toml.in", ".toml"),
                text.to_owned(),
            )),
            (_, Some(path)) if language == Language::Rust => {
                Some((path.to_owned(), text.replace("../../wit", "../wit")))
            }
            _ => (path == CONTRACT && language != Language::Yaml)
                .then(|| (path.to_owned(), text.to_owned())),
        }
    })
}

/// Returns the project files that are copies of Foghorn's: the contract and the SDK. All other
/// files belong to the project's author.
pub(super) fn copies(language: Language) -> impl Iterator<Item = (String, String)> {
    files(language).filter(|(path, _)| is_copy(path))
}

fn is_copy(path: &str) -> bool {
    path == CONTRACT || path.starts_with("sdk/")
}

/// Creates a project in a new folder. The folder's name becomes the policy's name.
pub fn create(folder: &Path, language: Language) -> Result<()> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    crate::engine::check_name("policy name", &name).map_err(anyhow::Error::msg)?;
    ensure!(
        name.starts_with(|c: char| c.is_ascii_lowercase()),
        "the policy name `{name}` must start with a letter"
    );
    ensure!(
        fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none()),
        "{} exists already",
        folder.display()
    );
    for (path, text) in
        files(language).chain(schemas().into_iter().filter(|_| language == Language::Yaml))
    {
        let text = if is_copy(&path) { text } else { text.replace("my-policy", &name) };
        let file = folder.join(path);
        file.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&file, text))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(())
}
