//! Finds remote Terragrunt modules that are about Kubernetes, so that they can be reported as not
//! judged.

use std::collections::HashSet;

use super::resource::is_about_kubernetes;
use crate::source::page::At;
use crate::source::reader::Reader;
use crate::source::{Gap, Item};
use crate::syntax::hcl::{Scope, UNKNOWN};
use crate::syntax::{Format, Json};

/// Returns whether an `.hcl` file, such as `root.hcl` or `_envcommon/eks.hcl`, is Terragrunt config
/// that sets a module or its inputs. Packer, Nomad and Vault use the same extension.
pub fn is_included_file(text: &str) -> bool {
    text.lines().any(|line| {
        let opens = |key, mark| {
            line.strip_prefix(key).is_some_and(|rest: &str| rest.trim_start().starts_with(mark))
        };
        opens("terraform", '{') || opens("inputs", '=')
    })
}

/// Returns a scope with only the locals that a `source` refers to. The others stay unknown, so that
/// a setting in a local is reported where it is defined, and not again in `inputs`.
pub fn scope(text: &str) -> Scope {
    let sources = text.lines().filter(|line| line.trim_start().starts_with("source"));
    let words =
        sources.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)));
    let names: HashSet<_> =
        words.filter_map(|word| word.strip_prefix("local.")?.split('.').next()).collect();
    Scope::of(&[text], &[]).with_only_locals(&names)
}

/// Returns a "not judged" item if a `terraform`, `unit` or `stack` block has a remote source that
/// is about Kubernetes.
pub fn gap<'r>(json: &Json, reader: &Reader, at: &At) -> Option<Item<'r>> {
    let (page, input) = (&reader.page, &reader.page.input);
    if !matches!(page.format, Format::Hcl(_)) && input.file_name() != "terragrunt.hcl.json" {
        return None;
    }
    let member = ["unit", "stack"].iter().find_map(|block| json.get(block).fields().first());
    let (label, block) =
        member.map_or(("", json.get("terraform")), |(name, block)| (&**name, block));
    let source = block.items().first().unwrap_or(block).get("source").as_str()?;
    if source.starts_with(['.', '/']) {
        return None;
    }
    // A source often has a generic name, or is set in another file. So the unit's name is
    // considered too.
    let is_unit = input.file_name().starts_with("terragrunt");
    let folder = input.real_path.parent().and_then(|folder| folder.file_name());
    let name = match member {
        Some(_) => label.into(),
        None if is_unit => folder.unwrap_or_default().to_string_lossy(),
        None => input.file_name().into(),
    };
    let sets_version =
        ["kubernetes_version", "k8s_version"].iter().any(|key| page.text.contains(key));
    // A shared file whose source ends in an expression may pick a different module for each unit.
    let is_any_module =
        !is_unit && source.split('?').next().is_some_and(|address| address.ends_with(UNKNOWN));
    let is_related =
        is_about_kubernetes(source) || is_about_kubernetes(&name) || sets_version || is_any_module;
    is_related.then(|| reader.unjudged(Gap::MODULE, at))?
}
