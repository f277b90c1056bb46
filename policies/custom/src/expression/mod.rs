//! A rule's `where`: an expression in CEL, the Common Expression Language. `docs/cel.md` is its manual.
//!
//! The `cel` crate parses and interprets it. Each review runs in a new instance, so an expression is
//! parsed and checked once at load and stored as a [`Term`], and a call sets up only the functions
//! that it uses.

mod compile;
mod cost;
mod failure;
mod library;
mod narrow;
mod reads;
mod run;
mod term;
#[cfg(test)]
mod tests;
mod variables;

use foghorn_sdk::{Interest, Node, Subject};
use serde::{Deserialize, Serialize};

pub use failure::Failure;
use reads::Reads;
use run::Program;
use term::Term;
use variables::Bindings;
pub use variables::{NAMESPACES, Variable};

/// An expression that has been checked and is ready to run.
#[derive(Deserialize, Serialize)]
pub struct Expression {
    term: Term,
    reads: Reads,
}

/// An expression with the variables of one subject. All the subject's items share its cost limit.
pub struct Evaluation<'e> {
    expression: &'e Expression,
    program: Program,
    bindings: Bindings<'e>,
}

impl Expression {
    /// Parses and checks an expression that may use these variables.
    pub fn compile(source: &str, variables: &[Variable]) -> Result<Self, String> {
        let term = compile::compile(source, variables)?;
        Ok(Self { reads: Reads::of(&term), term })
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.reads.under(variable).next().is_some()
    }

    /// JSON pointers to the parts of a variable that the result depends on.
    pub fn pointers(&self, variable: Variable) -> impl Iterator<Item = String> {
        self.reads.under(variable).map(reads::pointer)
    }

    /// Narrows a rule's filter (interest), so that it skips only subjects for which the expression
    /// is false. Returns `None` if any subject may match. `each` is the path of the variable
    /// `item`.
    pub fn narrow(&self, interest: &Interest, each: Option<&str>) -> Option<Vec<Interest>> {
        narrow::interests(&self.term, interest, each)
    }

    /// Whether two of its `&&` operands demand different values of the same field.
    pub fn is_contradictory(&self) -> bool {
        narrow::is_contradictory(&self.term)
    }

    pub fn start<'e>(&'e self, subject: &'e Subject) -> Evaluation<'e> {
        cost::reset();
        let bindings = Bindings::new(subject, &self.reads);
        Evaluation { expression: self, program: Program::new(&self.term), bindings }
    }
}

impl Evaluation<'_> {
    /// Whether the expression is true, for this item of `each` if the rule has any.
    pub fn holds(&self, item: Node<'_>) -> Result<bool, Failure> {
        let Expression { term, reads } = self.expression;
        let item = self
            .expression
            .uses(Variable::Item)
            .then(|| (Variable::Item, variables::convert(item, reads, Variable::Item)));
        let values = self.bindings.values.iter().chain(&item);
        let values = Vec::from_iter(values.map(|(variable, value)| (variable.name(), &**value)));
        self.program.test(&values).map_err(|error| Failure::new(&error, term))
    }
}
