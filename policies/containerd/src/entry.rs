//! A single key and value of containerd's config, from a TOML file, a script or an installer's
//! field.

use foghorn_sdk::{Finding, Node, Report};

/// A key and its value. Each item of a list is an entry with the list's path.
pub struct Entry<'a> {
    /// The keys from the root of the config. An edit such as `sed` gives only the last key.
    pub path: Vec<String>,
    /// The value without quotes. It may be a credential, so it must never be shown.
    pub value: String,
    /// The node of the value itself, or of the string that contains it.
    pub node: Node<'a>,
    pub written: Written<'a>,
}

#[derive(Clone, Copy)]
pub enum Written<'a> {
    /// The entry is in TOML that the host has parsed.
    Parsed,
    /// The entry is a single key with dots, as in kOps's `configAdditions`.
    DottedKey,
    /// The entry is inside a string. `header` is the TOML table header above it, if there is any.
    Text { header: Option<&'a str> },
}

impl<'a> Entry<'a> {
    /// Whether the value is more than the empty default that `containerd config default` prints.
    pub fn is_set(&self) -> bool {
        !["", "false", "0"].contains(&&*self.value)
    }

    /// Whether the value is a placeholder that a template or a shell will fill in.
    pub fn is_unknown(&self) -> bool {
        self.value.contains(['$', '%', '{'])
    }

    /// Returns the name of the entry's plugin, and the entry's path inside that plugin's section.
    pub fn in_plugin(&self) -> Option<(&str, &[String])> {
        match &self.path[..] {
            [plugins, name, rest @ ..] if plugins == "plugins" => Some((name, rest)),
            _ => None,
        }
    }

    /// Reports the key or table that is named by the first `depth` keys of the entry's path.
    pub fn flag<'r>(
        &self,
        depth: usize,
        report: &'r mut Report,
        message: &str,
        remedy: &str,
    ) -> &'r mut Finding {
        let Written::Text { header } = self.written else {
            return report.flag(self.shown_node(depth), message, remedy);
        };
        // A registry's address in a header may have a password before an `@`.
        let names_it = |header: &&str| split_key(header).len() >= depth && !header.contains('@');
        let excerpt = match header.filter(names_it) {
            Some(header) => header,
            // Keys such as `runtime_type` occur many times in a config, so the value makes the more
            // useful excerpt.
            None if depth == self.path.len() && self.value.starts_with("io.containerd.") => {
                &self.value
            }
            None => &self.path[depth - 1],
        };
        report.flag(self.node, message, remedy).excerpt(excerpt)
    }

    /// Returns the nearest node that a report can safely show. A report quotes a scalar and prints
    /// its path. If either could contain a credential, this returns an enclosing table instead.
    fn shown_node(&self, depth: usize) -> Node<'a> {
        let mut shown = self.path.iter().take(depth).take_while(|key| !key.contains('@')).count();
        if shown == self.path.len() && self.value.contains("://") {
            shown -= 1;
        }
        let mut outwards = keyed_ancestors(self.node);
        match self.written {
            _ if shown == self.path.len() => Some(self.node),
            Written::DottedKey => self.node.parent(),
            _ => outwards.nth(self.path.len() - shown),
        }
        .unwrap_or(self.node)
    }
}

/// Returns a value and the tables around it, innermost first. List items and the root are skipped.
pub fn keyed_ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let outwards = std::iter::successors(Some(node), |node| node.parent());
    outwards.filter(|node| node.parent().is_some_and(Node::is_map))
}

/// Splits a key at each dot that is outside quotes and template tags. The result is never empty.
pub fn split_key(key: &str) -> Vec<String> {
    let (mut parts, mut part, mut closer) = (Vec::new(), String::new(), None);
    for c in key.chars().filter(|c| *c != '\\') {
        match (c, closer) {
            _ if Some(c) == closer => closer = None,
            ('"' | '\'', None) => closer = Some(c),
            ('{', None) => closer = Some('}'),
            ('.', None) => parts.push(std::mem::take(&mut part)),
            (' ', None) => {}
            _ => part.push(c),
        }
    }
    parts.push(part);
    // Rejoin a plugin's name. A shell removes unescaped quotes around it, so it was split at its
    // dots.
    if parts.len() >= 6 && parts[..3] == ["plugins", "io", "containerd"] {
        let version = parts.iter().position(|part| part == "v1").unwrap_or(4);
        let name = Vec::from_iter(parts.drain(1..(version + 2).min(parts.len()))).join(".");
        parts.insert(1, name);
    }
    parts
}
