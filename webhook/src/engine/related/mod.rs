//! Lets a rule look up other objects, such as the Deployments that a PodDisruptionBudget selects.
//! The objects are collected during a run, and rules query them at its end.

mod environments;
mod store;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::projection;
use crate::contract::{IMAGE_KIND, Need, Query, Rule, api_group};
use crate::route::Relevance;
use crate::subject::Object;
use crate::text::shortened;
use environments::Environments;
use store::{Entry, Store};

/// The fields that are kept of every object, whatever the rules read.
const NAME: [&str; 4] = ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"];

/// A policy's name and a `group/Kind`. Each policy has its own store, so it never sees fields that
/// only another policy reads.
type Key = (String, String);

/// The fields of one kind that the rules of one policy need.
struct Wanted {
    key: Key,
    rules: Vec<Arc<Rule>>,
    paths: Vec<Vec<String>>,
}

/// The related objects that rules look up, and the fields that they read from them. The key is the
/// kind without its group.
#[derive(Default)]
pub(super) struct Needs(HashMap<String, Vec<Wanted>>);

impl Needs {
    pub fn of<'r>(rules: impl Iterator<Item = &'r Arc<Rule>>) -> Self {
        let mut needs = Self::default();
        for rule in rules {
            for need in &rule.needs {
                let same = needs.0.entry(need.group_and_kind().1.into()).or_default();
                let key = (rule.policy().to_owned(), need.kind.clone());
                let at = same.iter().position(|wanted| wanted.key == key).unwrap_or_else(|| {
                    let paths = NAME.map(projection::steps).into();
                    same.push(Wanted { key, rules: Vec::new(), paths });
                    same.len() - 1
                });
                same[at].rules.push(rule.clone());
                same[at].paths.extend(need.reads.iter().map(|path| projection::steps(path)));
            }
        }
        needs
    }

    /// Stores the fields of an object that rules read. With `is_whole`, stores the whole object.
    pub fn gather(
        &self,
        object: &Object,
        file: &str,
        relevant: Relevance,
        is_whole: bool,
        gathered: &mut Gathered,
    ) {
        let identity = &object.identity;
        for Wanted { key, rules, paths } in self.0.get(&identity.kind).into_iter().flatten() {
            let is_same_group = key.1.split_once('/').map(|(group, _)| group)
                == Some(api_group(&identity.api_version));
            if is_same_group && rules.iter().any(|rule| relevant(rule, None)) {
                let paths = if is_whole {
                    vec![&[][..]]
                } else {
                    paths.iter().map(Vec::as_slice).collect()
                };
                let fields = object.json.fields().iter().map(|(key, value)| (&**key, value));
                if *gathered.last_file != *file {
                    gathered.last_file = file.into();
                }
                let (file, json) = (gathered.last_file.clone(), projection::write(fields, &paths));
                let entry = Entry::new(&identity.namespace, &identity.name, file, &json);
                gathered.entries.entry(key.clone()).or_default().push(entry);
            }
        }
    }
}

/// The objects seen so far that rules may look up, reduced to the fields that those rules read.
#[derive(Clone, Default)]
pub struct Gathered {
    entries: HashMap<Key, Vec<Arc<Entry>>>,
    /// The name of the last file, so that its entries can share one string.
    last_file: Arc<str>,
}

impl Gathered {
    pub fn absorb(&mut self, other: Self) {
        for (key, mut entries) in other.entries {
            self.entries.entry(key).or_default().append(&mut entries);
        }
    }
}

/// How complete a run's view of the objects is.
pub enum Extent {
    /// The run saw files, so other objects may exist elsewhere.
    Files,
    /// The run saw a whole cluster or a whole namespace, except for the kinds in `unlisted`. Those
    /// are written `group/Kind` or `group/*`.
    Cluster { is_one_namespace: bool, unlisted: Vec<String> },
}

