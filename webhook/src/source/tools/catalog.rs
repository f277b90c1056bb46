//! An index of the objects that HelmReleases and similar objects refer to by name: Flux sources,
//! and ConfigMaps and Secrets of values.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::contract::api_group;
use crate::source::Input;
use crate::source::secret_data::NOT_SAVED;
use crate::syntax::Json;

/// A value up to this length is kept whatever its key, because it may be a Flux variable.
const SHORT_BYTES: usize = 256;

#[derive(Clone)]
pub struct Referent {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// The object's `spec`, or the data of a ConfigMap or Secret. A value that is encrypted or was
    /// not kept is null.
    pub content: Json<'static>,
    /// The real path of the object's file. Empty if the object was rendered.
    pub file: PathBuf,
    pub trail: PathBuf,
    /// Whether the object may differ from what is applied, as when it has unknown variables.
    pub is_guess: bool,
    /// Whether it is a Secret from a cached rendering, whose data has been removed.
    pub lacks_data: bool,
}

impl Referent {
    pub fn of(json: &Json, input: &Input) -> Option<Self> {
        let (metadata, kind) = (json.get("metadata"), json.text("kind"));
        let (kind, content) = match (api_group(json.text("apiVersion")), kind) {
            ("", "ConfigMap" | "Secret") => (kind, data(json, input)),
            ("source.toolkit.fluxcd.io", _) | ("helm.cattle.io", "HelmChartConfig") => {
                (kind, json.get("spec").clone().into_owned())
            }
            _ => return None,
        };
        Some(Self {
            kind: kind.into(),
            namespace: metadata.text("namespace").into(),
            name: metadata.text("name").into(),
            content,
            file: input.real_path.clone(),
            trail: input.real_path.clone(),
            is_guess: input.is_partial || input.rendered.has_unknown_variables,
            lacks_data: kind == "Secret" && json.has_text(&|text| text == NOT_SAVED),
        })
    }
}

/// Returns the data of a ConfigMap or Secret. Only data that may be Helm values or variables is
/// kept, so that memory does not grow with every ConfigMap.
fn data(json: &Json, input: &Input) -> Json<'static> {
    let (name, is_secret) = (json.get("metadata").text("name"), json.text("kind") == "Secret");
    let is_encrypted = |text: &str| text.starts_with("ENC[");
    let is_wanted = |key: &str, text: &str| {
        text.len() <= SHORT_BYTES
            || key.contains("values")
            || name.contains("values")
            || (input.rendered.file.is_some() && (key.ends_with(".yaml") || key.ends_with(".yml")))
    };
    let fields = ["data", "stringData"].into_iter().flat_map(|field| {
        json.get(field).fields().iter().map(move |(key, value)| {
            let text = value.scalar().filter(|text| is_wanted(key, text) && !is_encrypted(text));
            let text = text.and_then(|text| match is_secret && field == "data" {
                true => String::from_utf8(BASE64_STANDARD.decode(&*text).ok()?).ok(),
                false => Some(text.into_owned()),
            });
            (key.to_string().into(), text.map_or(Json::Null, Into::into))
        })
    });
    Json::map(fields.collect())
}

/// The objects that declarations can refer to, by kind and name.
///
/// A repository may describe several clusters, each with an object of the same name. To choose
/// among them, every object has a *trail*: the path of a file, followed by one segment for each
/// rendering that led from that file to the object. A declaration gets the object whose trail
/// shares the longest prefix with its own.
#[derive(Default)]
pub struct Catalog(HashMap<[String; 2], Vec<Referent>>);

impl Catalog {
    pub fn add(&mut self, referent: Referent) {
        self.0.entry([referent.kind.clone(), referent.name.clone()]).or_default().push(referent);
    }

    /// Removes the objects of files that have been rendered, because the rendered versions replace
    /// them.
    pub fn remove_files(&mut self, is_rendered: impl Fn(&Path) -> bool) {
        self.0
            .values_mut()
            .for_each(|referents| referents.retain(|referent| !is_rendered(&referent.file)));
    }

    /// Returns every object that a reference could mean.
    pub fn candidates(&self, kind: &str, namespace: &str, name: &str) -> Vec<&Referent> {
        let named = self.0.get(&[kind.into(), name.into()]).into_iter().flatten();
        Vec::from_iter(named.filter(|referent| {
            referent.namespace == namespace || referent.namespace.is_empty() || namespace.is_empty()
        }))
    }

    /// Returns the object with this kind and name whose trail is closest to `trail`. Returns None
    /// if several are equally close and have different content.
    pub fn get(&self, kind: &str, namespace: &str, name: &str, trail: &Path) -> Option<&Referent> {
        let fitting = self.candidates(kind, namespace, name).into_iter();
        let nearness = |referent: &Referent| {
            let shared = referent.trail.iter().zip(trail).take_while(|(a, b)| a == b).count();
            (shared, referent.trail == trail, referent.namespace == namespace)
        };
        let mut ranked = Vec::from_iter(fitting.map(|referent| (nearness(referent), referent)));
        ranked.sort_by_key(|(nearness, _)| Reverse(*nearness));
        let (best, nearest) = *ranked.first()?;
        let mut rivals = ranked.iter().take_while(|(nearness, _)| *nearness == best);
        rivals
            .all(|(_, rival)| comparable_content(rival) == comparable_content(nearest))
            .then_some(nearest)
    }
}

/// Returns an object's content for comparison, without the settings that do not affect what a
/// source provides.
fn comparable_content(referent: &Referent) -> Json<'static> {
    let mut content = referent.content.clone();
    if !matches!(&*referent.kind, "ConfigMap" | "Secret") {
        ["interval", "timeout", "secretRef", "verify"]
            .into_iter()
            .for_each(|key| _ = content.take(key));
    }
    content
}
