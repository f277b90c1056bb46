//! What a fix's edits mean, as changes to a tree.

use crate::engine::contract::{self, Fix};
use crate::subject::Place;
use crate::syntax::{Json, pointer};

/// One edit, with its pointer from the root of the document.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit<'a> {
    pub pointer: String,
    pub change: Change<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change<'a> {
    Set(Json<'a>),
    Rename(&'a str),
    Remove,
}

/// The edits of a fix to a subject at `place` in the object at `object`.
pub fn resolve<'a>(fix: &'a Fix, place: &Place, object: &str) -> Vec<Edit<'a>> {
    let edits = fix.edits.iter().map(|edit| match edit {
        contract::Edit::Set((at, json)) => (at, Change::Set(Json::parse(json).unwrap_or_default())),
        contract::Edit::Rename((at, key)) => (at, Change::Rename(key)),
        contract::Edit::Remove(at) => (at, Change::Remove),
    });
    edits
        .map(|(at, change)| Edit {
            pointer: format!("{object}{}", place.resolve(at).pointer),
            change,
        })
        .collect()
}

impl<'a> Edit<'a> {
    /// None if the tree has no such place, or a rename would overwrite a key.
    pub fn apply(&self, root: &mut Json<'a>) -> Option<()> {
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
                fields.iter_mut().find(|(key, _)| *key == last)?.0 = (*name).into();
            }
            (Json::Map(fields), Change::Remove) => {
                drop(fields.remove(fields.iter().position(|(key, _)| *key == last)?))
            }
            _ => return None,
        }
        Some(())
    }
}
