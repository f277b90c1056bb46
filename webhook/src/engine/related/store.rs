//! Stores the objects of one kind, with indexes so that a query does not have to read them all.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foghorn_sdk::Selector;

use super::environments::Environments;
use crate::contract::{Filter, Query};
use crate::syntax::{Json, pointer};
use crate::threads::lock;

/// The maximum number of indexes that one policy may cause for one kind.
const INDEXES: usize = 16;

/// The stored form of one object. It is compact, because a run may hold hundreds of thousands.
pub struct Entry {
    /// The object's namespace, name and JSON, concatenated.
    text: Box<str>,
    /// The offsets in `text` of the name and of the JSON.
    starts: [u32; 2],
    file: Arc<str>,
}

impl Entry {
    pub fn new(namespace: &str, name: &str, file: Arc<str>, json: &str) -> Arc<Self> {
        // The size limits keep every document far below 4 GiB.
        let starts = [namespace.len(), namespace.len() + name.len()].map(|at| at as u32);
        Arc::new(Self { text: [namespace, name, json].concat().into(), starts, file })
    }

    fn namespace(&self) -> &str {
        &self.text[..self.starts[0] as usize]
    }

    fn name(&self) -> &str {
        &self.text[self.starts[0] as usize..self.starts[1] as usize]
    }

    fn json(&self) -> &str {
        &self.text[self.starts[1] as usize..]
    }

    fn order(&self) -> [&str; 4] {
        [self.namespace(), self.name(), &self.file, self.json()]
    }
}

pub struct Store {
    /// Sorted, so that answers do not depend on the order of the input.
    entries: Vec<Arc<Entry>>,
    /// The range of entries for each object. Several files may define the same object, and a query
    /// sees only one of them.
    objects: Vec<Range<usize>>,
    indexes: Mutex<HashMap<(Way, String), Arc<Index>>>,
}

/// The type of value that an index is built on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Texts,
    Labels,
    Selector,
}

/// Maps a string or label to the sorted indexes of the objects that may match it.
#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

/// The index key for a selector that requires no particular label.
const ANY_LABEL: &str = "";

fn label(key: &str, value: &str) -> String {
    format!("{key}={value}")
}

fn labels(map: &Json) -> Vec<String> {
    let fields = map.fields().iter();
    fields.filter_map(|(key, value)| Some(label(key, &value.scalar()?))).collect()
}

/// Returns, for each requirement of a selector, the labels that satisfy it.
fn demands(selector: &Selector) -> impl Iterator<Item = Vec<String>> {
    selector.demands().map(|(key, values)| values.iter().map(|value| label(key, value)).collect())
}

/// Returns the scalars at a pointer, in which `*` matches any key or index.
fn texts<'j>(json: &'j Json, path: &str) -> Vec<Cow<'j, str>> {
    let mut values = vec![json];
    for step in pointer::segments(path) {
        let inside = |value: &'j Json<'j>| match (&*step, step.parse::<usize>()) {
            ("*", _) => Vec::from_iter(
                value.items().iter().chain(value.fields().iter().map(|(_, field)| field)),
            ),
            (_, Ok(index)) if !value.is_map() => Vec::from_iter(value.items().get(index)),
            (key, _) => vec![value.get(key)],
        };
        values = values.into_iter().flat_map(inside).collect();
    }
    values.into_iter().filter_map(Json::scalar).collect()
}

impl Index {
    fn under(&self, term: &str, range: &Range<usize>) -> &[usize] {
        let positions = self.0.get(term).map_or(&[][..], Vec::as_slice);
        &positions[positions.partition_point(|at| *at < range.start)
            ..positions.partition_point(|at| *at < range.end)]
    }

    /// Returns the selector's requirement that matches the fewest objects in the range.
    fn rarest(&self, selector: &Selector, range: &Range<usize>) -> Option<Vec<String>> {
        let count = |terms: &Vec<String>| -> usize {
            terms.iter().map(|term| self.under(term, range).len()).sum()
        };
        demands(selector).min_by_key(count)
    }

    fn add(&mut self, at: usize, json: &Json, way: Way, path: &str) {
        let terms = match way {
            Way::Texts => texts(json, path).into_iter().map(String::from).collect(),
            Way::Labels => labels(json.at(path)),
            Way::Selector => {
                let selector = Selector::new(&json.at(path).to_value());
                self.rarest(&selector, &(0..at)).unwrap_or_else(|| vec![ANY_LABEL.into()])
            }
        };
        for term in terms {
            let positions = self.0.entry(term).or_default();
            positions.extend((positions.last() != Some(&at)).then_some(at));
        }
    }
}

