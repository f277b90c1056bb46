//! Finds the resources in Terraform's files and plans.

use crate::source::{Input, classify};
use crate::syntax::{Json, pointer};

/// The pointers to the root module in a plan and in a state.
const ROOT_MODULES: [&str; 2] = ["/planned_values/root_module", "/values/root_module"];

/// The kind that is given to a `locals` block.
pub const LOCALS: &str = "locals";

pub struct Resource {
    /// The resource type, or `module` or `locals`.
    pub kind: String,
    pub name: String,
    /// The pointer to the resource's attributes.
    pub at: String,
}

pub fn holds_resources(json: &Json, input: &Input) -> bool {
    let name = input.file_name().to_ascii_lowercase();
    let is_plan = || ROOT_MODULES.iter().any(|root| json.at(root).is_map());
    [".tf", ".tofu", ".tf.json", ".tofu.json"].iter().any(|ending| name.ends_with(ending))
        || (!json.text("format_version").is_empty() && is_plan())
}

pub fn joined(at: &str, key: &str) -> String {
    let mut at = at.to_owned();
    pointer::push(&mut at, key);
    at
}

pub fn resources(json: &Json) -> Vec<Resource> {
    let mut found = Vec::new();
    let mut named = |kind: String, at: String| {
        let names = json.at(&at).fields().iter();
        found.extend(names.map(|(name, _)| Resource {
            kind: kind.clone(),
            name: name.to_string(),
            at: joined(&at, name),
        }));
    };
    for (block, prefix) in [("/resource", ""), ("/data", "data.")] {
        for (kind, _) in json.at(block).fields() {
            named(format!("{prefix}{kind}"), joined(block, kind));
        }
    }
    named("module".into(), "/module".into());
    if json.get(LOCALS).is_map() {
        found.push(Resource { kind: LOCALS.into(), name: String::new(), at: joined("", LOCALS) });
    }
    let mut modules = ROOT_MODULES.map(String::from).to_vec();
    while let Some(at) = modules.pop() {
        let module = json.at(&at);
        for (index, resource) in module.get("resources").items().iter().enumerate() {
            let prefix = if resource.text("mode") == "data" { "data." } else { "" };
            let (kind, name) =
                (format!("{prefix}{}", resource.text("type")), resource.text("name").into());
            found.push(Resource { kind, name, at: format!("{at}/resources/{index}/values") });
        }
        let children = 0..module.get("child_modules").items().len();
        modules.extend(children.map(|index| format!("{at}/child_modules/{index}")));
    }
    found
}

pub fn is_about_kubernetes(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    classify::mentions_kubernetes(name)
        || words.any(|word| ["eks", "aks", "gke", "helm", "rke", "rancher2"].contains(&word))
}
