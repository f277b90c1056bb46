//! A rule's `fix`: edits that set, rename or remove a value.

use foghorn_sdk::{Edit, Fix, Node, SubjectKind, Value};
use serde::{Deserialize, Serialize};

use crate::conditions::{Conditions, Match};
use crate::field_test;
use crate::settings::{refuse_blanks, typed, under};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping such as {set: 1} or {remove: true}")]
pub struct WrittenEdit {
    set: Option<Value>,
    rename: Option<String>,
    remove: Option<bool>,
    path: Option<String>,
    annotation: Option<String>,
    label: Option<String>,
}

/// The edits of a rule, which apply together.
#[derive(Default, Deserialize, Serialize)]
pub struct Edits(Vec<PlannedEdit>);

#[derive(Deserialize, Serialize)]
struct PlannedEdit {
    /// The place to edit. Without a leading `/`, it starts at an item of `each`. `None` means the
    /// value that matched.
    path: Option<String>,
    change: Change,
}

#[derive(Deserialize, Serialize)]
enum Change {
    /// The JSON of the new value.
    Set(String),
    Rename(String),
    /// Replaces the start of a key.
    RenamePrefix {
        old: String,
        new: String,
    },
    Remove,
}

impl Edits {
    /// Reads one edit or a list of them.
    pub fn parse(
        written: &Value,
        subject: SubjectKind,
        conditions: &Conditions,
    ) -> Result<Self, String> {
        let parse = |edit| PlannedEdit::parse(edit, subject, conditions);
        let Value::Array(edits) = written else { return Ok(Self(vec![parse(written)?])) };
        let edits = edits.iter().enumerate().map(|(at, edit)| parse(edit).map_err(under(at)));
        Ok(Self(edits.collect::<Result<_, _>>()?))
    }

    /// The fix for one match. None if the rule has none, if there is nothing to rename or remove, or
    /// if a new name is taken.
    pub fn fix(&self, found: &Match<'_>, root: Node<'_>) -> Option<Fix> {
        let edits = Vec::from_iter(self.0.iter().filter_map(|edit| edit.apply_to(found, root)));
        // Offer no fix that would overwrite a key, because a person must decide which value to
        // keep.
        let overwrites = |edit: &Edit| {
            let Edit::Rename((pointer, key)) = edit else { return false };
            root.at(parent_of(pointer)).is_some_and(|mapping| mapping.get(key).is_some())
        };
        (!edits.is_empty() && !edits.iter().any(overwrites)).then_some(Fix { edits, needs: None })
    }

    /// Whether some edit renames a key, and so must see the keys beside it.
    pub fn renames(&self) -> bool {
        self.0
            .iter()
            .any(|edit| matches!(edit.change, Change::Rename(_) | Change::RenamePrefix { .. }))
    }

    /// The absolute paths that the edits name.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|edit| edit.path.as_deref()).filter(|path| path.starts_with('/'))
    }
}

impl PlannedEdit {
    fn parse(entry: &Value, subject: SubjectKind, conditions: &Conditions) -> Result<Self, String> {
        let WrittenEdit { set, rename, remove, path, annotation, label } = typed(entry)?;
        refuse_blanks(entry)?;
        let place = field_test::place(path, annotation, label, subject, conditions.each())?;
        let mut path = match place {
            Some((path, None)) if !path.contains('*') => Some(path),
            Some(_) => {
                return Err("an edit needs one place, with no `*`; leave the place out to edit \
                            the value that matched, or use `each`"
                    .into());
            }
            None => None,
        };
        let change = match (set, rename, remove) {
            (Some(value), None, None) => Change::Set(value.to_string()),
            (None, Some(key), None) => {
                let prefix = conditions.key_prefix().filter(|_| path.is_none());
                renaming(key, prefix).map_err(under("rename"))?
            }
            (None, None, Some(true)) => Change::Remove,
            _ => return Err("give one of `set: VALUE`, `rename: KEY` and `remove: true`".into()),
        };
        if path.is_none() && !conditions.match_a_value() {
            path = conditions
                .absent_path()
                .filter(|_| matches!(change, Change::Set(_)))
                .map(Into::into);
            if path.is_none() && conditions.each().is_none() {
                return Err("no condition matches a value, so give the `path` to edit".into());
            }
        }
        Ok(Self { path, change })
    }

    fn apply_to(&self, found: &Match<'_>, root: Node<'_>) -> Option<Edit> {
        let pointer = match &self.path {
            Some(path) if path.starts_with('/') => path.clone(),
            Some(path) => format!("{}/{path}", found.item.pointer()),
            None => found.place?.pointer(),
        };
        Some(match (&self.change, root.at(&pointer)) {
            (Change::Set(json), _) => Edit::Set((pointer, json.clone())),
            (_, None) => return None,
            (Change::Remove, _) => Edit::Remove(pointer),
            (Change::Rename(key), _) => Edit::Rename((pointer, key.clone())),
            (Change::RenamePrefix { old, new }, Some(value)) => {
                Edit::Rename((pointer, format!("{new}{}", value.key()?.strip_prefix(old)?)))
            }
        })
    }
}

pub fn parent_of(pointer: &str) -> &str {
    pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `prefix` is the start of the keys that the rule matches, if it matches several.
fn renaming(key: String, prefix: Option<&str>) -> Result<Change, String> {
    match (prefix, key.strip_suffix('*')) {
        (Some(old), Some(new)) => Ok(Change::RenamePrefix { old: old.into(), new: new.into() }),
        (None, None) => Ok(Change::Rename(key)),
        (Some(_), None) => {
            Err("the rule matches several keys, so end the new name with `*`".into())
        }
        (None, Some(_)) => {
            Err("`*` needs a condition on an `annotation` or `label` that ends with `*`".into())
        }
    }
}
