//! Builds a tree from values that are set one path at a time, as in Helm's `--set a.b[0].c=value`
//! or a JSON patch.

use std::collections::HashMap;
use std::ops::Range;

use super::span::Key;
use super::tree::{Tree, leaf, list, mapping};
use super::{Dialect, Json, MAX_DEPTH, pointer, scalar, script};
use crate::budget::{Budget, Limit};

/// The highest list index that can be set. Larger indexes are clamped to this, so that a path such
/// as `a[999999999]` cannot exhaust memory.
const LAST_INDEX: usize = 63;

/// Splits a path such as `a.b[0].c` into its keys and indexes. `\.` is a literal dot inside a key.
pub fn steps(name: &str) -> Vec<String> {
    let name = name.replace("\\\\.", "\0").replace("\\.", "\0");
    let steps = name.split(['.', '[', ']']).filter(|step| !step.is_empty());
    steps.map(|step| step.trim_matches('"').replace('\0', ".")).collect()
}

/// Converts a parameter's text to a value. As in Helm, `true` and `false` become booleans. Any
/// other text stays a string.
pub fn value(text: &str) -> Json<'static> {
    scalar::boolean(text, Dialect::Config).map_or_else(|| text.to_owned().into(), Json::Bool)
}

/// Inserts a value at a path, creating any missing parents, and returns the JSON pointer to the
/// value. The step `-` appends to a list. Returns `None` if the path conflicts with the shape of
/// the tree, or if the budget runs out.
pub fn insert(
    root: &mut Json<'static>,
    steps: &[String],
    value: Json<'static>,
    budget: &Budget,
) -> Option<String> {
    let (mut node, mut at) = (root, String::new());
    for step in Some(steps).filter(|steps| steps.len() <= MAX_DEPTH)? {
        // Looking up a key scans the whole mapping, so the charge grows with the mapping's size.
        budget.spend(2, step.len() + 4 * node.fields().len()).ok()?;
        let index = if step == "-" { Some(node.items().len()) } else { step.parse().ok() };
        if node.is_null() {
            *node = if index.is_some() { Json::List(Vec::new()) } else { Json::Map(Vec::new()) };
        }
        node = match node {
            Json::List(items) => {
                let index = index?.min(LAST_INDEX);
                budget.spend_values(index.saturating_sub(items.len())).ok()?;
                items.resize(items.len().max(index + 1), Json::Null);
                pointer::push(&mut at, &index.to_string());
                &mut items[index]
            }
            map => {
                if map.get(step).is_null() {
                    map.set(step.clone(), Json::Null);
                }
                pointer::push(&mut at, step);
                map.get_mut(step)?
            }
        };
    }
    *node = value;
    Some(at)
}

/// Builds the tree of values that a script's `--set` and `--set-string` options set.
pub(super) fn read(text: &str, budget: &Budget) -> Result<Tree, Limit> {
    budget.spend_bytes(text.len())?;
    let (mut root, mut places) = (Json::Map(Vec::new()), HashMap::new());
    let address = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let words = script::code_lines(text).flat_map(|(_, line)| line.split_whitespace());
    let mut follows_option = false;
    for word in words.filter(|word| *word != "\\") {
        let (option, rest) = word.split_once('=').unwrap_or((word, ""));
        let is_option = matches!(option, "--set" | "--set-string");
        let pairs = if is_option {
            rest
        } else if follows_option {
            word
        } else {
            ""
        };
        follows_option = is_option && rest.is_empty();
        for (name, written) in pairs.split(',').filter_map(|pair| pair.split_once('=')) {
            let [name, written] = [name, written].map(|part| part.trim_matches(['"', '\'']));
            budget.spend_values(name.len())?;
            let steps = steps(&name.replace("\\[", "[").replace("\\]", "]"));
            let start = address(written);
            let at = (!steps.is_empty()).then(|| insert(&mut root, &steps, value(written), budget));
            places.extend(at.flatten().map(|at| (at, start..start + written.len())));
        }
    }
    with_spans(root, &mut String::new(), &places, budget)
}

/// Attaches to each value the byte range of the `--set` parameter that set it. `at` is the JSON
/// pointer to `value`.
fn with_spans(
    value: Json<'static>,
    at: &mut String,
    places: &HashMap<String, Range<usize>>,
    budget: &Budget,
) -> Result<Tree, Limit> {
    budget.spend(2, at.len())?;
    let length = at.len();
    let mut inner = |key: &str, value| {
        at.truncate(length);
        pointer::push(at, key);
        with_spans(value, at, places, budget)
    };
    Ok(match value {
        Json::Map(fields) => {
            let entries = fields.into_iter().map(|(key, value)| {
                let tree = inner(&key, value)?;
                Ok((Key { name: key.into(), range: tree.1.start..tree.1.end }, tree))
            });
            mapping(entries.collect::<Result<_, _>>()?)
        }
        Json::List(items) => {
            let items = (0..).zip(items).map(|(index, item)| inner(&format!("{index}"), item));
            list(items.collect::<Result<_, _>>()?)
        }
        scalar => leaf(scalar, places.get(at.as_str()).cloned()),
    })
}
