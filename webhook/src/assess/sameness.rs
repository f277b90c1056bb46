//! Decides whether two findings are the same: within an object, within a run, and between runs.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path as FilePath;

use super::finding::Pool;
use super::{Cause, Finding};
use crate::contract::{Confidence, Identity, version_numbers};
use crate::engine::Reported;
use crate::source::{Location, Source};
use crate::subject::{Document, Object, Path, VERSION_RECORDS};
use crate::syntax::{pointer, script};
use crate::text::sha256;

/// The ways in which two findings of one run can count as duplicates. Each refines or replaces
/// [`Cause`]. A cause alone matches an object before and after an update, and a workload with its
/// Pods.
#[derive(Clone, Copy)]
pub enum Sameness {
    /// The findings have the same cause in the same object, in any API version. An example is a
    /// live object and its copy in a Helm release.
    Object,
    /// The findings come from two renderings of one text, such as the branches of a template, or a
    /// chart that was rendered for several targets.
    Reading,
    /// The findings have the same message in the same folder. An example is a Terraform local and a
    /// resource that uses it.
    Module,
    /// The findings have the same message, anywhere. This merges a note that applies to many
    /// objects.
    Remark,
    /// The findings are about the same minor version of an add-on, in the same folder.
    Installation,
}

/// A value that is equal for two findings if they are duplicates under a given [`Sameness`].
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    rule: String,
    version: Vec<u64>,
    folder: Option<String>,
    cause: Option<Cause>,
    object: [String; 3],
    place: Option<Source>,
    message: String,
}

/// Numbers the findings that share a key, so that two lists can be paired off one by one.
pub struct Repeats<K>(HashMap<K, usize>);

impl<K> Default for Repeats<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Clone + Eq + Hash> Repeats<K> {
    /// Returns the key and the number of times that it has been seen before.
    pub fn number(&mut self, key: K) -> (K, usize) {
        let count = *self.0.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        (key, count)
    }
}

impl Finding {
    pub fn key(&self, sameness: Sameness) -> Key {
        let (source, cause) = (self.location.source(), || Some(self.cause.clone()));
        let key = Key { rule: self.rule_id().into(), ..Key::default() };
        match sameness {
            Sameness::Reading if source.is_some_and(|source| source.origin.is_none()) => {
                Key { cause: cause(), place: source.cloned(), ..key }
            }
            // Do not compare lines here. They differ between renderings, and one template line can
            // produce many objects.
            Sameness::Object | Sameness::Reading => {
                Key { cause: cause(), object: self.object.names(), ..key }
            }
            Sameness::Module => {
                Key { folder: self.folder(), message: self.fact.message.clone(), ..key }
            }
            Sameness::Remark => Key { message: self.message(), ..key },
            Sameness::Installation => {
                Key { version: self.minor_version(), folder: self.folder(), ..key }
            }
        }
    }

    /// The major and minor numbers of an add-on's version. A chart's version often does not show
    /// the patch.
    pub(super) fn minor_version(&self) -> Vec<u64> {
        version_numbers(self.fact.addon_version.as_deref().unwrap_or_default())
            .into_iter()
            .take(2)
            .collect()
    }

    /// The folder of the finding's file, or of the chart that it was rendered from. `None` for a
    /// live object.
    pub(super) fn folder(&self) -> Option<String> {
        let source = self.location.source().filter(|source| source.line.is_some())?;
        let file = source.origin.as_ref().unwrap_or(&source.file);
        let chart = file.split_once("templates/").map(|(chart, _)| FilePath::new(chart));
        Some(chart.or(FilePath::new(file).parent())?.components().as_path().display().to_string())
    }

