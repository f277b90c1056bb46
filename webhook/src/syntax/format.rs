//! A common interface to the parsers of all supported formats.

use std::sync::Arc;

use super::tree::Tree;
use super::yaml::{self, Keep};
use super::{Dialect, Json, Span, SyntaxError, documents, hcl, parameters, script, template, toml};
use crate::budget::Budget;

#[derive(Clone, Debug)]
pub enum Format {
    /// YAML or JSON, as kubectl reads them.
    Yaml,
    /// The literal parts of a YAML template. The number selects which branch of each `if` to read,
    /// counting from 0.
    Template(usize),
    Toml,
    /// Terraform's language (HCL), with the values of the module's variables and locals. Each
    /// top-level block becomes one document.
    Hcl(Arc<hcl::Scope>),
    /// A shell script, a systemd unit or an environment file. The whole text becomes the document
    /// `{"script": TEXT}`.
    Script,
    /// The tree of Helm values that a script's `--set` options produce.
    Parameters,
}

impl Format {
    /// Parses a text into its documents, including empty documents.
    pub fn read<'t>(&self, text: &'t str, budget: &Budget) -> Result<Vec<Json<'t>>, SyntaxError> {
        match self {
            Self::Yaml => documents::parse_within(text, Dialect::Kubectl, budget),
            _ => {
                Ok(self.trees(text, Keep::Values, budget)?.into_iter().map(|tree| tree.0).collect())
            }
        }
    }

    /// Returns the byte positions of the values in each document that [`Self::read`] returns.
    ///
    /// This parses the text again with a fresh budget. That is safe because the first parse already
    /// showed that the text fits in a budget.
    pub fn spans(&self, text: &str) -> Vec<Span> {
        if matches!(self, Self::Yaml) {
            return documents::spans(text, Dialect::Kubectl);
        }
        let trees = self.trees(text, Keep::Spans, &Budget::for_size(text.len()));
        trees.unwrap_or_default().into_iter().map(|(_, span)| span).collect()
    }

    /// For a template, returns the text that is actually parsed, in which actions such as
    /// `{{ .x }}` are masked. Returns `None` for other formats.
    pub fn literal_text(&self, text: &str) -> Option<String> {
        let Self::Template(branch) = self else { return None };
        Some(template::literal_text(text, *branch))
    }

    fn trees(&self, text: &str, keep: Keep, budget: &Budget) -> Result<Vec<Tree>, SyntaxError> {
        match self {
            Self::Yaml => yaml::parse(text, Dialect::Kubectl, keep, budget),
            Self::Template(branch) => template::read(text, *branch, keep, budget),
            Self::Toml => Ok(vec![toml::read(text, budget)?]),
            Self::Hcl(scope) => hcl::read(text, scope, budget),
            Self::Script => Ok(vec![script::read(text, budget)?]),
            Self::Parameters => Ok(vec![parameters::read(text, budget)?]),
        }
    }
}
