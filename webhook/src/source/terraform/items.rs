//! Turns Terraform resources into items.

use super::module::Module;
use super::resource::{LOCALS, Resource, is_about_kubernetes, joined, resources};
use super::values;
use crate::contract::Evidence;
use crate::source::page::At;
use crate::source::reader::Reader;
use crate::source::site::Layers;
use crate::source::{Gap, Item, Role, Site, classify};
use crate::subject::{Object, TERRAFORM};
use crate::syntax::hcl::UNKNOWN;
use crate::syntax::{Format, Json, pointer};

/// Returns whether a manifest attribute, or one of `settings`, is set to an expression that Foghorn
/// cannot evaluate.
fn has_unknown_setting(value: &Json, settings: &[String]) -> bool {
    let is_setting = |key: &str| {
        matches!(key, "manifest" | "yaml_body" | "configuration_values")
            || settings.iter().any(|setting| setting == key)
    };
    value.items().iter().any(|item| has_unknown_setting(item, settings))
        || value.fields().iter().any(|(key, inner)| {
            (inner.as_str() == Some(UNKNOWN) && is_setting(key))
                || has_unknown_setting(inner, settings)
        })
}

/// Returns the items for the resources in a block, a plan or a state. `module` is None for a plan
/// or a state.
pub fn read<'r>(
    reader: &'r Reader,
    json: &Json<'r>,
    at: At,
    module: Option<&Module>,
) -> Vec<Item<'r>> {
    let mut items = Vec::new();
    for resource in resources(json) {
        let at = at.join(&resource.at).read_only();
        let overrides = module.map(|module| &module.overrides);
        let (attributes, layers) = match overrides.and_then(|overrides| overrides.merged(&resource))
        {
            Some(merged) if merged.claim() => (merged.attributes.clone(), merged.layers.clone()),
            Some(_) => continue,
            None => {
                let mut attributes = json.at(&resource.at).clone();
                if let Some(overrides) = overrides.filter(|_| resource.kind == LOCALS) {
                    overrides.drop_replaced_locals(&mut attributes, &reader.page.input);
                }
                (attributes, Layers::new(reader.page.clone(), at))
            }
        };
        items.extend(resource_items(reader, &resource, attributes, layers, module));
    }
    items
}

fn resource_items<'r>(
    reader: &'r Reader,
    Resource { kind, name, .. }: &Resource,
    attributes: Json<'r>,
    mut layers: Layers,
    module: Option<&Module>,
) -> Vec<Item<'r>> {
    let source = attributes.text("source");
    let is_related = match &**kind {
        "module" => is_about_kubernetes(source),
        kind => is_about_kubernetes(kind) || reader.known.describes_cluster(TERRAFORM, kind),
    };
    let gap = if is_related && kind == "module" && !source.starts_with('.') {
        Some(Gap::MODULE)
    } else {
        let settings = &reader.known.declared.cluster_settings;
        (is_related && has_unknown_setting(&attributes, settings)).then_some(Gap::EXPRESSION)
    };
    let gap = gap.filter(|_| !reader.page.is_template());
    let mut items = Vec::from_iter(gap.map(|gap| Item::unjudged(gap, layers.source())));
    // With `count = 0` the resource is not created today. It is still checked, because the count
    // may change.
    let is_off = attributes.get("count").scalar().as_deref() == Some("0");
    let lacks_original =
        module.is_some_and(|module| module.overrides.is_override(&layers.base.0.input));
    let manifest = attributes.get("manifest");
    let (mut object, role) = if kind == "kubernetes_manifest" && classify::is_object(manifest) {
        let (page, at) = layers.of("manifest");
        layers = Layers::new(page.clone(), at.join("/manifest"));
        (Object::written(manifest.clone(), Evidence::File, None), Role::Object)
    } else {
        // Resources that describe a cluster are visible to each other's rules, so that their
        // versions can be compared.
        let is_part =
            is_related && kind != "module" && reader.known.describes_cluster(TERRAFORM, kind);
        let role =
            if is_part { Role::Object } else { Role::Alone { is_related, is_optional: false } };
        (Object::terraform(kind, name, attributes), role)
    };
    let is_native = matches!(layers.base.0.format, Format::Hcl(_));
    if (is_off && is_native) || (lacks_original && kind != LOCALS) {
        object.mark_partial("");
    }
    variables(&layers).iter().for_each(|pointer| object.mark_partial(pointer));

    // The contents of values files are used only for rendering the chart. Rules see the original
    // expression, so a finding in a values file is reported once, in that file.
    let written = module.filter(|_| kind == "helm_release").and_then(|module| {
        let with_files = values::with_files(&object.json, &layers, module, &reader.budget)?;
        Some(std::mem::replace(&mut object.json, with_files))
    });
    let mut made = reader.object(object, layers.base.1.clone(), role);
    for item in &mut made {
        match item {
            Item::Declaration(release) => release.source = layers.source(),
            Item::Object(entry) => {
                entry.site = Site::Layered(layers.clone());
                if let Some(written) = &written {
                    entry.object.json = written.clone();
                }
            }
            _ => {}
        }
    }
    items.extend(made);
    items
}

/// Returns pointers to the values that come from variables.
fn variables(layers: &Layers) -> Vec<String> {
    let mut found = Vec::new();
    let (page, at) = &layers.base;
    if matches!(page.format, Format::Hcl(_)) {
        page.with_span(at, |span| span.variables("", &mut found));
    }
    let is_replaced = |pointer: &str| {
        pointer::segments(pointer).next().is_some_and(|key| layers.replaced.contains_key(&*key))
    };
    found.retain(|pointer| !is_replaced(pointer));
    for (key, (page, at)) in &layers.replaced {
        let pointer = joined("", key);
        page.with_span(&at.join(&pointer), |span| span.variables(&pointer, &mut found));
    }
    found
}
