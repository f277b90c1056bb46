//! Evaluates a Terraform module's `variable` defaults and `locals`.

use std::collections::{BTreeMap, HashSet};

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Structure;

use super::evaluate::{Evaluator, Scope, UNKNOWN, has_variable};
use super::parse::{in_pieces, parse, parsing_cost};
use crate::budget::Budget;
use crate::syntax::documents::parse_within;
use crate::syntax::{Dialect, Json};

/// The maximum number of passes over the locals. Each pass resolves one more step in a chain of
/// locals that refer to each other.
const PASSES: usize = 8;

/// The expression of each `var.NAME` and `local.NAME`.
type Definitions = BTreeMap<String, Expression>;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// `variable` and `locals` blocks.
    Code,
    /// The values of variables, as in `terraform.tfvars`.
    Values,
}

impl Scope {
    /// Builds the scope from the texts of a module's files, and of the variable files that
    /// Terraform loads automatically, such as `terraform.tfvars`. A later definition replaces an
    /// earlier definition. Names that do not fit in the module's budget stay unknown.
    pub fn of(files: &[&str], variable_files: &[&str]) -> Self {
        let size = files.iter().chain(variable_files).map(|text| text.len()).sum();
        let (budget, mut definitions) = (Budget::for_size(size), Definitions::new());
        for (texts, content) in [(files, Content::Code), (variable_files, Content::Values)] {
            for text in texts {
                match text.trim_start().starts_with('{') {
                    true => add_json(text, content, &budget, &mut definitions),
                    false => add_native(text, content, &budget, &mut definitions),
                }
            }
        }
        let (variables, locals): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|(name, _)| name.starts_with("var."));
        let mut scope = Self::default();
        for (name, expression) in variables {
            let (value, _) = Evaluator::new(&Self::default(), &budget).tree(&expression);
            scope.0.insert(name, (value, true));
        }
        for _ in 0..PASSES {
            let evaluator = Evaluator::new(&scope, &budget);
            let values = locals.iter().map(|(name, expression)| {
                let (value, span) = evaluator.tree(expression);
                (name.clone(), (value, has_variable(&span)))
            });
            let changed: Vec<_> =
                values.filter(|(name, new)| scope.0.get(name) != Some(new)).collect();
            if changed.is_empty() || evaluator.finish().is_err() {
                break;
            }
            scope.0.extend(changed);
        }
        scope
    }

    /// Removes everything from the scope except the locals with the given names.
    pub fn with_only_locals(mut self, names: &HashSet<&str>) -> Self {
        self.0.retain(|name, _| {
            name.strip_prefix("local.").is_some_and(|local| names.contains(local))
        });
        self
    }
}

/// Adds the definitions from a file in native HCL syntax, stopping if the budget runs out.
fn add_native(text: &str, content: Content, budget: &Budget, definitions: &mut Definitions) {
    let _ = in_pieces(text, |range| {
        let piece = &text[range];
        for structure in parse(piece, &Budget::for_size(piece.len()))? {
            let defined = defined_by(&structure, content);
            if !defined.is_empty() {
                let written = structure.span().and_then(|range| piece.get(range));
                budget.spend_values(parsing_cost(written.unwrap_or(piece)))?;
                definitions.extend(defined.into_iter().map(|(name, value)| (name, value.clone())));
            }
        }
        Ok(())
    });
}

fn defined_by(structure: &Structure, content: Content) -> Vec<(String, &Expression)> {
    match (structure, content) {
        (Structure::Attribute(given), Content::Values) => {
            vec![(format!("var.{}", given.key.as_str()), &given.value)]
        }
        (Structure::Block(block), Content::Code) if block.has_ident("variable") => {
            let default = block.labels.first().zip(block.body.get_attribute("default"));
            let named = default
                .map(|(name, attribute)| (format!("var.{}", name.as_str()), &attribute.value));
            Vec::from_iter(named)
        }
        (Structure::Block(block), Content::Code) if block.has_ident("locals") => {
            let locals = block.body.attributes();
            locals.map(|local| (format!("local.{}", local.key.as_str()), &local.value)).collect()
        }
        _ => Vec::new(),
    }
}

/// Adds the definitions in a file in Terraform's JSON syntax.
fn add_json(text: &str, content: Content, budget: &Budget, definitions: &mut Definitions) {
    let documents = parse_within(text, Dialect::Kubectl, &Budget::for_size(text.len()));
    let json = documents.unwrap_or_default().pop().unwrap_or_default();
    // A JSON value is also an expression in the native syntax, with the same `${...}` templates.
    let mut define = |name: String, value: &Json| {
        let file = parse(&format!("value = {}\n", value.to_value()), budget).ok();
        let expression = file.and_then(|file| Some(file.get_attribute("value")?.value.clone()));
        definitions.insert(name, expression.unwrap_or_else(|| UNKNOWN.into()));
    };
    if content == Content::Values {
        return json.fields().iter().for_each(|(name, value)| define(format!("var.{name}"), value));
    }
    for (name, variable) in blocks(json.get("variable")).flat_map(Json::fields) {
        let fields = blocks(variable).flat_map(Json::fields);
        for (_, default) in fields.filter(|(key, _)| key == "default") {
            define(format!("var.{name}"), default);
        }
    }
    for (name, value) in blocks(json.get("locals")).flat_map(Json::fields) {
        define(format!("local.{name}"), value);
    }
}

/// Iterates over the blocks in a value. In Terraform's JSON syntax, blocks are written either as
/// one object or as an array of objects.
fn blocks<'j>(json: &'j Json<'j>) -> impl Iterator<Item = &'j Json<'j>> {
    std::iter::once(json).chain(json.items())
}
