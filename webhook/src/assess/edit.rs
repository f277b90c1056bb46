//! Applies the edits of a fix to a JSON tree.

use std::borrow::Cow;

use crate::contract::{self, Fix};
use crate::subject::Place;
use crate::syntax::{Json, pointer};

/// One edit, with its pointer from the root of the object.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub pointer: String,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(Json<'static>),
    Rename(String),
    Remove,
}

/// Converts a fix's edits into edits to the whole object. A policy's pointers are relative to the
/// part that it was given, such as a pod template, and `place` says where that part is.
pub(super) fn resolve(fix: &Fix, place: &Place) -> Vec<Edit> {
    let edits = fix.edits.iter().map(|edit| Edit {
        pointer: place.resolve(edit.pointer()).pointer,
        change: match edit {
            contract::Edit::Set { json, .. } => {
                Change::Set(Json::parse(json).unwrap_or_default().into_owned())
            }
            contract::Edit::Rename { key, .. } => Change::Rename(key.clone()),
            contract::Edit::Remove { .. } => Change::Remove,
        },
    });
    edits.collect()
}

impl Edit {
    /// Describes the edit in words. A value is shown only if it is one short word, because a longer
    /// text may contain a password.
    pub fn describe(&self) -> String {
        let pointer = &self.pointer;
        let is_short_word =
            |text: &Cow<str>| text.len() <= 60 && !text.contains(char::is_whitespace);
        match &self.change {
            Change::Set(value) => match value.scalar().filter(is_short_word) {
                Some(word) => format!("set {pointer} to {word}"),
                None => format!("rewrite {pointer}"),
            },
            Change::Rename(key) => format!("rename {pointer} to {key}"),
            Change::Remove => format!("remove {pointer}"),
        }
    }

    /// Returns the pointer under which this edit may invalidate other edits. Removing a list item
    /// affects the whole list, because the indexes shift.
    pub fn disturbs(&self) -> String {
        match self.pointer.rsplit_once('/') {
            Some((list, index))
                if self.change == Change::Remove && index.parse::<usize>().is_ok() =>
            {
                list.into()
            }
            _ => self.pointer.clone(),
        }
    }

    /// Whether the edit is at, inside or above the value at a pointer.
    pub fn overlaps(&self, place: &str) -> bool {
        pointer::segments(&self.pointer)
            .zip(pointer::segments(place))
            .all(|(step, other)| step == other)
    }

    /// Applies the edit. Returns `None` if the tree has no such place, or if a rename would
    /// overwrite a key.
    pub fn apply(&self, root: &mut Json) -> Option<()> {
        let mut steps: Vec<_> = pointer::segments(&self.pointer).map(String::from).collect();
        let last = steps.pop()?;
        let mut parent = root;
        for step in steps {
            if matches!(self.change, Change::Set(_)) && parent.get(&step).is_null() {
                parent.set(step.clone(), Json::Map(Vec::new()));
            }
            parent = match parent {
                Json::List(items) => items.get_mut(step.parse::<usize>().ok()?)?,
                other => other.get_mut(&step)?,
            };
        }
        match (parent, &self.change) {
            (Json::List(items), change) => {
                let index = last.parse().ok().filter(|index| *index < items.len())?;
                match change {
                    Change::Set(value) => items[index] = value.clone(),
                    Change::Remove => drop(items.remove(index)),
                    Change::Rename(_) => return None,
                }
            }
            (map @ Json::Map(_), Change::Set(value)) => map.set(last, value.clone()),
            (Json::Map(fields), Change::Rename(name))
                if fields.iter().all(|(key, _)| key != name) =>
            {
                fields.iter_mut().find(|(key, _)| *key == last)?.0 = name.clone().into();
            }
            (Json::Map(fields), Change::Remove) => {
                drop(fields.remove(fields.iter().position(|(key, _)| *key == last)?))
            }
            _ => return None,
        }
        Some(())
    }
}