impl Store {
    pub fn new(mut entries: Vec<Arc<Entry>>) -> Self {
        entries.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        // Objects without a name are never treated as the same object.
        let is_same = |a: &Arc<Entry>, b: &Arc<Entry>| {
            !a.name().is_empty() && (a.namespace(), a.name()) == (b.namespace(), b.name())
        };
        let mut objects = Vec::<Range<usize>>::new();
        for forms in entries.chunk_by(is_same) {
            let start = objects.last().map_or(0, |last| last.end);
            objects.push(start..start + forms.len());
        }
        Self { entries, objects, indexes: Mutex::default() }
    }

    /// Returns the files of each object that is defined more than once.
    pub fn files_of_each_object(&self) -> impl Iterator<Item = Vec<&str>> {
        let repeated = self.objects.iter().filter(|forms| forms.len() > 1);
        repeated.map(|forms| self.entries[forms.clone()].iter().map(|entry| &*entry.file).collect())
    }

    fn index(&self, way: Way, path: &str, indexing: &mut Duration) -> Result<Arc<Index>, String> {
        let start = Instant::now();
        let (mut indexes, key) = (lock(&self.indexes), (way, path.to_owned()));
        if indexes.len() == INDEXES && !indexes.contains_key(&key) {
            return Err(format!("it searches one kind in more than {INDEXES} ways"));
        }
        let build = || {
            let mut index = Index::default();
            for (at, forms) in self.objects.iter().enumerate() {
                let forms = self.entries[forms.clone()].iter();
                for json in forms.filter_map(|entry| Json::parse(entry.json()).ok()) {
                    index.add(at, &json, way, path);
                }
            }
            Arc::new(index)
        };
        let index = indexes.entry(key).or_insert_with(build).clone();
        *indexing += start.elapsed();
        Ok(index)
    }

    /// Returns the definition of an object whose file is nearest to `file`.
    fn nearest(&self, object: usize, file: &str) -> &Entry {
        let forms = &self.entries[self.objects[object].clone()];
        let after = forms.partition_point(|form| *form.file < *file);
        let shared = |form: &&Arc<Entry>| {
            form.file.split('/').zip(file.split('/')).take_while(|(a, b)| a == b).count()
        };
        let neighbours = &forms[after.saturating_sub(1)..forms.len().min(after + 1)];
        neighbours.iter().max_by_key(shared).expect("an object has a form")
    }

    pub fn find(
        &self,
        query: &Query,
        namespace: Option<&str>,
        (file, environments): (&str, &Environments),
        indexing: &mut Duration,
    ) -> Result<Vec<&str>, String> {
        let range = namespace.map_or(0..self.objects.len(), |namespace| {
            let namespace_of = |object: &Range<usize>| self.entries[object.start].namespace();
            self.objects.partition_point(|object| namespace_of(object) < namespace)
                ..self.objects.partition_point(|object| namespace_of(object) <= namespace)
        });
        let parse =
            |text| Json::parse(text).map_err(|error| format!("a query is not JSON: {error}"));
        let filed = |index: &Index, terms: &[String]| {
            let mut positions =
                Vec::from_iter(terms.iter().flat_map(|term| index.under(term, &range)).copied());
            positions.sort_unstable();
            positions.dedup();
            positions
        };
        let take = |candidates: Option<Vec<usize>>, fits: &dyn Fn(&Json) -> bool| {
            let unindexed = if candidates.is_none() { range.clone() } else { 0..0 };
            let forms =
                candidates.into_iter().flatten().chain(unindexed).map(|at| self.nearest(at, file));
            let forms =
                forms.filter(|form| !environments.separates(file, &form.file)).map(Entry::json);
            let fitting = forms.filter(|json| Json::parse(json).is_ok_and(|json| fits(&json)));
            fitting.take(query.limit.unwrap_or(usize::MAX)).collect()
        };
        Ok(match &query.filter {
            Filter::All => take(None, &|_| true),
            Filter::Equals { pointer, text } => {
                let index = self.index(Way::Texts, pointer, indexing)?;
                let candidates = index.under(text, &range).to_vec();
                take(Some(candidates), &|json| texts(json, pointer).contains(&text.into()))
            }
            Filter::SelectedBy { pointer, selector } => {
                let selector = Selector::new(&parse(selector)?.to_value());
                let index = self.index(Way::Labels, pointer, indexing)?;
                let candidates = index.rarest(&selector, &range).map(|terms| filed(&index, &terms));
                take(candidates, &|json| selector.matches(|key| json.at(pointer).get(key).scalar()))
            }
            Filter::Selecting { pointer, labels: given } => {
                let given = parse(given)?;
                let terms = [labels(&given), vec![ANY_LABEL.into()]].concat();
                let candidates = filed(&*self.index(Way::Selector, pointer, indexing)?, &terms);
                take(Some(candidates), &|json| {
                    Selector::new(&json.at(pointer).to_value())
                        .matches(|key| given.get(key).scalar())
                })
            }
        })
    }
}
