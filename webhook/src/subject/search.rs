//! Walks an object once to find its pod templates, embedded text and nested objects.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Object, decode};
use crate::budget::Budget;
use crate::knowledge::Knowledge;
use crate::syntax::{Json, pointer};

/// Text up to this length is too short to contain a kind and an API version.
const SHORTEST_DOCUMENT: usize = 20;
/// Text up to this length is too short to be Helm values.
const SHORTEST_VALUES: usize = 8;

/// Keys whose text is always treated as Helm values or a patch.
const VALUES_KEYS: [&str; 12] = [
    "values",
    "values.yaml",
    "valuesContent",
    "configurationValues",
    "ConfigurationValues",
    "configuration_values",
    "patch",
    "patches",
    "patchesStrategicMerge",
    "configPatches",
    "config_patches",
    "strategicPatches",
];

/// Keys next to a text that name the chart or add-on that it configures, best first.
const NAME_KEYS: [&str; 5] = ["addonName", "addon_name", "AddonName", "chart", "name"];

pub fn may_hold_documents(text: &str) -> bool {
    static WORDS: LazyLock<[Finder; 3]> =
        LazyLock::new(|| ["kind", "apiVersion", "Configuration"].map(Finder::new));
    let has = |word: usize| WORDS[word].find(text.as_bytes()).is_some();
    has(0) && (has(1) || has(2))
}

pub struct Pod<'s> {
    /// The pointer to the pod's spec.
    pub at: String,
    pub metadata: &'s Json<'s>,
    pub spec: &'s Json<'s>,
}

/// A string that may contain documents.
pub struct Candidate<'s> {
    pub at: String,
    pub value: &'s Json<'s>,
    /// Whether the string's key shows that it is Helm values or a patch.
    pub is_values: bool,
    /// The name of the chart or add-on that the string configures, or else the name of the
    /// containing object.
    pub name: &'s str,
}

#[derive(Clone, Copy, PartialEq)]
enum Segment<'s> {
    Key(&'s str),
    Index(usize),
}

/// A pointer up to this length is built even when the budget is used up, so that an object's own
/// pod templates are always found.
const SHORT_POINTER: usize = 256;

pub struct Search<'s> {
    budget: &'s Budget,
    known: &'s Knowledge,
    is_pod: bool,
    /// Whether the object's kind could contain Helm values or other objects. Most admission
    /// requests are for kinds that cannot.
    may_carry: bool,
    holder_name: &'s str,
    trail: Vec<Segment<'s>>,
    /// Whether something was skipped because the budget was used up.
    pub is_incomplete: bool,
    pub pods: Vec<Pod<'s>>,
    pub texts: Vec<Candidate<'s>>,
    /// Nested objects, JSON patches and lists of parameters, each with its pointer.
    pub nested: Vec<(String, &'s Json<'s>)>,
}

impl<'s> Search<'s> {
    pub fn of(holder: &'s Object<'s>, budget: &'s Budget, known: &'s Knowledge) -> Self {
        let (api_version, kind) = (&*holder.identity.api_version, &*holder.identity.kind);
        let may_carry = match (api_version, kind) {
            // Helm's release records are skipped here. An audit reads the deployed revision
            // separately.
            ("v1", "ConfigMap") => holder.metadata().get("labels").text("owner") != "helm",
            ("v1", "Pod" | "Node" | "Service" | "Endpoints" | "Event" | "Secret") => false,
            _ => !matches!(api_version, "apps/v1" | "batch/v1" | "discovery.k8s.io/v1"),
        };
        let mut search = Self {
            budget,
            known,
            is_pod: kind == "Pod",
            may_carry,
            holder_name: &holder.identity.name,
            trail: Vec::new(),
            is_incomplete: false,
            pods: Vec::new(),
            texts: Vec::new(),
            nested: Vec::new(),
        };
        if kind != "CustomResourceDefinition" {
            search.walk(&holder.json, &Json::Null);
        }
        search
    }

    /// Builds the pointer to the current value. It is charged to the budget, because long keys
    /// above many values would use much memory.
    fn pointer(&mut self) -> Option<String> {
        let lengths = self.trail.iter().map(|step| match step {
            Segment::Key(key) => key.len() + 1,
            Segment::Index(_) => 2,
        });
        let length = lengths.sum();
        if self.budget.spend_bytes(length).is_err() && length > SHORT_POINTER {
            self.is_incomplete = true;
            return None;
        }
        let mut at = String::new();
        for step in &self.trail {
            match step {
                Segment::Key(key) => pointer::push(&mut at, key),
                Segment::Index(index) => pointer::push(&mut at, &index.to_string()),
            }
        }
        Some(at)
    }

