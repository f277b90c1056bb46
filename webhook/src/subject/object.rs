//! Prepares an object for policies. This records its identity and the API versions that its clients
//! used, and removes the data of Secrets.

use super::openshift_template;
use crate::contract::{Evidence, Identity, Rule, WrittenAs, api_group, api_version};
use crate::knowledge::SOURCE_LINE;
use crate::syntax::Json;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const LAST_APPLIED_POINTER: &str =
    "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";
/// The API version that Foghorn gives to every Terraform resource. The resource's type becomes its
/// kind.
pub const TERRAFORM: &str = "terraform/v1";
/// The places where a stored object records the API versions that its clients used.
pub const VERSION_RECORDS: [&str; 2] =
    ["/metadata/managedFields/0/apiVersion", LAST_APPLIED_POINTER];
const IGNORE: &str = "foghorn.dev/ignore";

/// An object to check.
#[derive(Clone, Debug)]
pub struct Object<'a> {
    pub json: Json<'a>,
    pub identity: Identity,
    pub written_as: Vec<WrittenAs>,
    /// Whether an API server has filled in the object's default values.
    pub defaulted: bool,
    /// Whether the namespace was taken from a stored Helm release. Fingerprints leave such a
    /// namespace out.
    pub has_inferred_namespace: bool,
    /// Pointers to the values that may be different when the object is applied. An empty pointer
    /// means the whole object.
    pub(super) fragments: Vec<String>,
}

impl<'a> Object<'a> {
    /// Creates an object that comes from a file or a Helm release.
    pub fn written(json: Json<'a>, evidence: Evidence, writer: Option<String>) -> Self {
        let mut object = Self::stored(json);
        // A file may hold the output of `kubectl get`, in which the server has filled in defaults.
        object.defaulted =
            ["uid", "resourceVersion"].iter().any(|key| !object.metadata().text(key).is_empty());
        let version = Self::version_in_field(object.identity.api_version.clone(), evidence, writer);
        object.written_as.insert(0, version);
        object
    }

    /// Creates an object from data with no kind, such as Helm values, a patch, a script or an
    /// installer's config.
    pub fn without_kind(json: Json<'a>) -> Self {
        Self {
            identity: Identity::default(),
            written_as: Vec::new(),
            defaulted: false,
            ..Self::stored(json)
        }
    }

    /// Creates an object for one line of a file that Foghorn cannot parse.
    pub fn source_line(json: Json<'a>) -> Self {
        let mut object = Self::without_kind(json);
        let (group, kind) = SOURCE_LINE;
        object.identity.api_version = api_version(group, "v1");
        object.identity.kind = kind.into();
        object.mark_partial("");
        object
    }

    pub fn is_source_line(&self) -> bool {
        let (group, kind) = SOURCE_LINE;
        self.identity.kind == kind && api_group(&self.identity.api_version) == group
    }

    /// Creates an object from a `Chart.yaml`, either a local one or one in a Helm release.
    pub fn chart(mut json: Json<'a>, evidence: Evidence, writer: Option<String>) -> Self {
        let name = json.text("name").to_owned();
        json.set("apiVersion", "helm.sh/v2".to_owned().into());
        json.set("kind", "Chart".to_owned().into());
        let mut object = Self::written(json, evidence, writer);
        object.identity.name = name;
        object
    }

    /// Creates an object from an admission request, given the request's `kind` and `requestKind`.
    pub fn requested(mut json: Json<'a>, kind: &Json, request_kind: &Json) -> Self {
        let version_of = |kind: &Json| api_version(kind.text("group"), kind.text("version"));
        if json.text("kind").is_empty() {
            json.set("apiVersion", version_of(kind).into());
            json.set("kind", kind.text("kind").to_owned().into());
        }
        let mut object = Self::stored(json);
        let written = Some(version_of(request_kind)).filter(|version| !version.is_empty());
        let written = written.unwrap_or_else(|| object.identity.api_version.clone());
        object.written_as = vec![Self::version_in_field(written, Evidence::Request, None)];
        object
    }

    /// Creates an object that represents API calls to a resource. Its kind is the resource's plural
    /// name.
    pub fn called(api_version: &str, resource: &str, caller: Option<String>) -> Self {
        let fields = [("apiVersion", api_version), ("kind", resource)]
            .map(|(key, text)| (key.into(), text.to_owned().into()));
        Self::written(Json::Map(fields.into()), Evidence::Request, caller)
    }

    fn version_in_field(
        api_version: String,
        evidence: Evidence,
        writer: Option<String>,
    ) -> WrittenAs {
        WrittenAs { api_version, evidence, writer, pointer: "/apiVersion".into() }
    }