    /// Returns a hash that identifies the finding between runs, even if its object moves or its
    /// message is reworded.
    pub fn fingerprint(&self) -> String {
        let value = &self.cause.value;
        match &self.location {
            _ if let Some(saved) = &self.saved_fingerprint => saved.clone(),
            // A recorded call is identified by its user, but not by the version of the client
            // program.
            Location::Call { user, .. } => {
                fingerprint(self.rule_id(), &self.object, &self.path, &format!("{value} {user}"))
            }
            _ if self.has_inferred_namespace => {
                self.fingerprint_at(&self.without_namespace(), &self.path)
            }
            _ => self.fingerprint_at(&self.object, &self.path),
        }
    }

    fn fingerprint_at(&self, object: &Identity, path: &str) -> String {
        fingerprint(self.rule_id(), object, path, &self.cause.value)
    }

    fn without_namespace(&self) -> Identity {
        Identity { namespace: String::new(), ..self.object.clone() }
    }

    /// The finding's fingerprint, and the fingerprint that it shares with the other nodes of its
    /// pool.
    pub(super) fn fingerprints(&self) -> impl Iterator<Item = String> {
        let of_pool = self.pool.as_ref().map(|pool| pool.fingerprint.clone());
        [self.fingerprint()].into_iter().chain(of_pool)
    }

    /// Returns a hash that identifies the finding's source line between runs, whatever an overlay
    /// or a release renames the object to. If the object has no literal name, as in a template, the
    /// file's name is used instead.
    pub(super) fn source_fingerprint(&self) -> String {
        match (&self.lineage.as_written, self.location.source()) {
            (Some(written), _) => written.clone(),
            (None, Some(source)) if self.is_rendered() => {
                let file = source.in_repository().file;
                let name = format!("<{}>", file.rsplit('/').next().unwrap_or_default());
                self.fingerprint_at(&Identity { name, ..self.without_namespace() }, &self.path)
            }
            _ => self.fingerprint(),
        }
    }

    /// The fingerprints under which an audit or a check may have listed a finding from admission.
    pub(super) fn fingerprints_anywhere(&self) -> impl Iterator<Item = String> {
        let (object, path) = (&self.object, &self.path);
        let mut places = vec![(object.clone(), path.clone())];
        if self.cause.api_version().is_some() && path == "/apiVersion" {
            places.extend(VERSION_RECORDS.map(|record| (object.clone(), record.into())));
        }
        // Also try the workload's fingerprint. An audit lists only the workload, but a backup
        // restores its Pods without their owners.
        for (_, kind, parts, template) in CONTROLLERS.iter().filter(|row| row.0 == object.kind) {
            if let Some(name) = object.name.rsplitn(parts + 1, '-').nth(*parts) {
                let workload =
                    Identity { kind: (*kind).into(), name: name.into(), ..object.clone() };
                places.push((workload, format!("{template}{path}")));
            }
        }
        // A file need not name the namespace.
        places.push((self.without_namespace(), path.clone()));
        places.into_iter().map(|(object, path)| self.fingerprint_at(&object, &path))
    }

    /// Records that the finding's object is named after this node, which is in this pool.
    pub fn place_in_pool(&mut self, node: &str, pool: &str) {
        let name = format!("{}({pool})", self.object.name.strip_suffix(node).unwrap_or_default());
        let fingerprint =
            self.fingerprint_at(&Identity { name, ..self.object.clone() }, &self.path);
        self.pool = Some(Pool { name: pool.into(), fingerprint });
    }
}

/// Findings whose path has changed: the rule, the current path, and the path that baselines have
/// stored.
const MOVED: [(&str, &str, &str); 1] =
    [("nodes/cgroup-v1", "/status/nodeInfo", "/metadata/annotations/foghorn.dev~1cgroup-version")];

/// Computes a fingerprint. Baselines store these, so the inputs and their order must never change.
fn fingerprint(rule_id: &str, object: &Identity, path: &str, value: &str) -> String {
    let moved = MOVED.iter().find(|(rule, now, _)| (*rule, *now) == (rule_id, path));
    let path = pointer::without_indexes(moved.map_or(path, |(.., stored)| stored));
    let parts = [rule_id, &object.kind, &object.namespace, &object.name, &path, value];
    sha256(parts.join("\0").as_bytes())[..32].into()
}

