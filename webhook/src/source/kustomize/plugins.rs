//! Classifies the generators and transformers of a kustomization. Only those built into kustomize
//! are run.

use super::file::visit;
use crate::syntax::Json;

/// The fields of a built-in plugin's config that name files.
pub const FILES: [&str; 7] =
    ["path", "paths/*", "files/*", "envs/*", "env", "targetFilePath", "replacements/*/path"];

pub enum Plugin {
    Builtin,
    /// `HelmChartInflationGenerator`, the older form of a `helmCharts` entry.
    Chart,
    /// An external plugin that generates only Secrets. Rules do not read Secrets, so skipping it
    /// hides nothing.
    Secrets,
    External,
}

pub fn classify(config: &Json) -> Plugin {
    match (config.text("apiVersion"), config.text("kind")) {
        ("builtin", "HelmChartInflationGenerator") => Plugin::Chart,
        // Kustomize would unpack a list, and its items could name any file or URL.
        ("builtin", kind) if !kind.ends_with("List") => Plugin::Builtin,
        (_, "ksops" | "ksops-exec" | "SopsSecretGenerator" | "SopsSecret") => Plugin::Secrets,
        _ => Plugin::External,
    }
}

/// Changes a Secret generator so that it makes an empty Secret. Its files are often encrypted or
/// not in git, but other objects may refer to the Secret by name.
pub fn remove_secret_data(generator: &mut Json<'static>) {
    for key in ["files", "envs", "env", "literals", "type"] {
        visit(generator, key, &mut |_, _| false);
    }
}