    /// Creates an object that a server returned. Its `apiVersion` is the version that Foghorn asked
    /// for, so it says nothing about other clients.
    pub fn stored(mut json: Json<'a>) -> Self {
        let name = |key| json.get("metadata").get(key).scalar().unwrap_or_default().into_owned();
        let identity = Identity {
            api_version: json.text("apiVersion").into(),
            kind: json.text("kind").into(),
            namespace: name("namespace"),
            name: Some(name("name"))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| name("generateName")),
        };
        let written_as = json.get_mut("metadata").map(take_history).unwrap_or_default();
        let fragments = openshift_template::fill_in(&mut json, &identity);
        // Pods, Deployments and ReplicaSets cannot contain a Secret, and they are most of the
        // traffic, so they are not searched.
        if !matches!(
            (&*identity.api_version, &*identity.kind),
            ("v1", "Pod") | ("apps/v1", "Deployment" | "ReplicaSet")
        ) {
            strip_secrets(&mut json);
        }
        Self {
            json,
            identity,
            written_as,
            defaulted: true,
            has_inferred_namespace: false,
            fragments,
        }
    }

    /// Records that the value at a pointer may be different when it is applied, as in a template, a
    /// patch or a Terraform variable. [`Provenance`](super::Provenance) then lowers the confidence
    /// of findings there.
    pub fn mark_partial(&mut self, pointer: &str) {
        self.fragments.push(pointer.into());
    }

    /// Returns whether this is data with no kind, or a Terraform resource.
    pub fn is_foreign(&self) -> bool {
        self.identity.kind.is_empty() || self.identity.api_version == TERRAFORM
    }

    pub fn metadata(&self) -> &Json<'a> {
        self.json.get("metadata")
    }

    /// Returns the rules that the object's `foghorn.dev/ignore` annotation names.
    pub fn ignored_rules(&self) -> impl Iterator<Item = &str> {
        self.metadata()
            .get("annotations")
            .text(IGNORE)
            .split(',')
            .map(str::trim)
            .filter(|rule| !rule.is_empty())
    }

    pub fn ignores(&self, rule: &Rule) -> bool {
        self.ignored_rules().any(|pattern| rule.is_named_by(pattern))
    }

    /// Returns the owner reference of the object's controller.
    pub fn controller(&self) -> Option<&Json<'a>> {
        self.metadata()
            .get("ownerReferences")
            .items()
            .iter()
            .find(|owner| *owner.get("controller") == Json::Bool(true))
    }
}

/// Removes `managedFields` and the last-applied annotation, and returns the API versions that they
/// record.
fn take_history(metadata: &mut Json) -> Vec<WrittenAs> {
    let entries = metadata.take("managedFields");
    let managed = entries.items().iter().enumerate().map(|(index, entry)| WrittenAs {
        api_version: entry.text("apiVersion").into(),
        evidence: Evidence::ManagedFields,
        writer: entry.get("manager").as_str().map(Into::into),
        pointer: format!("/metadata/managedFields/{index}/apiVersion"),
    });
    let annotation =
        metadata.get_mut("annotations").map(|annotations| annotations.take(LAST_APPLIED));
    let applied =
        annotation.as_ref().and_then(Json::as_str).and_then(|text| Json::parse(text).ok()).map(
            |applied| WrittenAs {
                api_version: applied.text("apiVersion").into(),
                evidence: Evidence::LastApplied,
                writer: None,
                pointer: LAST_APPLIED_POINTER.into(),
            },
        );
    managed.chain(applied).filter(|written| !written.api_version.is_empty()).collect()
}

/// Removes the data of every Secret, including one that is nested in another object.
fn strip_secrets(json: &mut Json) {
    if json.text("kind") == "Secret" {
        json.take("data");
        json.take("stringData");
        // Deployment tools keep copies of the whole object in annotations.
        if let Some(Json::Map(annotations)) =
            json.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations"))
        {
            annotations
                .retain(|(_, value)| !value.as_str().is_some_and(|text| text.starts_with('{')));
        }
    }
    match json {
        Json::List(items) => items.iter_mut().for_each(strip_secrets),
        Json::Map(fields) => fields.iter_mut().for_each(|(_, value)| strip_secrets(value)),
        _ => {}
    }
}

/// Takes the items out of a `List` or a typed list such as `PodList`, and fills in their kinds.
/// Returns None for anything else.
pub fn list_items<'a>(list: &mut Json<'a>) -> Option<Vec<Json<'a>>> {
    let kind = list.text("kind").strip_suffix("List")?.to_owned();
    let api_version = list.text("apiVersion").to_owned();
    // A custom resource's kind may also end in "List". Unlike a list, it has a name, and its items
    // are not objects.
    let holds_objects =
        list.get("items").items().first().is_some_and(|item| item.get("metadata").is_map());
    if !kind.is_empty() && !list.get("metadata").text("name").is_empty() && !holds_objects {
        return None;
    }
    let mut items = match list.get_mut("items") {
        Some(Json::List(items)) => std::mem::take(items),
        Some(Json::Null) => Vec::new(),
        None if kind.is_empty() => Vec::new(),
        _ => return None,
    };
    for item in items.iter_mut().filter(|_| !kind.is_empty()) {
        for (key, value) in [("apiVersion", &api_version), ("kind", &kind)] {
            if item.text(key).is_empty() {
                item.set(key, value.clone().into());
            }
        }
    }
    Some(items)
}
