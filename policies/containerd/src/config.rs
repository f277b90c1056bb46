//! Finds containerd's configs in a subject: parsed TOML, text, and kOps's dotted keys.

use foghorn_flags::scripts;
use foghorn_sdk::{Interest, Knowledge, Node, Row, Subject, SubjectKind, Table};

use crate::entry::{Entry, Written, keyed_ancestors, split_key};
use crate::text;

/// A string is searched for containerd settings only if it contains one of these words.
pub const WORDS: &[&str] = &[
    "containerd/config.toml",
    "io.containerd.cri.v1",
    "io.containerd.grpc.v1.cri",
    "io.containerd.internal.v1.tracing",
    "io.containerd.runc.v1",
    "io.containerd.runtime.v1",
    "io.containerd.snapshotter.v1.aufs",
    "io.containerd.tracing",
    "plugins.cri.",
    "plugins.cri]",
    "plugins.linux]",
    "systemd_cgroup",
];

/// The name of each plugin's section in each version of the config. Version 4 uses the same names
/// as version 3.
const PLUGINS: Table = Table::new(include_str!("../data/plugins.tsv"));

/// The files, fields and kinds that an installer merges into a version 3 config once the installer
/// ships containerd 2.
const DESTINATIONS: Table = Table::new(include_str!("../data/destinations.tsv"));

const KOPS_ADDITIONS: &str = "/spec/containerd/configAdditions";

/// A whole containerd config, or a patch for such a config.
pub struct Config<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The row of `destinations.tsv` for the installer that merges this config, if there is any.
    pub destination: Option<Row>,
    /// Whether the config is certainly in use: it is a config file, or part of an installer's
    /// cluster definition.
    pub is_applied: bool,
}

impl Config<'_> {
    /// Returns the config's `version`. If a template chooses between several versions, returns the
    /// oldest.
    pub fn version(&self) -> Option<u8> {
        let stated = self.entries.iter().filter(|entry| entry.path == ["version"]);
        stated.filter_map(|entry| entry.value.parse().ok()).min()
    }
}

/// The newest version of the config in which a plugin's section has this name.
pub fn version_of_name(plugin: &str, name: &str) -> Option<u8> {
    let row = PLUGINS.find(plugin).next()?;
    let versions = [(3, "version 3"), (2, "version 2"), (1, "version 1")];
    versions.into_iter().find(|(_, column)| row.get(column) == name).map(|(version, _)| version)
}

/// The name of a plugin's section in a version of the config.
pub fn name_in(plugin: &str, version: u8) -> &'static str {
    PLUGINS.find(plugin).next().map_or("", |row| row.get(&format!("version {version}")))
}

/// A file is containerd's config if a key under `plugins` starts with one of these.
const SECTIONS: [&str; 3] = ["io.containerd.", "cri", "linux"];

pub fn interests() -> Vec<Interest> {
    let in_pod =
        |key| Interest::pod().at(format!("/spec/*/*/{key}/*")).contains(WORDS.iter().copied());
    let anywhere = [
        Interest::object().at("/plugins").has_key(SECTIONS),
        Interest::object().at("/**").contains(WORDS.iter().copied()).outside_parts(),
        Interest::object().at(KOPS_ADDITIONS),
    ];
    let anywhere = anywhere.into_iter().flat_map(Interest::bare_or_embedded);
    anywhere.chain(["command", "args"].map(in_pod)).collect()
}

/// Tells the host that a file with a section for the CRI plugin is in use, and is not a fragment.
pub fn teach(knowledge: &Knowledge) {
    for name in [name_in("runtime", 2), name_in("runtime", 3), name_in("images", 3)] {
        let marks = [("/version".into(), None), (format!("/plugins/{name}"), None)];
        knowledge.add_installer_config(&marks);
    }
}

pub fn all<'a>(subject: &'a Subject) -> Vec<Config<'a>> {
    let identity = subject.identity();
    let is_object = subject.subject_kind() == SubjectKind::Object;
    if identity.kind.is_empty() && is_config_file(subject.root()) {
        let destination = destination(&[subject.pointer()]);
        return vec![Config {
            entries: parsed(subject.root()),
            destination,
            is_applied: is_object,
        }];
    }
    let is_applied = !subject.is_pod()
        && foghorn_installers::describes_cluster(&identity.api_version, &identity.kind);
    let mut configs = Vec::new();
    for node in texts(subject) {
        let beside = |key| node.parent().and_then(|parent| parent.text(key)).unwrap_or_default();
        for file in text::read(node).into_iter().filter(|file| !file.entries.is_empty()) {
            let key = node.key().unwrap_or_default();
            let names = [file.opening, key, beside("path"), beside("dest"), &identity.kind];
            let destination = destination(&names);
            // A here-document is not certainly applied, because the script may write it only under
            // some condition.
            let is_applied = is_applied && file.opening.is_empty();
            configs.push(Config { entries: file.entries, destination, is_applied });
        }
    }
    if let Some(additions) = subject.at(KOPS_ADDITIONS).filter(|_| !subject.is_pod()) {
        let entry = |node: Node<'a>| {
            let (path, value) = (split_key(node.key()?), node.scalar()?.into_owned());
            Some(Entry { path, value, node, written: Written::DottedKey })
        };
        let entries = additions.children().filter_map(entry).collect();
        configs.push(Config { entries, destination: destination(&[KOPS_ADDITIONS]), is_applied });
    }
    configs
}

fn destination(names: &[&str]) -> Option<Row> {
    DESTINATIONS.rows().find(|row| names.iter().any(|name| name.contains(row.get("mark"))))
}

fn is_config_file(root: Node) -> bool {
    let is_section = |key: &str| key.starts_with(SECTIONS[0]) || SECTIONS.contains(&key);
    let mut sections = root.get("plugins").into_iter().flat_map(Node::children);
    let mut required = root.items("/required_plugins").filter_map(Node::as_str);
    sections.any(|section| section.is_map() && section.key().is_some_and(is_section))
        || required.any(has_word)
}

fn has_word(text: &str) -> bool {
    WORDS.iter().any(|word| text.contains(word))
}

/// Returns the strings that may contain or write a config. In a pod, these are the containers'
/// commands and arguments.
fn texts<'a>(subject: &'a Subject) -> impl Iterator<Item = Node<'a>> {
    let containers = subject.containers().filter(|_| subject.is_pod());
    let commands = containers
        .flat_map(|container| container.items("/command").chain(container.items("/args")));
    commands.chain(scripts::settings(subject)).filter(|node| node.as_str().is_some_and(has_word))
}

fn parsed(root: Node<'_>) -> Vec<Entry<'_>> {
    let entry = |node| {
        let value = Node::scalar(node)?.into_owned();
        let mut path =
            Vec::from_iter(keyed_ancestors(node).filter_map(Node::key).map(String::from));
        path.reverse();
        Some(Entry { path, value, node, written: Written::Parsed })
    };
    root.descendants().filter_map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sorted() {
        PLUGINS.verify().unwrap();
        DESTINATIONS.verify().unwrap();
    }
}
