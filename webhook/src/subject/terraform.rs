//! Represents Terraform resources as objects, and converts `kubernetes_*` resources to the
//! Kubernetes objects that they create.

use std::sync::LazyLock;

use super::assemble::Pieces;
use super::{Object, TERRAFORM};
use crate::contract::{Evidence, Identity};
use crate::syntax::{Json, pointer};

static KINDS: LazyLock<Vec<[&str; 3]>> = LazyLock::new(|| {
    crate::table::rows(include_str!("terraform-kinds.tsv"), ["type", "apiVersion", "kind"])
});

/// Repeatable blocks whose Kubernetes field is the plural of the block's name.
const REPEATED: &str = "container init_container toleration volume volume_mount volume_device port \
    rule path metric sysctl option http_header readiness_gate node_selector_term \
    topology_spread_constraint volume_claim_template";

/// Repeatable blocks whose Kubernetes field has the same name.
const LISTS: &str = "env env_from match_expressions match_fields items sources host_aliases \
    image_pull_secrets tls ingress egress ports from to allowed_topologies match_label_expressions \
    preferred_during_scheduling_ignored_during_execution";

impl<'a> Object<'a> {
    pub fn terraform(resource_type: &str, name: &str, mut attributes: Json<'a>) -> Self {
        if resource_type.contains("secret") {
            attributes = Json::Map(Vec::new());
        }
        let (api_version, kind) = (TERRAFORM.into(), resource_type.into());
        let identity = Identity { api_version, kind, name: name.into(), ..Identity::default() };
        Self { identity, ..Self::without_kind(attributes) }
    }
}

pub(super) fn converted(resource: &Object) -> Option<(Object<'static>, Pieces)> {
    let identity = Some(&resource.identity).filter(|identity| identity.api_version == TERRAFORM)?;
    let [_, api_version, kind] = KINDS.iter().find(|[name, ..]| *name == identity.kind)?;
    let mut pieces = Pieces::default();
    let mut json = block(&resource.json, "", "", &mut pieces);
    for (key, value) in [("apiVersion", api_version), ("kind", kind)] {
        json.set(key, (*value).to_owned().into());
        pieces.0.push((format!("/{key}"), String::new()));
    }
    Some((Object::written(json, Evidence::File, None), pieces))
}

/// Converts an attribute name such as `load_balancer_ip` to a field name such as `loadBalancerIP`.
fn field_name(attribute: &str) -> String {
    let word = |(index, word): (usize, &str)| match word {
        _ if index == 0 => word.to_owned(),
        "ips" => "IPs".into(),
        "ip" | "ipc" | "pid" | "api" | "id" => word.to_uppercase(),
        _ => {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
        }
    };
    attribute.split('_').enumerate().map(word).collect()
}

/// Converts the Terraform block at the pointer `from` to the Kubernetes mapping at the pointer
/// `to`.
fn block(attributes: &Json, from: &str, to: &str, pieces: &mut Pieces) -> Json<'static> {
    pieces.0.push((to.into(), from.into()));
    let mut fields = Vec::new();
    for (name, value) in attributes.fields() {
        let is_in = |names: &str| names.split(' ').any(|listed| listed == name);
        let blocks = Some(value.items()).filter(|items| items.first().is_some_and(Json::is_map));
        let field = field_name(name) + if blocks.is_some() && is_in(REPEATED) { "s" } else { "" };
        let (mut from, outer, mut to) = (from.to_owned(), to, to.to_owned());
        pointer::push(&mut from, name);
        pointer::push(&mut to, &field);
        let value = match blocks {
            // A plan has an empty value for every attribute that is not set.
            None if value.is_null()
                || value.as_str() == Some("")
                || *value == Json::List(Vec::new()) =>
            {
                continue;
            }
            None => {
                pieces.0.push((to, from));
                value.clone().into_owned()
            }
            Some([source]) if name == "persistent_volume_source" => {
                fields
                    .extend_from_slice(block(source, &format!("{from}/0"), outer, pieces).fields());
                continue;
            }
            Some([only]) if !is_in(REPEATED) && !is_in(LISTS) => {
                block(only, &format!("{from}/0"), &to, pieces)
            }
            Some(items) => {
                pieces.0.push((to.clone(), from.clone()));
                let item = |(at, item)| {
                    block(item, &format!("{from}/{at}"), &format!("{to}/{at}"), pieces)
                };
                Json::List(items.iter().enumerate().map(item).collect())
            }
        };
        fields.push((field.into(), value));
    }
    Json::map(fields)
}
