//! Turns a part of an object into a separate document, so that rules can check it as if it were a
//! file of its own. The part is a nested object, the values that a JSON patch adds, or a list of Helm
//! parameters.

use super::{Object, is_patch};
use crate::budget::Budget;
use crate::contract::Evidence;
use crate::syntax::{Json, parameters, pointer};

/// Maps each piece of a built document, by pointer, to the pointer that it came from in the
/// containing object.
#[derive(Debug, Default)]
pub struct Pieces(pub Vec<(String, String)>);

impl Pieces {
    /// Returns the pointer in the containing object for a pointer in the built document.
    pub fn source(&self, at: &str) -> String {
        let around = self.0.iter().filter(|(piece, _)| pointer::is_within(at, piece));
        match around.max_by_key(|(piece, _)| piece.len()) {
            Some((piece, source)) => format!("{source}{}", &at[piece.len()..]),
            // `at` points to a parent mapping that exists only in the built document, such as `a`
            // for the parameter `a.b`. Use the location of the first value inside it.
            None => {
                let inside = self.0.iter().find(|(piece, _)| pointer::is_within(piece, at));
                inside.or(self.0.first()).map(|(_, source)| source.clone()).unwrap_or_default()
            }
        }
    }
}

/// Builds the document that the value at the pointer `at` of `holder` represents.
pub fn of<'a>(
    at: &str,
    value: &Json<'a>,
    holder: &Object,
    budget: &Budget,
) -> Option<(Object<'a>, Pieces)> {
    value.pay_for_copy(budget).ok()?;
    if !value.text("apiVersion").is_empty() {
        let object = Object::written(value.clone(), Evidence::File, None);
        return Some((object, Pieces(vec![(String::new(), at.into())])));
    }
    let (mut root, mut pieces) = (Json::Map(Vec::new()), Pieces::default());
    let mut set = |steps: Vec<String>, value: Json<'static>, source: &[&str]| {
        let mut from = at.to_owned();
        source.iter().for_each(|key| pointer::push(&mut from, key));
        let piece = budget.spend_bytes(from.len()).ok();
        let piece = piece.and_then(|()| parameters::insert(&mut root, &steps, value, budget));
        pieces.0.extend(piece.map(|piece| (piece, from)));
    };
    let typed =
        |value: &Json| value.as_str().map_or_else(|| value.clone().into_owned(), parameters::value);
    // A name with no dots is skipped, because rules can already see it as a key of the containing
    // object.
    let path = |name: &str| Some(parameters::steps(name)).filter(|steps| steps.len() > 1);
    for (key, value) in value.fields() {
        path(key).into_iter().for_each(|steps| set(steps, typed(value), &[key]));
    }
    let is_patch = is_patch(value.items());
    for (index, item) in value.items().iter().enumerate() {
        let (index, given) = (index.to_string(), item.get("value"));
        if is_patch && matches!(item.text("op"), "add" | "replace") {
            let steps = pointer::segments(item.text("path")).map(String::from).collect();
            set(steps, given.clone().into_owned(), &[&index, "value"]);
        } else if let Some(steps) = path(item.text("name")) {
            set(steps, typed(given), &[&index, "value"]);
        } else if let Some((name, given)) = item.as_str().and_then(|text| text.split_once('=')) {
            path(name)
                .into_iter()
                .for_each(|steps| set(steps, parameters::value(given), &[&index]));
        }
    }
    let mut object = Object::without_kind(root);
    object.identity.name.clone_from(&holder.identity.name);
    (!pieces.0.is_empty()).then_some((object, pieces))
}
