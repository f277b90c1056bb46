//! Serializes only the fields that a policy has declared that it reads, to keep its input small.

use serde::{Serialize, Serializer};

use crate::contract::{Manifest, Read, SubjectKind};
use crate::subject::Subject;
use crate::syntax::{Json, pointer};

/// The paths that a policy's rules have declared that they read.
#[derive(Default)]
pub struct Projection(Vec<Path>);

struct Path {
    subject: SubjectKind,
    /// The index of the rule that reads this path, or `None` if every rule reads it.
    rule: Option<usize>,
    /// The path's segments, in which `*` matches any key or index.
    steps: Vec<String>,
}

impl Projection {
    pub fn of(manifest: &Manifest) -> Self {
        let path = |read: &Read| Path {
            subject: read.subject,
            rule: read.rule.as_ref().map(|id| {
                manifest.rules.iter().position(|rule| rule.name == *id).unwrap_or(usize::MAX)
            }),
            steps: steps(&read.path),
        };
        Self(manifest.reads.iter().map(path).collect())
    }

    /// Returns the JSON of the parts of a subject that these rules read. Omitted list items become
    /// null, so that the remaining items keep their indexes.
    pub fn write(&self, subject: &Subject, rules: &[u32]) -> String {
        let is_read_by = |path: &Path, rule: u32| {
            path.subject == subject.kind && path.rule.is_none_or(|reader| reader == rule as usize)
        };
        let paths: Vec<&[String]> =
            if rules.iter().all(|&rule| self.0.iter().any(|path| is_read_by(path, rule))) {
                self.0
                    .iter()
                    .filter(|path| rules.iter().any(|&rule| is_read_by(path, rule)))
                    .map(|path| &path.steps[..])
                    .collect()
            } else {
                vec![&[]]
            };
        write(subject.fields.iter().copied(), &paths)
    }
}

pub fn steps(path: &str) -> Vec<String> {
    pointer::segments(path).take_while(|step| step != "**").map(String::from).collect()
}

/// Returns whether the declared path `read` includes everything at `path`.
pub fn covers(read: &str, path: &str) -> bool {
    let (read, path) = (steps(read), steps(path));
    read.len() <= path.len()
        && read.iter().zip(&path).all(|(declared, step)| declared == step || declared == "*")
}

/// Returns the JSON of a mapping, keeping only the values under `paths`.
pub fn write<'a>(
    fields: impl Iterator<Item = (&'a str, &'a Json<'a>)>,
    paths: &[&'a [String]],
) -> String {
    let mut json = Vec::with_capacity(4096);
    let fields = fields.filter_map(|(key, value)| Some((key, Kept::under(paths, key, value)?)));
    serde_json::Serializer::new(&mut json).collect_map(fields).expect("JSON is written to memory");
    json.shrink_to_fit();
    String::from_utf8(json).expect("JSON is UTF-8")
}

/// A value to serialize in part. `paths` lists the parts to keep, relative to the value. If `paths`
/// is empty, the whole value is kept.
struct Kept<'a> {
    value: &'a Json<'a>,
    paths: Vec<&'a [String]>,
}

impl<'a> Kept<'a> {
    fn under(paths: &[&'a [String]], key: &str, value: &'a Json<'a>) -> Option<Self> {
        let mut remaining = Vec::new();
        for path in paths {
            match path.split_first() {
                Some((step, _)) if step != key && step != "*" => {}
                Some((_, rest)) if !rest.is_empty() => remaining.push(rest),
                _ => return Some(Self { value, paths: Vec::new() }),
            }
        }
        (!remaining.is_empty()).then_some(Self { value, paths: remaining })
    }
}

impl Serialize for Kept<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Json::Map(fields) if !self.paths.is_empty() => out.collect_map(
                fields
                    .iter()
                    .filter_map(|(key, value)| Some((key, Kept::under(&self.paths, key, value)?))),
            ),
            Json::List(items) if !self.paths.is_empty() => out.collect_seq(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| Kept::under(&self.paths, &index.to_string(), item)),
            ),
            whole => whole.serialize(out),
        }
    }
}
