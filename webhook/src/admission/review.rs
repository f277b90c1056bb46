//! Reading an AdmissionReview, borrowing from the body.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::subject::Object;
use crate::syntax::Json;

const API_VERSION: &str = "admission.k8s.io/v1";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an AdmissionReview")]
struct Review<'a, O> {
    #[serde(borrow, default)]
    api_version: Cow<'a, str>,
    #[serde(borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow, bound(deserialize = "O: Deserialize<'de> + Default"))]
    request: Option<Fields<'a, O>>,
}

/// All but the uid are loose, so that an odd request still gets its answer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an admission request")]
struct Fields<'a, O> {
    #[serde(borrow)]
    uid: Cow<'a, str>,
    kind: Json<'a>,
    request_kind: Json<'a>,
    sub_resource: Json<'a>,
    namespace: Json<'a>,
    operation: Json<'a>,
    user_info: Json<'a>,
    object: O,
    /// Left as text until something would be denied.
    old_object: Option<&'a RawValue>,
}

/// What the API server asks.
pub struct Request<'a> {
    fields: Fields<'a, ()>,
    /// The object, or why it cannot be read.
    pub object: Result<Object<'a>, String>,
}

fn read<'a, O: Deserialize<'a> + Default>(body: &'a str) -> Result<(Fields<'a, ()>, O), String> {
    let mut reader = serde_json::Deserializer::from_str(body);
    reader.disable_recursion_limit();
    let review =
        Review::<O>::deserialize(&mut reader).and_then(|review| reader.end().map(|()| review));
    let review = review.map_err(|error| error.to_string())?;
    if review.kind != "AdmissionReview" || review.api_version != API_VERSION {
        return Err(format!(
            "expected kind AdmissionReview and apiVersion {API_VERSION}, found {:.60?} and {:.60?}",
            review.kind, review.api_version
        ));
    }
    let request = review.request.ok_or("it has no `request`")?;
    if request.uid.is_empty() {
        return Err("it has no `request.uid`".into());
    }
    let Fields {
        uid,
        kind,
        request_kind,
        sub_resource,
        namespace,
        operation,
        user_info,
        object,
        old_object,
    } = request;
    Ok((
        Fields {
            uid,
            kind,
            request_kind,
            sub_resource,
            namespace,
            operation,
            user_info,
            object: (),
            old_object,
        },
        object,
    ))
}

impl<'a> Request<'a> {
    /// Fails, with the cause, only if the body is not a review.
    pub fn parse(body: &'a [u8]) -> Result<Self, String> {
        let body = str::from_utf8(body).map_err(|error| format!("it is not UTF-8: {error}"))?;
        let (fields, json) = match read::<Json>(body) {
            Ok((fields, json)) => (fields, Ok(json)),
            Err(cause) => (read::<IgnoredAny>(body)?.0, Err(cause)),
        };
        let mut request = Self { fields, object: Err(String::new()) };
        request.object = json.and_then(|json| request.prepare(json));
        Ok(request)
    }

    /// Both the new and the old object count as written in the version that this client uses, so
    /// that a change of version makes no finding new.
    fn prepare(&self, json: Json<'a>) -> Result<Object<'a>, String> {
        if !json.is_map() {
            return Err("it is not a JSON object".into());
        }
        Ok(Object::requested(json, &self.fields.kind, &self.fields.request_kind))
    }

    /// The object before an update; none if it cannot be read.
    pub fn old_object(&self) -> Option<Object<'a>> {
        self.prepare(Json::parse(self.fields.old_object?.get()).ok()?).ok()
    }

    pub fn uid(&self) -> &str {
        &self.fields.uid
    }

    pub fn operation(&self) -> &str {
        self.fields.operation.as_str().unwrap_or_default()
    }

    pub fn sub_resource(&self) -> &str {
        self.fields.sub_resource.as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        self.fields.namespace.as_str().unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.fields.kind.text("kind")
    }

    pub fn user(&self) -> &str {
        self.fields.user_info.text("username")
    }

    pub fn is_in_group(&self, group: &str) -> bool {
        self.fields.user_info.get("groups").items().iter().any(|name| name.as_str() == Some(group))
    }
}
