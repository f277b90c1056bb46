//! Finds the values that are given to feature gates, in flags and in mappings.

use foghorn_installers::SettingKind;
use foghorn_sdk::{Node, Subject};

use crate::{Component, Flag, Invocation, go_bool, installers};

/// One `Gate=value`.
pub struct Setting<'a> {
    /// The name of the gate.
    pub gate: &'a str,
    /// The value that the gate is set to.
    pub value: Value,
    /// The component that gets the gate, or `None` if every component does.
    pub component: Option<Component>,
    /// The value that a finding points at.
    pub node: Node<'a>,
    /// The text to quote in a finding. `None` if `node` is the gate's entry in a mapping.
    pub excerpt: Option<&'a str>,
    /// False if the setting may not take effect as written.
    pub certain: bool,
    /// Whether only the name of a key suggests that this configures a component. An unknown gate
    /// then probably belongs to another program.
    pub by_shape: bool,
}

/// The value of a gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// On or off.
    Bool(bool),
    /// A variable or a template, whose real value is unknown.
    Open,
    /// A value that Go does not accept as a boolean.
    Invalid,
}

impl Value {
    /// Reads a value as the components do.
    pub fn read(text: &str) -> Self {
        let text = text.trim();
        match go_bool(text) {
            Some(value) => Self::Bool(value),
            None if text.is_empty() || is_plain_name(text) => Self::Invalid,
            None => Self::Open,
        }
    }
}

/// Returns every feature gate that an object sets, in its own fields or in `runs`, which are the
/// components' command lines found in it.
pub fn all<'a>(
    subject: &'a Subject<'_>,
    runs: &'a [Invocation<'a>],
) -> impl Iterator<Item = Setting<'a>> {
    runs.iter().flat_map(in_flags).chain(in_fields(subject)).chain(in_lists(subject))
}

/// Returns the gates that an invocation sets. If a gate is set twice, the last value counts.
pub fn in_flags<'a>(run: &'a Invocation<'a>) -> impl Iterator<Item = Setting<'a>> {
    // Remember the previous flag, so that a flag with many gates is searched for variables only
    // once.
    let mut last: Option<(&Flag, bool)> = None;
    run.gates().filter(|entry| is_plain_name(entry.name)).map(move |entry| {
        let known = last.filter(|(flag, _)| std::ptr::eq(*flag, entry.flag));
        // A flag with a template in it is uncertain, because the template may remove or add gates.
        let certain = known.map_or_else(
            || entry.flag.certain && entry.flag.literal().is_some(),
            |(_, certain)| certain,
        );
        last = Some((entry.flag, certain));
        Setting {
            gate: entry.name,
            value: Value::read(entry.value),
            component: Some(run.component),
            node: entry.flag.node,
            excerpt: Some(entry.text),
            certain,
            by_shape: run.by_shape,
        }
    })
}

/// The gates in the `featureGates` of a config file or an installer's object.
pub fn in_fields<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Setting<'a>> {
    // Use only the files in the table of installers. Gates in other tools' files are found by their
    // own key below.
    let in_files = installers::listed(subject, SettingKind::ConfigFile).filter_map(|file| {
        Some(installers::Value { node: file.node.get("featureGates")?, ..file })
    });
    in_files.chain(installers::values(subject, SettingKind::Gates)).flat_map(|gates| {
        let installers::Value { component, certain, .. } = gates;
        let by_shape = gates.field.is_none();
        let entries = entries(gates.node).filter(|(gate, ..)| is_plain_name(gate));
        entries.map(move |(gate, value, node, excerpt)| {
            // A gate in a string that contains a template is uncertain, because the template may
            // leave that gate out.
            let certain = certain
                && !node.as_str().is_some_and(|text| excerpt.is_some() && text.contains('{'));
            Setting { gate, value, component, node, excerpt, certain, by_shape }
        })
    })
}

/// A gate's name, its value, the node that holds it, and its text within that node.
pub type Entry<'a> = (&'a str, Value, Node<'a>, Option<&'a str>);

/// The entries of a mapping from name to boolean, of `A=true,B=false`, or of a list of such texts.
pub fn entries(gates: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    in_mapping(gates).chain(in_texts(gates))
}

fn in_mapping(gates: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    gates.children().filter_map(|node| {
        // YAML 1.1, which the components read, has more ways to write a boolean.
        let value = match Value::read(&node.scalar()?) {
            Value::Invalid => Value::Open,
            value => value,
        };
        Some((node.key()?, value, node, None))
    })
}

fn in_texts(gates: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    gates.items("").chain([gates]).flat_map(|node| {
        node.as_str().unwrap_or_default().split(',').filter_map(move |entry| {
            let (gate, value) = entry.split_once('=')?;
            Some((gate.trim(), Value::read(value), node, Some(entry.trim())))
        })
    })
}

/// Returns the gates in a list like k0s's. A gate without `enabled` is off, and a gate without
/// `components` applies to every component.
pub fn in_lists<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Setting<'a>> {
    let names = installers::values(subject, SettingKind::GateList);
    let entries = names.filter_map(|installers::Value { node, .. }| {
        Some((node, node.as_str().filter(|name| is_plain_name(name))?, node.parent()?))
    });
    entries.flat_map(move |(node, gate, entry)| {
        let enabled = entry.get("enabled").map_or(Some(false), Node::as_bool);
        let named = entry.items("components").filter_map(|name| Component::named(name.as_str()?));
        let every_component = entry.items("components").next().is_none().then_some(None);
        named.map(Some).chain(every_component).map(move |component| Setting {
            gate,
            value: enabled.map_or(Value::Open, Value::Bool),
            component,
            node,
            excerpt: Some(gate),
            certain: true,
            by_shape: false,
        })
    })
}

/// Whether a word is a name as written, and not a variable or a template's placeholder.
pub fn is_plain_name(word: &str) -> bool {
    (1..=100).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
