//! Evaluates HCL expressions as far as their values can be worked out from literals.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::template::{Directive, Element};

use super::parse::parsing_cost;
use crate::budget::{Budget, Limit};
use crate::syntax::documents::parse_within;
use crate::syntax::error::TOO_DEEP;
use crate::syntax::span::Key;
use crate::syntax::tree::{Tree, leaf, list, mapping};
use crate::syntax::{self, Dialect, Json, MAX_DEPTH, Span, SyntaxError};

/// The placeholder for a value that only Terraform can compute.
pub const UNKNOWN: &str = "${...}";

/// The values of a module's `var.NAME` and `local.NAME`. The flag beside each value is true if the
/// value depends on an input variable, which a user could override.
#[derive(Debug, Default)]
pub struct Scope(pub(super) HashMap<String, (Json<'static>, bool)>);

/// The placeholder for a local folder whose path only Terragrunt can compute.
const LOCAL_FOLDER: &str = "./${...}";

/// A callback that takes a path relative to the module's folder and returns that file's text, or
/// `None` if the file may not be read.
pub type Open<'o> = &'o dyn Fn(&str) -> Option<String>;

pub struct Evaluator<'s> {
    scope: &'s Scope,
    /// Reads files for `file()` and `templatefile()`. If `None`, those calls evaluate to unknown.
    open: Option<Open<'s>>,
    budget: &'s Budget,
    /// The first limit that was exceeded, with the byte offset of the expression that exceeded it.
    exceeded_limit: Cell<Option<(usize, Limit)>>,
}

/// Returns whether this value, or any value nested in it, depends on an input variable.
pub fn has_variable(span: &Span) -> bool {
    span.is_variable || span.children.iter().any(has_variable)
}

fn is_known(value: &Json) -> bool {
    value.as_str() != Some(UNKNOWN)
}

/// Builds the tree for a computed value, recording whether the value depends on an input variable.
fn derived(value: Json<'static>, range: Option<Range<usize>>, is_variable: bool) -> Tree {
    let (value, span) = leaf(value, range);
    (value, Span { is_variable, ..span })
}

impl<'s> Evaluator<'s> {
    pub fn new(scope: &'s Scope, budget: &'s Budget) -> Self {
        Self { scope, open: None, budget, exceeded_limit: Cell::new(None) }
    }

    /// Lets `file()` and `templatefile()` read files through `open`.
    pub fn opening(self, open: Open<'s>) -> Self {
        Self { open: Some(open), ..self }
    }

    /// Returns an error if any value was left unknown because a limit was exceeded.
    pub fn finish(self) -> Result<(), SyntaxError> {
        self.exceeded_limit
            .get()
            .map_or(Ok(()), |(offset, limit)| Err(SyntaxError::past(offset, limit)))
    }

    /// Evaluates an expression. Parts that cannot be computed become [`UNKNOWN`].
    pub fn tree(&self, expression: &Expression) -> Tree {
        let range = expression.span();
        self.try_evaluate(expression, range.clone())
            .unwrap_or_else(|| leaf(UNKNOWN.to_owned().into(), range))
    }

    fn try_evaluate(&self, expression: &Expression, range: Option<Range<usize>>) -> Option<Tree> {
        let scalar = |value| Some(leaf(value, range.clone()));
        match expression {
            Expression::Null(_) => scalar(Json::Null),
            Expression::Bool(value) => scalar(Json::Bool(*value.value())),
            Expression::Number(number) => {
                scalar(Json::Number(number.value().to_string().parse().ok()?))
            }
            Expression::String(text) => scalar(text.value().clone().into()),
            Expression::Array(items) => {
                Some(list(items.iter().map(|item| self.tree(item)).collect()))
            }
            Expression::Object(fields) => {
                let entries = fields.iter().filter_map(|(key, value)| {
                    let name = match key {
                        ObjectKey::Ident(name) => name.as_str().to_owned(),
                        ObjectKey::Expression(name) => self.tree(name).0.scalar()?.into(),
                    };
                    Some((Key { name, range: key.span()? }, self.tree(value.expr())))
                });
                let ((value, span), range) = (mapping(entries.collect()), range?);
                Some((value, Span { start: range.start, end: range.end, ..span }))
            }
            Expression::StringTemplate(parts) => Some(self.text(parts.iter(), range)),
            Expression::HeredocTemplate(heredoc) => Some(self.text(heredoc.template.iter(), range)),
            Expression::Parenthesis(inner) => Some(self.tree(inner.inner())),
            Expression::Conditional(choice) => {
                let (condition, condition_span) = self.tree(&choice.cond_expr);
                let Json::Bool(condition) = condition else { return None };
                let (value, span) =
                    self.tree(if condition { &choice.true_expr } else { &choice.false_expr });
                Some((
                    value,
                    Span { is_variable: span.is_variable || condition_span.is_variable, ..span },
                ))
            }
            Expression::Traversal(path) => self.reference(path, range),
            Expression::Variable(name) => {
                let (value, is_variable) = self.scope.0.get(name.as_str())?;
                self.pay_for_copy(value, &range)?;
                Some(derived(value.clone(), range, *is_variable))
            }
            Expression::FuncCall(call) => self.call(call, range),
            _ => None,
        }
    }

    fn text<'e>(
        &self,
        parts: impl Iterator<Item = &'e Element>,
        range: Option<Range<usize>>,
    ) -> Tree {
        let (mut text, mut is_variable) = (String::new(), false);
        for part in parts {
            let (value, span) = match part {
                Element::Literal(literal) => leaf(literal.value().clone().into(), None),
                Element::Interpolation(inner) => self.tree(&inner.expr),
                // An `%{ if }` or `%{ for }` body may appear any number of times. Include it once,
                // and mark the result as depending on a variable.
                Element::Directive(directive) => {
                    let body = match &**directive {
                        Directive::If(block) => &block.if_expr.template,
                        Directive::For(block) => &block.for_expr.template,
                    };
                    derived(self.text(body.iter(), None).0, None, true)
                }
            };
            text += &value.scalar().unwrap_or(UNKNOWN.into());
            is_variable |= span.is_variable;
        }
        derived(text.into(), range, is_variable)
    }

    /// Converts the result of a budget charge to an `Option`. The first exceeded limit is saved,
    /// with the position of its expression, for `finish` to report.
    fn check_limit<T>(&self, outcome: Result<T, Limit>, range: &Option<Range<usize>>) -> Option<T> {
        let offset = range.as_ref().map_or(0, |range| range.start);
        let exceeded_limit = outcome.as_ref().err().map(|limit| (offset, *limit));
        self.exceeded_limit.set(self.exceeded_limit.get().or(exceeded_limit));
        outcome.ok()
    }

    /// Charges the budget for copying a value, as when a reference is expanded, and checks the
    /// value's nesting depth.
    fn pay_for_copy(&self, value: &Json, range: &Option<Range<usize>>) -> Option<()> {
        let depth = self.check_limit(value.pay_for_copy(self.budget), range)?;
        self.check_limit(if depth > MAX_DEPTH { Err(TOO_DEEP) } else { Ok(()) }, range)
    }

    /// Evaluates a reference to `var.NAME`, `local.NAME` or a template file's variable, including
    /// any keys and indexes that follow the name.
    fn reference(&self, path: &Traversal, range: Option<Range<usize>>) -> Option<Tree> {
        let mut steps = path.operators.iter().map(|operator| match operator.value() {
            TraversalOperator::GetAttr(name) => Some(name.as_str().to_owned()),
            TraversalOperator::LegacyIndex(index) => Some(index.value().to_string()),
            TraversalOperator::Index(index) => self.tree(index).0.scalar().map(Into::into),
            _ => None,
        });
        let root = path.expr.as_variable()?.as_str();
        let name = match self.scope.0.contains_key(root) {
            true => root.to_owned(),
            false => format!("{root}.{}", steps.next()??),
        };
        if self.open.is_some() && matches!(&*name, "path.module" | "path.root" | "path.cwd") {
            return Some(leaf(".".to_owned().into(), range));
        }
        let (whole, is_variable) = self.scope.0.get(&name)?;
        let mut value = whole;
        for step in steps {
            self.check_limit(self.budget.spend_bytes(value.fields().len()), &range)?;
            let mut at = String::new();
            syntax::pointer::push(&mut at, &step?);
            value = Some(value.at(&at)).filter(|inner| !inner.is_null())?;
        }
        self.pay_for_copy(value, &range)?;
        Some(derived(value.clone(), range, *is_variable))
    }

    /// Renders the template of a `templatefile()` call. Returns `None` if the template uses
    /// anything other than plain `${...}` interpolations with known values.
    fn render_template(&self, template: &str, variables: &Json<'static>) -> Option<String> {
        if ["%{", "${~", "~}"].iter().any(|mark| template.contains(mark)) {
            return None;
        }
        self.check_limit(self.budget.spend_values(parsing_cost(template)), &None)?;
        let template = hcl_edit::parser::parse_template(template).ok()?;
        let names = variables.fields().iter();
        let scope =
            Scope(names.map(|(name, value)| (name.to_string(), (value.clone(), false))).collect());
        let evaluator = Evaluator::new(&scope, self.budget);
        let (text, _) = evaluator.text(template.iter(), None);
        text.as_str().filter(|text| !text.contains(UNKNOWN)).map(Into::into)
    }

    fn call(&self, call: &FuncCall, range: Option<Range<usize>>) -> Option<Tree> {
        let mut arguments = call.args.iter().map(|argument| self.tree(argument));
        match call.name.name.as_str() {
            // These functions are treated as returning their first argument unchanged. That
            // includes the base64 functions, because encoding would hide the content from the
            // rules.
            "tostring" | "tolist" | "toset" | "tomap" | "chomp" | "trimspace" | "sensitive"
            | "nonsensitive" | "compact" | "base64encode" | "base64gzip" => arguments.next(),
            "try" | "coalesce" => {
                let (earlier, (value, span)) = arguments
                    .enumerate()
                    .find(|(_, (value, _))| is_known(value) && !value.is_null())?;
                Some((value, Span { is_variable: span.is_variable || earlier > 0, ..span }))
            }
            "jsonencode" | "yamlencode" => {
                let (value, span) = arguments.next().filter(|(value, _)| is_known(value))?;
                self.pay_for_copy(&value, &range)?;
                let text = serde_json::to_string(&value).ok()?;
                self.check_limit(self.budget.spend_bytes(text.len()), &range)?;
                Some(derived(text.into(), range, has_variable(&span)))
            }
            "jsondecode" | "yamldecode" => {
                let (text, span) = arguments.next().filter(|(value, _)| is_known(value))?;
                let documents = parse_within(text.as_str()?, Dialect::Kubectl, self.budget);
                let limit = documents.as_ref().err().and_then(SyntaxError::limit);
                self.check_limit(limit.map_or(Ok(()), Err), &range)?;
                let value = documents.ok()?.pop()?;
                Some(derived(value.into_owned(), range, span.is_variable))
            }
            "merge" => {
                let entries: Vec<_> = arguments.flat_map(entries_of).collect();
                self.check_limit(self.budget.spend_values(2 * entries.len()), &range)?;
                Some(mapping(entries))
            }
            "concat" => {
                let items = arguments.flat_map(|(value, span)| {
                    let Json::List(items) = value else { return Vec::new() };
                    let spans =
                        span.children.iter().cloned().chain(std::iter::repeat(part_of(&span)));
                    items.into_iter().zip(spans).collect()
                });
                let items: Vec<_> = items.collect();
                self.check_limit(self.budget.spend_values(2 * items.len()), &range)?;
                Some(list(items))
            }
            name @ ("file" | "templatefile") => {
                let (open, (path, _)) = (self.open?, arguments.next()?);
                let mut text = open(path.as_str()?)?;
                self.check_limit(self.budget.spend_bytes(text.len()), &range)?;
                if name == "templatefile" {
                    text = self.render_template(&text, &arguments.next()?.0)?;
                }
                Some(leaf(text.into(), range))
            }
            "get_repo_root"
            | "get_path_to_repo_root"
            | "get_terragrunt_dir"
            | "get_parent_terragrunt_dir"
            | "get_original_terragrunt_dir"
            | "path_relative_from_include"
            | "find_in_parent_folders" => Some(leaf(LOCAL_FOLDER.to_owned().into(), range)),
            "dirname" | "abspath" => {
                arguments.next().filter(|(path, _)| path.as_str() == Some(LOCAL_FOLDER))
            }
            "join" => {
                let ((separator, _), (items, span)) = (arguments.next()?, arguments.next()?);
                let words: Option<Vec<_>> = items.items().iter().map(Json::scalar).collect();
                let (words, separator) =
                    (words.filter(|words| !words.is_empty())?, separator.as_str()?);
                let length = words.iter().map(|word| word.len() + separator.len()).sum();
                self.check_limit(self.budget.spend_bytes(length), &range)?;
                let text = words.join(separator);
                Some(derived(text.into(), range, has_variable(&span)))
            }
            _ => None,
        }
    }
}

/// Splits a mapping into its entries. An entry that is written out in the source keeps its span,
/// and any other entry gets the span of the whole mapping.
fn entries_of((value, mut span): Tree) -> Vec<(Key, Tree)> {
    let Json::Map(fields) = value else { return Vec::new() };
    let named = |child: Span| Some((child.key.as_ref()?.name.clone(), child));
    let mut children: HashMap<_, _> = span.children.drain(..).filter_map(named).collect();
    let entries = fields.into_iter().map(|(name, value)| {
        let child = children.remove(&*name).unwrap_or_else(|| part_of(&span));
        let range = child.key.as_ref().map_or(child.start..child.end, |key| key.range.clone());
        (Key { name: name.into(), range }, (value, child))
    });
    entries.collect()
}

/// Returns the span for an element of a value that came from a reference. The element is not
/// written here, so its span covers the whole reference.
fn part_of(whole: &Span) -> Span {
    derived(Json::Null, Some(whole.start..whole.end), whole.is_variable).1
}
