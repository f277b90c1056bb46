//! The syntax tree of a checked expression. Unlike the `cel` crate's tree, it can be serialized.

use cel::common::ast::operators;
use serde::{Deserialize, Serialize};

use super::Variable;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub enum Term {
    Null,
    Bool(bool),
    Int(i64),
    UInt(u64),
    Double(f64),
    String(String),
    Bytes(Vec<u8>),
    /// The name of a type, as in `type(x) == string`.
    Type(String),
    Variable(Variable),
    /// A variable that a macro such as `exists` binds.
    Local(String),
    Field(Box<Term>, String),
    /// `has(operand.field)`.
    Has(Box<Term>, String),
    /// The name is one of [`operators`].
    Operator(String, Vec<Term>),
    Call(Call),
    /// Each item, and whether it is optional, as in `[?item]`.
    List(Vec<(Term, bool)>),
    /// Each key and value, and whether the entry is optional.
    Map(Vec<(Term, Term, bool)>),
    Loop(Box<Loop>),
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Call {
    pub name: String,
    /// Whether the first argument stands before the name, as in `text.size()`.
    pub is_method: bool,
    /// One bit for each of the `cel` crate's libraries that has such a function.
    pub libraries: u8,
    pub arguments: Vec<Term>,
}

/// The expansion of a macro such as `exists` or `map`, which CEL calls a comprehension.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Loop {
    pub range: Term,
    pub variable: String,
    /// If set, this is bound to each value, and `variable` to its key or index.
    pub second_variable: Option<String>,
    pub accumulator: String,
    pub initial: Term,
    pub condition: Term,
    pub step: Term,
    pub result: Term,
}

impl Term {
    pub fn children(&self) -> Vec<&Term> {
        match self {
            Self::Field(operand, _) | Self::Has(operand, _) => vec![operand],
            Self::Operator(_, arguments) | Self::Call(Call { arguments, .. }) => {
                arguments.iter().collect()
            }
            Self::List(items) => items.iter().map(|(item, _)| item).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value, _)| [key, value]).collect(),
            Self::Loop(expansion) => {
                vec![
                    &expansion.range,
                    &expansion.initial,
                    &expansion.condition,
                    &expansion.step,
                    &expansion.result,
                ]
            }
            _ => Vec::new(),
        }
    }

    /// Whether this term or any inside it passes a test.
    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Whether it is a literal that holds no other term.
    pub fn is_scalar(&self) -> bool {
        use Term::{Bool, Bytes, Double, Int, Null, String, UInt};
        matches!(self, Null | Bool(_) | Int(_) | UInt(_) | Double(_) | String(_) | Bytes(_))
    }

    /// Returns whether the term is a chain of fields with an optional access, such as
    /// `object.?spec.x`.
    pub fn is_optional(&self) -> bool {
        match self {
            Self::Field(operand, _) => operand.is_optional(),
            Self::Operator(name, _) => {
                name == operators::OPT_SELECT || name == operators::OPT_INDEX
            }
            _ => false,
        }
    }

    /// The operator and its operands, or the function and its arguments.
    pub fn as_application(&self) -> Option<(&str, &[Term])> {
        match self {
            Self::Operator(name, arguments) | Self::Call(Call { name, arguments, .. }) => {
                Some((name, arguments))
            }
            _ => None,
        }
    }

    /// The operands of a chain of `&&`, or else the term itself.
    pub fn conjuncts(&self) -> Vec<&Term> {
        match self.as_application() {
            Some((operators::LOGICAL_AND, operands)) => {
                operands.iter().flat_map(Self::conjuncts).collect()
            }
            _ => vec![self],
        }
    }
}
