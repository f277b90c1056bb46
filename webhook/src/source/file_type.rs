//! Chooses how to read a file, based on its name.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum FileType {
    /// YAML or JSON. It may still turn out to be a template.
    Yaml,
    Template,
    Toml,
    /// Terraform's or OpenTofu's native syntax.
    Hcl,
    Terragrunt,
    /// Any other `.hcl` file. Its content decides whether it is treated as a Terragrunt include.
    OtherHcl,
    Script,
    /// A file whose name does not show its format. Its content decides whether it is read as a
    /// script, read as YAML or skipped.
    Unknown,
    /// A configuration language, such as Jsonnet or CUE, that may generate manifests when it is
    /// run.
    Program,
    /// A general-purpose language, such as Python or Go, in which only a few programs generate
    /// manifests.
    GeneralProgram,
    /// Any other programming language. The file is only searched for keywords that policies
    /// declare.
    OtherProgram,
    /// Any other file that may be text, such as a kickstart file. The file is only searched for
    /// keywords that policies declare.
    OtherText,
    /// A file that cannot configure a cluster, such as an image or documentation. It is not opened.
    Other,
}

/// The extensions of documentation, logs and diffs. Such files may mention settings, but never
/// apply them.
const PROSE: &str = "md mdx markdown rst adoc asciidoc asc org tex texi html htm rtf pod man po pot \
    1 5 7 8 log out diff patch rej orig bak golden snap ipynb feature";

/// The extensions of common files that are binary or hold only data. They are not worth opening.
const DATA: &str = "png jpg jpeg gif svg ico webp bmp pdf ttf otf woff woff2 eot mp3 mp4 mov webm \
    zip tar tgz bz2 xz zst 7z jar war class so a o dll exe bin wasm pyc db css scss less map csv \
    tsv sum lock mod pem crt key pub der enc gpg age proto tfstate backup drawio excalidraw";

impl FileType {
    /// Returns whether files of this type are only searched for keywords and never parsed. Such a
    /// file is silently skipped if it is large or unreadable.
    pub fn is_only_searched(self) -> bool {
        matches!(self, Self::OtherProgram | Self::OtherText)
    }

    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Self::named(name.strip_suffix(".gz").unwrap_or(&name))
            .filter(|found| *found == Self::Yaml || !name.ends_with(".gz"))
            .filter(|found| {
                let is_code = *found == Self::GeneralProgram || found.is_only_searched();
                !is_code || !is_dependency(path)
            })
            .unwrap_or(Self::Other)
    }

    fn named(name: &str) -> Option<Self> {
        let Some((stem, extension)) = name.rsplit_once('.') else {
            let is_prose = ["readme", "license", "notice", "changelog", "owners"].contains(&name);
            return (!is_prose).then_some(Self::Unknown);
        };
        Some(match extension {
            "yaml" | "yml" | "json" | "jsonl" | "ndjson" | "kyaml" | "bu" | "ign" => Self::Yaml,
            "tf" | "tofu" | "tfvars" => Self::Hcl,
            "hcl" if stem.starts_with("terragrunt") => Self::Terragrunt,
            "hcl" => Self::OtherHcl,
            "toml" => Self::Toml,
            "sh" | "bash" | "service" | "env" | "envrc" => Self::Script,
            "conf" | "cfg" | "config" | "ini" => Self::Unknown,
            "j2" | "jinja" | "jinja2" | "tpl" | "tmpl" | "gotmpl" | "tftpl" | "template" | "in"
            | "erb" => match Self::named(stem)? {
                Self::Yaml | Self::Unknown => Self::Template,
                found if found.is_only_searched() => found,
                _ => Self::Script,
            },
            "jsonnet" | "libsonnet" | "cue" | "bicep" | "dhall" | "pkl" | "k" | "star" | "nix" => {
                Self::Program
            }
            "go" if stem.ends_with("_test") || stem.ends_with(".pb") => return None,
            "js" if stem.ends_with(".min") => return None,
            "ts" | "mts" | "cts" | "js" | "mjs" | "cjs" | "py" | "go" | "java" | "kt" | "scala"
            | "cs" | "fs" => Self::GeneralProgram,
            "ps1" | "psm1" | "rb" | "rake" | "pp" | "rs" | "c" | "cc" | "cpp" | "h" | "php"
            | "pl" | "lua" | "groovy" | "gradle" | "kts" | "swift" | "ex" | "exs" | "clj"
            | "scm" | "tsx" | "jsx" | "vue" | "bat" | "cmd" | "bzl" => Self::OtherProgram,
            "md" | "enc" | "gpg" => return None,
            "txt" => Self::OtherText,
            // This matches names such as `.env.production`, which have `env` after a dot and before
            // the extension.
            _ if stem.split('.').skip(1).any(|part| part == "env") => Self::Script,
            _ if PROSE.split(' ').chain(DATA.split(' ')).any(|known| known == extension) => {
                return None;
            }
            _ => Self::OtherText,
        })
    }
}

/// Returns whether a file is in a folder of third-party code, such as `vendor` or `node_modules`.
pub fn is_dependency(path: &Path) -> bool {
    const FOLDERS: [&str; 5] = ["node_modules", "vendor", "third_party", "site-packages", ".yarn"];
    path.iter().any(|part| FOLDERS.iter().any(|folder| part == *folder))
}