impl Extent {
    /// Returns whether the cluster's objects of a `group/Kind` could not be listed.
    pub fn lacks(&self, kind: &str) -> bool {
        let Self::Cluster { unlisted, .. } = self else { return false };
        let group = kind.split_once('/').map(|(group, _)| group);
        unlisted.iter().any(|name| name == kind || name.strip_suffix("/*") == group)
    }
}

/// All the objects that a run has collected, ready for queries.
pub struct Related {
    stores: HashMap<Key, Store>,
    environments: Environments,
    extent: Extent,
}

impl Related {
    pub fn new(gathered: Gathered, extent: Extent) -> Arc<Self> {
        let stores = gathered.entries.into_iter().map(|(key, entries)| (key, Store::new(entries)));
        let stores: HashMap<_, _> = stores.collect();
        let environments = Environments::of(stores.values().flat_map(Store::files_of_each_object));
        Arc::new(Self { stores, environments, extent })
    }

    /// Returns whether some of the related objects that a rule asks for could not be listed from
    /// the cluster.
    pub(super) fn lacks(&self, need: &Need) -> bool {
        let is_one_namespace =
            matches!(self.extent, Extent::Cluster { is_one_namespace: true, .. });
        (is_one_namespace && need.spans_cluster && need.kind != IMAGE_KIND)
            || self.extent.lacks(&need.kind)
    }
}

/// The collected objects, and the file of the object being checked. The file is empty in a cluster.
#[derive(Clone, Copy)]
pub struct RelatedObjects<'a> {
    pub related: &'a Arc<Related>,
    pub file: &'a str,
}

/// The objects that one call of one rule may query.
#[derive(Clone)]
pub struct Lookup {
    related: Arc<Related>,
    rule: Arc<Rule>,
    namespace: String,
    file: String,
}

impl Lookup {
    pub(super) fn new(beside: RelatedObjects, rule: &Arc<Rule>, namespace: &str) -> Self {
        let (related, rule) = (beside.related.clone(), rule.clone());
        Self { related, rule, namespace: namespace.into(), file: beside.file.into() }
    }

    fn need(&self, kind: &str) -> Result<&Need, String> {
        self.rule.needs.iter().find(|need| need.kind == kind).ok_or_else(|| {
            let (rule, kind) = (&self.rule.name, shortened(kind, 80));
            format!("the rule `{rule}` asks for {kind}, which is not among its needs")
        })
    }

    pub(super) fn is_complete(&self, kind: &str) -> Result<bool, String> {
        let need = self.need(kind)?;
        Ok(matches!(self.related.extent, Extent::Cluster { .. }) && !self.related.lacks(need))
    }

    /// Returns the JSON of each matching object. Time spent building a new index is added to
    /// `indexing`.
    pub(super) fn find(&self, query: &Query, indexing: &mut Duration) -> Result<Vec<&str>, String> {
        let need = self.need(&query.kind)?;
        if let Some(pointer) = query.filter.pointer() {
            let mut reads = need.reads.iter().map(String::as_str).chain(NAME);
            if !reads.any(|read| projection::covers(read, pointer)) {
                let (rule, pointer) = (&self.rule.name, shortened(pointer, 80));
                let kind = &need.kind;
                return Err(format!(
                    "the rule `{rule}` searches {kind} by {pointer}, which its need does not read"
                ));
            }
        }
        let namespace = match (need.spans_cluster, query.namespace.as_deref()) {
            (true, named) => named,
            (false, Some(other)) if other != self.namespace => return Ok(Vec::new()),
            (false, _) => Some(&*self.namespace),
        };
        let key = (self.rule.policy().to_owned(), need.kind.clone());
        match self.related.stores.get(&key).filter(|_| !self.related.lacks(need)) {
            Some(store) => {
                store.find(query, namespace, (&self.file, &self.related.environments), indexing)
            }
            None => Ok(Vec::new()),
        }
    }
}
