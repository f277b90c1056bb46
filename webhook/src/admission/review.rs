//! Parses an AdmissionReview, borrowing strings from the request body.

use serde::de::IgnoredAny;

use crate::subject::Object;
use crate::syntax::{Json, scan};

const API_VERSION: &str = "admission.k8s.io/v1";
/// The nesting depth of the objects: they are inside the review and its `request`.
const ENVELOPE: usize = 2;

/// An admission request. Only the uid is required, so that even a malformed request gets an answer.
pub struct Request<'a> {
    /// The request without its object. `oldObject` stays unparsed text until it is needed.
    fields: Json<'a>,
    /// The object, or the reason why it cannot be read.
    pub object: Result<Object<'a>, String>,
    /// The length of the review in bytes.
    pub size: usize,
}

/// Parses the review. If only its object is unreadable, returns the rest together with the reason.
fn read(body: &str) -> Result<(Json<'_>, Option<String>), String> {
    if let Some(review) = scan(body, ENVELOPE, &["oldObject"]) {
        return Ok((review, None));
    }
    serde_json::from_str::<IgnoredAny>(body).map_err(|error| error.to_string())?;
    let review = scan(body, ENVELOPE, &["oldObject", "object"]).ok_or_else(|| {
        Json::parse(body).err().map(|error| error.to_string()).unwrap_or_default()
    })?;
    let cause =
        Json::parse(review.get("request").text("object")).err().map(|error| error.to_string());
    Ok((review, cause))
}

impl<'a> Request<'a> {
    /// Parses a request body. Fails only if the body is not an AdmissionReview.
    pub fn parse(body: &'a [u8]) -> Result<Self, String> {
        let (mut review, unreadable) =
            read(str::from_utf8(body).map_err(|error| format!("it is not UTF-8: {error}"))?)?;
        let (kind, api_version) = (review.text("kind"), review.text("apiVersion"));
        if kind != "AdmissionReview" || api_version != API_VERSION {
            return Err(format!(
                "expected kind AdmissionReview and apiVersion {API_VERSION}, found {kind:?} and {api_version:?}"
            ));
        }
        let mut fields =
            Some(review.take("request")).filter(Json::is_map).ok_or("it has no `request`")?;
        if fields.text("uid").is_empty() {
            return Err("it has no `request.uid`".into());
        }
        let json = fields.take("object");
        let object = unreadable.map_or_else(|| prepare(json, &fields), Err);
        Ok(Self { object, fields, size: body.len() })
    }

    /// Returns the object as it was before an update, or None if it cannot be read.
    pub fn old_object(&self) -> Option<Object<'_>> {
        prepare(Json::parse(self.fields.text("oldObject")).ok()?, &self.fields).ok()
    }

    pub fn uid(&self) -> &str {
        self.fields.text("uid")
    }

    pub fn operation(&self) -> &str {
        self.fields.text("operation")
    }

    pub fn sub_resource(&self) -> &str {
        self.fields.text("subResource")
    }

    pub fn namespace(&self) -> &str {
        self.fields.text("namespace")
    }

    pub fn kind(&self) -> &str {
        let of_object = self.object.as_ref().map_or("", |object| &object.identity.kind);
        Some(self.fields.get("kind").text("kind"))
            .filter(|kind| !kind.is_empty())
            .unwrap_or(of_object)
    }

    pub fn user(&self) -> &str {
        self.fields.get("userInfo").text("username")
    }

    pub fn name(&self) -> &str {
        let named = self.object.as_ref().ok().map(|object| &*object.identity.name);
        named.filter(|name| !name.is_empty()).unwrap_or_else(|| self.fields.text("name"))
    }

    /// Returns the namespace that contains the object. It is None for a Namespace, whose request
    /// names itself as the namespace.
    pub fn containing_namespace(&self) -> Option<&str> {
        Some(self.namespace()).filter(|name| !name.is_empty() && self.kind() != "Namespace")
    }

    /// Returns the JSON of the request without its objects.
    pub fn attributes(&self) -> String {
        let fields = self
            .fields
            .fields()
            .iter()
            .filter(|(key, _)| !matches!(&**key, "object" | "oldObject" | "uid"));
        Json::Map(fields.cloned().collect()).to_value().to_string()
    }

    pub fn is_dry_run(&self) -> bool {
        self.fields.get("dryRun").scalar().is_some_and(|value| value == "true")
    }

    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.fields.get("userInfo").get("groups").items().iter().filter_map(Json::as_str)
    }
}

/// Prepares the new or the old object. Both are treated as written with this client's API version,
/// so that a change of version alone never makes a finding new.
fn prepare<'j>(json: Json<'j>, request: &Json) -> Result<Object<'j>, String> {
    if !json.is_map() {
        return Err("it is not a JSON object".into());
    }
    let mut object = Object::requested(json, request.get("kind"), request.get("requestKind"));
    // For a Namespace object, the request's namespace is the object itself.
    if object.identity.namespace.is_empty() && object.identity.kind != "Namespace" {
        object.identity.namespace = request.text("namespace").into();
    }
    Ok(object)
}
