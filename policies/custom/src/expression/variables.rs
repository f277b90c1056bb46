//! The variables of an expression, and their values for a subject.

use std::collections::HashMap;

use cel::common::types::{
    CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelString,
};
use cel::common::value::Val;
use foghorn_sdk::{Need, Node, Subject, Tree};
use serde::{Deserialize, Serialize};

use super::reads::{ANY, Reads};

/// The source of `namespaceObject` in files and audits.
pub const NAMESPACES: Need =
    Need::in_cluster("/Namespace", &["/metadata", "/spec", "/status"]).optional();

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub enum Variable {
    Object,
    OldObject,
    NamespaceObject,
    Request,
    /// An item of `each`.
    Item,
}

impl Variable {
    /// The variables that the host supplies in admission.
    pub const OF_ADMISSION: [Self; 3] = [Self::OldObject, Self::NamespaceObject, Self::Request];

    pub fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::OldObject => "oldObject",
            Self::NamespaceObject => "namespaceObject",
            Self::Request => "request",
            Self::Item => "item",
        }
    }
}

/// The variables that an expression reads, except those that are not known.
pub struct Bindings<'s> {
    pub values: Vec<(Variable, Box<dyn Val + 's>)>,
}

impl<'s> Bindings<'s> {
    pub fn new(subject: &'s Subject, reads: &Reads) -> Self {
        let mut values = Vec::new();
        for variable in [Variable::Object].into_iter().chain(Variable::OF_ADMISSION) {
            if reads.under(variable).next().is_some() {
                let value = match variable {
                    Variable::Object if subject.is_pod() => Some(pod(subject.root(), reads)),
                    _ => find(subject, variable).map(|node| convert(node, reads, variable)),
                };
                values.extend(value.map(|value| (variable, value)));
            }
        }
        Self { values }
    }
}

fn find<'s>(subject: &'s Subject, variable: Variable) -> Option<Node<'s>> {
    if variable == Variable::Object {
        return Some(subject.root());
    }
    if let Some(json) = subject.variable(variable.name()) {
        return parse(json.leak());
    }
    match (variable, subject.owner().namespace.as_str()) {
        // In a file, an object with no namespace may be given one when it is applied.
        (Variable::NamespaceObject, "") => {
            parse("null").filter(|_| subject.is_defaulted() || NAMESPACES.is_complete())
        }
        (Variable::NamespaceObject, name) => NAMESPACES.named(name).map(|namespace| *namespace),
        _ => None,
    }
}

/// Parses JSON and leaks it. That is safe, because an instance lives for one object and all its
/// memory is then freed.
fn parse(json: &'static str) -> Option<Node<'static>> {
    Some(Box::leak(Box::new(Tree::parse(json).ok()?)).root())
}

/// The parts of a variable that the expression reads, as a CEL value.
pub fn convert<'s>(node: Node<'s>, reads: &Reads, variable: Variable) -> Box<dyn Val + 's> {
    value(node, &Vec::from_iter(reads.under(variable)))
}

/// Converts a pod to a CEL value. It always has `metadata`, as a pod template does in the API
/// server.
fn pod<'s>(node: Node<'s>, reads: &Reads) -> Box<dyn Val + 's> {
    let mut entries = entries(node, &Vec::from_iter(reads.under(Variable::Object)));
    entries.entry("metadata".into()).or_insert_with(|| Box::new(CelMap::from(HashMap::new())));
    Box::new(CelMap::from(entries))
}

/// Converts a mapping's entries. Like the API server, it drops keys whose value is null.
fn entries<'s>(map: Node<'s>, paths: &[&[String]]) -> HashMap<CelMapKey<'s>, Box<dyn Val + 's>> {
    let entries = map.children().filter(|child| !child.is_null()).filter_map(|child| {
        let paths = paths_into(paths, child.key());
        let key = child.key().filter(|_| !paths.is_empty())?;
        Some((key.into(), value(child, &paths)))
    });
    entries.collect()
}

/// The rest of each path that leads into a child. An empty path leads into every child.
fn paths_into<'p>(paths: &[&'p [String]], key: Option<&str>) -> Vec<&'p [String]> {
    let rest = |path: &&'p [String]| match path.split_first() {
        Some((step, rest)) => (step == ANY || Some(step.as_str()) == key).then_some(rest),
        None => Some(*path),
    };
    paths.iter().filter_map(rest).collect()
}

fn value<'s>(node: Node<'s>, paths: &[&[String]]) -> Box<dyn Val + 's> {
    if let Some(text) = node.as_str() {
        Box::new(CelString::from(text))
    } else if node.is_map() {
        Box::new(CelMap::from(entries(node, paths)))
    } else if node.is_list() {
        let paths = paths_into(paths, None);
        Box::new(CelList::from(Vec::from_iter(node.children().map(|item| value(item, &paths)))))
    } else if let Some(flag) = node.as_bool() {
        Box::new(CelBool::from(flag))
    } else if let Some(number) = node.as_i64() {
        Box::new(CelInt::from(number))
    } else if let Some(number) = node.to_value().as_f64() {
        Box::new(CelDouble::from(number))
    } else {
        Box::new(CelNull)
    }
}