    fn enter(&mut self, step: Segment<'s>, value: &'s Json<'s>, parent: &'s Json<'s>) {
        if value.as_str().map_or(value.items().is_empty() && !value.is_map(), |text| {
            text.len() <= if self.may_carry { SHORTEST_VALUES } else { SHORTEST_DOCUMENT }
        }) {
            return;
        }
        self.trail.push(step);
        self.walk(value, parent);
        self.trail.pop();
    }

    fn walk(&mut self, value: &'s Json<'s>, parent: &'s Json<'s>) {
        match value {
            Json::String(text) => self.note_text(text, value, parent),
            Json::List(items) => {
                self.note_nested(value);
                for (index, item) in items.iter().enumerate() {
                    // For a list of strings, the name of the chart or add-on is next to the list,
                    // so keep the list's parent.
                    self.enter(
                        Segment::Index(index),
                        item,
                        if item.is_map() { value } else { parent },
                    );
                }
            }
            Json::Map(fields) => {
                self.note_pod(value, parent);
                self.note_nested(value);
                for (key, field) in fields {
                    // Annotations often hold old copies of objects, and the user does not write the
                    // status.
                    if key != "annotations" && (key != "status" || !self.trail.is_empty()) {
                        self.enter(Segment::Key(key), field, value);
                    }
                }
            }
            _ => {}
        }
    }

    /// Returns the key of the current value, or of the list that it is in.
    fn key(&self) -> &'s str {
        let mut keys = self.trail.iter().rev().filter_map(|step| match step {
            Segment::Key(key) => Some(*key),
            Segment::Index(_) => None,
        });
        keys.next().unwrap_or_default()
    }

    fn note_text(&mut self, text: &str, value: &'s Json<'s>, parent: &'s Json<'s>) {
        let is_values = self.may_carry && VALUES_KEYS.contains(&self.key());
        let has_structure =
            || text.contains('\n') || text.starts_with(['{', '[']) || text.contains(" --set");
        if is_values
            || may_hold_documents(text)
            || (self.may_carry
                && (decode::is_encoded(text)
                    || (has_structure() && self.known.may_hold_settings(text))))
        {
            let name = NAME_KEYS.iter().find_map(|key| parent.get(key).as_str());
            // Terraform's EKS module uses the add-ons' names as keys.
            let above = match self.trail[..] {
                [.., Segment::Key(list), Segment::Key(name), _] if list.ends_with("addons") => {
                    Some(name)
                }
                _ => None,
            };
            let name = name.or(above).unwrap_or(self.holder_name);
            let at = self.pointer();
            self.texts.extend(at.map(|at| Candidate { at, value, is_values, name }));
        }
    }

    fn note_nested(&mut self, value: &'s Json<'s>) {
        if !self.may_carry {
            return;
        }
        let is_object = || {
            let (api_version, kind) = (value.text("apiVersion"), value.text("kind"));
            // Require metadata, except in a component config, because a reference such as a
            // `scaleTargetRef` also has an API version and a kind.
            !self.trail.is_empty()
                && !api_version.is_empty()
                && !kind.is_empty()
                && (value.get("metadata").is_map()
                    || self.known.is_component_config(api_version, kind))
        };
        let is_parameters =
            matches!(self.trail.last(), Some(Segment::Key("parameters" | "set" | "set_string")));
        if is_parameters || is_patch(value.items()) || is_object() {
            let at = self.pointer();
            self.nested.extend(at.map(|at| (at, value)));
        }
    }

    fn note_pod(&mut self, spec: &'s Json<'s>, parent: &'s Json<'s>) {
        let named_spec = self.trail.last() == Some(&Segment::Key("spec"));
        let is_top_level_spec = named_spec && self.trail.len() == 1;
        if (is_top_level_spec && self.is_pod)
            || (!self.trail.is_empty() && has_pod_shape(spec, named_spec))
        {
            // A custom resource's metadata does not apply to its pods.
            let metadata = if named_spec && (self.is_pod || !is_top_level_spec) {
                parent.get("metadata")
            } else {
                &Json::Null
            };
            let at = self.pointer();
            self.pods.extend(at.map(|at| Pod { at, metadata, spec }));
        }
    }
}

/// Returns whether a list is a JSON patch.
pub fn is_patch(items: &[Json]) -> bool {
    items
        .first()
        .is_some_and(|first| !first.text("op").is_empty() && first.text("path").starts_with('/'))
}

/// Returns whether a mapping is a pod spec, and not a pattern in a policy engine's rule.
fn has_pod_shape(spec: &Json, named_spec: bool) -> bool {
    let containers = spec.get("containers").items();
    let is_pattern = |container: &Json| {
        container.text("name").contains(['*', '?', '|'])
            || container.fields().iter().chain(spec.fields()).any(|(key, _)| key.ends_with(')'))
    };
    let is_container = |container: &Json| {
        !container.text("image").is_empty() || (named_spec && !container.text("name").is_empty())
    };
    containers.iter().any(is_container) && !containers.iter().take(1).any(is_pattern)
}
