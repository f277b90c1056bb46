//! The one interface to every reader.

use std::sync::Arc;

use super::{Dialect, Json, Span, SyntaxError, hcl, parameters, script, template, toml};

/// A document, and where everything in it is.
pub type Tree = (Json<'static>, Span);

#[derive(Clone, Debug)]
pub enum Format {
    /// YAML or JSON, as kubectl reads them.
    Yaml,
    /// The literal parts of a template of YAML, with this branch of each `if` taken.
    Template(usize),
    Toml,
    /// Terraform's language, with the values that its module's names have. A block is a document.
    Hcl(Arc<hcl::Scope>),
    /// A shell script, a systemd unit or a file of variables, as `{"script": TEXT}`.
    Script,
    /// What the `--set` options in a script come to.
    Parameters,
}

impl Format {
    /// The documents in a text, empty ones included.
    pub fn read<'t>(&self, text: &'t str) -> Result<Vec<Json<'t>>, SyntaxError> {
        match self {
            Self::Yaml => super::parse(text, Dialect::Kubectl),
            _ => Ok(self.trees(text)?.into_iter().map(|(json, _)| json).collect()),
        }
    }

    /// Where everything is in each of those documents. Worked out only once a finding needs it.
    pub fn spans(&self, text: &str) -> Vec<Span> {
        match self {
            Self::Yaml => super::spans(text, Dialect::Kubectl),
            _ => self.trees(text).unwrap_or_default().into_iter().map(|(_, span)| span).collect(),
        }
    }

    fn trees(&self, text: &str) -> Result<Vec<Tree>, SyntaxError> {
        match self {
            Self::Yaml => super::yaml::parse(text, Dialect::Kubectl, super::Keep::Both),
            Self::Template(branch) => template::read(text, *branch),
            Self::Toml => Ok(vec![toml::read(text)?]),
            Self::Hcl(scope) => hcl::read(text, scope),
            Self::Script => Ok(vec![script::read(text)]),
            Self::Parameters => Ok(vec![parameters::read(text)]),
        }
    }
}

/// A mapping of these entries, each with its key and the bytes of that. It lies where they do.
pub(super) fn mapping(entries: Vec<(super::span::Key, Tree)>) -> Tree {
    let start = entries.first().map_or(0, |(key, _)| key.range.start);
    let mut span = Span { start, end: start, style: super::Style::BlockMap, ..Span::default() };
    let mut fields = Vec::new();
    for (key, (value, child)) in entries {
        fields.push((key.name.clone().into(), value));
        span.end = span.end.max(child.end);
        span.children.push(Span { key: Some(key), ..child });
    }
    (Json::map(fields), span)
}

/// A list of these items. It lies where they do.
pub(super) fn list(items: Vec<Tree>) -> Tree {
    let (values, children): (Vec<_>, Vec<Span>) = items.into_iter().unzip();
    let start = children.first().map_or(0, |first| first.start);
    let end = children.last().map_or(start, |last| last.end.max(start));
    let style = super::Style::BlockList;
    (Json::List(values), Span { start, end, style, children, ..Span::default() })
}

/// A value that is worked out from these bytes, and need not be spelt in them.
pub(super) fn leaf(value: Json<'static>, range: Option<std::ops::Range<usize>>) -> Tree {
    let std::ops::Range { start, end } = range.unwrap_or_default();
    (value, Span { start, end, style: super::Style::Computed, ..Span::default() })
}
