//! Writing out only the parts of a subject that a policy reads.

use serde::{Serialize, Serializer};

use crate::subject::Subject;
use crate::syntax::{Json, pointer};

/// Paths to keep, in which `*` is any key or index. With none, everything is kept.
#[derive(Default)]
pub struct Projection(Vec<Vec<String>>);

impl Projection {
    pub fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let steps = |path| {
            pointer::segments(path).take_while(|step| step != "**").map(String::from).collect()
        };
        Self(paths.map(steps).collect())
    }

    /// The subject as JSON. Items that are left out become null, so that indexes hold.
    pub fn write(&self, subject: &Subject) -> String {
        let everything: &[String] = &[];
        let paths: Vec<_> = if self.0.is_empty() {
            vec![everything]
        } else {
            self.0.iter().map(Vec::as_slice).collect()
        };
        let mut json = Vec::with_capacity(4096);
        let fields = subject
            .fields
            .iter()
            .filter_map(|&(key, value)| Some((key, Kept::under(&paths, key, value)?)));
        serde_json::Serializer::new(&mut json)
            .collect_map(fields)
            .expect("JSON is written to memory");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// A value, and what remains of the paths that lead into it; nothing remains if all of it is kept.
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