/// Each row has a kind, the kind of its controller, how many dash-separated parts the controller
/// adds to the name, and the path of the controller's template.
const CONTROLLERS: [(&str, &str, usize, &str); 8] = [
    ("ReplicaSet", "Deployment", 1, ""),
    ("Job", "CronJob", 1, "/spec/jobTemplate"),
    ("Pod", "Deployment", 2, "/spec/template"),
    ("Pod", "ReplicaSet", 1, "/spec/template"),
    ("Pod", "StatefulSet", 1, "/spec/template"),
    ("Pod", "DaemonSet", 1, "/spec/template"),
    ("Pod", "Job", 1, "/spec/template"),
    ("Pod", "CronJob", 2, "/spec/jobTemplate/spec/template"),
];

/// Removes duplicate facts, which arise when a policy sees one value in several parts of an object.
///
/// For example, a Pod is checked both as an object and as a pod spec, and a config in a
/// here-document is also part of its script.
pub(super) fn distinct(reported: Vec<Reported>, object: &Object) -> Vec<Reported> {
    let may_overlap = reported.iter().any(|report| report.place.is_embedded())
        || (reported.iter().any(|report| report.place.spec.is_some())
            && reported.iter().any(|report| report.place.spec.is_none()));
    if !may_overlap {
        return reported;
    }
    let paths =
        Vec::from_iter(reported.iter().map(|report| report.place.resolve(&report.fact.pointer)));
    // Two facts of a rule are alike if they have the same message, or point at the same words.
    let marks = |at: usize| {
        let fact = &reported[at].fact;
        [Some(&*fact.message), fact.words()].into_iter().flatten().map(|mark| (&fact.rule.id, mark))
    };
    let mut first_at = HashMap::new();
    for (at, path) in paths.iter().enumerate() {
        marks(at).for_each(|mark| _ = first_at.entry((path.clone(), mark)).or_insert(at));
    }
    let mut is_repeat = vec![false; reported.len()];
    for (at, path) in paths.iter().enumerate() {
        let (fact, documents) = (&reported[at].fact, path.documents());
        for document in documents {
            let text = Path { document: document.outer.clone(), pointer: document.pointer.clone() };
            let Some(&outer) = marks(at).find_map(|mark| first_at.get(&(text.clone(), mark)))
            else {
                continue;
            };
            let of_text = &reported[outer].fact;
            let is_surer = fact.confidence == Confidence::Certain && !document.object.is_foreign();
            let is_same_place = || holds(document, of_text.words(), object);
            if !is_surer && (fact.message == of_text.message || is_same_place()) {
                is_repeat[at] = true;
            } else if is_surer && !is_repeat[outer] && is_same_place() {
                // Prefer a certain finding in the embedded object to a likely finding in the text
                // around it.
                is_repeat[if of_text.confidence == Confidence::Likely { outer } else { at }] = true;
            }
        }
    }
    drop(first_at);
    let mut seen = HashSet::new();
    let kept =
        reported.into_iter().zip(paths).zip(is_repeat).filter(|((report, path), is_repeat)| {
            let fact = &report.fact;
            !is_repeat
                && seen.insert((
                    path.clone(),
                    fact.rule.id.clone(),
                    fact.message.clone(),
                    fact.words().map(String::from),
                ))
        });
    kept.map(|((report, _), _)| report).collect()
}

/// Returns whether `words`, which a finding points at, lie in the part of a string from which the
/// embedded `document` was parsed.
fn holds(document: &Document, words: Option<&str>, object: &Object) -> bool {
    let holder = document.outer.as_ref().map_or(object, |outer| &outer.object);
    let string = holder.json.at(&document.pointer).as_str().unwrap_or_default();
    let found = words.and_then(|words| script::find_words(string, words)).zip(document.text.offset);
    found.is_some_and(|(found, start)| {
        (start..start + document.text.content.len()).contains(&found.start)
    })
}
