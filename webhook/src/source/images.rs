//! Under `--fetch=images`, downloads the metadata of the container images that pods use, and turns
//! it into objects that rules can look up.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Deserialize;
use serde_json::json;

use super::{Gap, Item, Reach, Source};
use crate::fetch::{ImageFailure, ImageQuery, Images};
use crate::subject::{ImageUse, Object};
use crate::syntax::Json;
use crate::syntax::template::is_unfilled;
use crate::text::listed;

/// The id of the "not judged" entry that is reported for an image that could not be read.
pub const UNREAD_IMAGE: &str = "image";
const USUAL_ARCHITECTURE: &str = "amd64";

/// The container images that a run has seen, and the CPU architecture of each node.
#[derive(Default)]
pub struct WantedImages {
    /// Each image, with the places in files that refer to it.
    uses: BTreeMap<ImageUse, BTreeSet<Source>>,
    architectures: HashMap<String, String>,
}

impl WantedImages {
    pub fn add(&mut self, uses: Vec<ImageUse>, source: Option<Source>) {
        uses.into_iter()
            .for_each(|image| self.uses.entry(image).or_default().extend(source.clone()));
    }

    pub fn note_node(&mut self, object: &Object) {
        if object.identity.kind == "Node"
            && let Some(architecture) = object.json.at("/status/nodeInfo/architecture").as_str()
        {
            self.architectures.insert(object.identity.name.clone(), architecture.into());
        }
    }

    pub fn merge(&mut self, other: Self) {
        other
            .uses
            .into_iter()
            .for_each(|(image, places)| self.uses.entry(image).or_default().extend(places));
        self.architectures.extend(other.architectures);
    }

    /// Returns the distinct images to download, each with the places in files that refer to it.
    fn queries(self) -> BTreeMap<ImageQuery, BTreeSet<Source>> {
        let mut counts = BTreeMap::<&str, usize>::new();
        self.architectures.values().for_each(|name| *counts.entry(name).or_default() += 1);
        let usual = counts
            .into_iter()
            .rev()
            .max_by_key(|(_, count)| *count)
            .map_or(USUAL_ARCHITECTURE, |(name, _)| name);
        // A workload's template has only a tag, whereas its running Pods report the exact digest.
        // If a digest is known for an image, skip the query by tag.
        let running = self.uses.keys().filter(|image| image.running.is_some());
        let running: HashSet<_> = running.map(|image| image.reference.clone()).collect();
        let mut queries = BTreeMap::<_, BTreeSet<_>>::new();
        for (ImageUse { reference, running: digest, architecture, node }, places) in self.uses {
            if digest.is_some() || !running.contains(&reference) {
                let selected = Some(&architecture).filter(|name| !name.is_empty());
                let architecture =
                    selected.or(self.architectures.get(&node)).map_or(usual, |name| name).into();
                queries
                    .entry(ImageQuery { reference, running: digest, architecture })
                    .or_default()
                    .extend(places);
            }
        }
        queries
    }

    /// Downloads the metadata. Returns an `Image` object for each image that could be read, and
    /// "not judged" items for the rest.
    pub fn read(self, images: &Images) -> (Vec<Object<'static>>, Vec<Item<'static>>) {
        let (unfilled, resolved): (Vec<_>, Vec<_>) =
            self.queries().into_iter().partition(|(query, _)| is_unfilled(&query.reference));
        let (queries, places): (Vec<_>, Vec<_>) = resolved.into_iter().unzip();
        let mut failures = BTreeMap::<String, BTreeMap<String, BTreeSet<Source>>>::new();
        let mut fail = |reason: String, query: &ImageQuery, places| {
            failures
                .entry(reason)
                .or_default()
                .entry(query.reference.clone())
                .or_default()
                .extend(places)
        };
        for (query, places) in unfilled {
            fail(
                "an image could not be read, because its name contains an unresolved variable"
                    .into(),
                &query,
                places,
            );
        }
        let mut objects = Vec::new();
        for ((query, places), outcome) in queries.iter().zip(places).zip(images.read_all(&queries))
        {
            match outcome {
                Ok(facts) => {
                    let name =
                        format!("{}@{} {}", query.reference, facts.digest, query.architecture);
                    let mut object = json!({"apiVersion": "foghorn.dev/v1", "kind": "Image", "metadata": {"name": name}, "reference": query.reference});
                    object.as_object_mut().into_iter().for_each(|fields| {
                        fields.extend(json!(facts).as_object().cloned().unwrap_or_default())
                    });
                    objects.extend(
                        Json::deserialize(&object)
                            .ok()
                            .map(|json| Object::stored(json.into_owned())),
                    );
                }
                Err(ImageFailure { host, cause }) if host.is_empty() => {
                    fail(format!("an image could not be read, because {cause}"), query, places)
                }
                Err(ImageFailure { host, cause }) => fail(
                    format!("an image could not be read from {host}, because {cause}"),
                    query,
                    places,
                ),
            }
        }
        (objects, failures.into_iter().flat_map(|(reason, images)| gaps(reason, images)).collect())
    }
}

/// Returns the "not judged" items for images that all failed for the same reason. Images from a
/// cluster have no file location, so a few of their names are added to the reason instead.
fn gaps(mut reason: String, images: BTreeMap<String, BTreeSet<Source>>) -> Vec<Item<'static>> {
    let is_placed = images.values().any(|places| !places.is_empty());
    if !is_placed {
        // Omit names that are not valid image references, because such a name could be anything,
        // even a URL with a password.
        let names = images.keys().filter(|name| {
            !name.contains("//") && name.matches('@').count() == name.matches("@sha256:").count()
        });
        reason += &format!(" ({})", listed(Vec::from_iter(names.cloned()).into_iter(), 3, ", "));
    }
    let remedy =
        "Log in with `docker login`, or name a mirror with --image-mirror, and check again.";
    let gap = Gap::worded(UNREAD_IMAGE, Reach::File, reason, remedy.into());
    let places = images.into_values().flat_map(|places| match is_placed {
        true => Vec::from_iter(places.into_iter().map(Some)),
        false => vec![None],
    });
    places.map(|place| Item::Unjudged(gap.clone(), place)).collect()
}
