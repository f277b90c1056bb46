//! Finds the parts of each variable that an expression depends on, so that only those are copied.

use cel::common::ast::operators::{EQUALS, INDEX, NOT_EQUALS, OPT_INDEX, OPT_SELECT};
use foghorn_sdk::escape;
use serde::{Deserialize, Serialize};

use super::Variable;
use super::term::{Loop, Term};

/// A step that stands for every key or index.
pub const ANY: &str = "*";

/// A key that is unlikely to exist. Reading it keeps the parent value, but none of the parent's
/// content.
const NO_CONTENT: &str = "-";

/// A variable, and the steps to a part of it.
type Place = (Variable, Vec<String>);

/// Everything under each of these places is read.
#[derive(Default, Deserialize, Serialize)]
pub struct Reads(Vec<Place>);

/// The variables of the macros around a term, and the place that each stands for, if any.
type Scope<'t> = [(&'t str, Option<Place>)];

pub fn pointer(steps: &[String]) -> String {
    steps.iter().map(|step| format!("/{}", escape(step))).collect()
}

fn below(place: Option<Place>, step: &str) -> Option<Place> {
    let (variable, mut steps) = place?;
    steps.push(if step.is_empty() || step == "**" { ANY } else { step }.into());
    Some((variable, steps))
}

impl Reads {
    pub fn of(term: &Term) -> Self {
        let mut reads = Self::default();
        reads.read(term, &[]);
        reads
    }

    pub fn under(&self, variable: Variable) -> impl Iterator<Item = &[String]> {
        self.0.iter().filter(move |place| place.0 == variable).map(|place| &place.1[..])
    }

    fn add(&mut self, place: Option<Place>) {
        self.0.extend(place.filter(|place| !self.0.contains(place)));
    }

    /// Records a term whose whole value is used.
    fn read<'t>(&mut self, term: &'t Term, scope: &Scope<'t>) {
        let place = self.follow(term, scope);
        self.add(place);
    }

    /// If a term stands for a place in a variable, returns that place, and the caller records how
    /// much of it is used. For any other term, this records what the term reads.
    fn follow<'t>(&mut self, term: &'t Term, scope: &Scope<'t>) -> Option<Place> {
        let tested = match (term, term.as_application()) {
            (Term::Variable(variable), _) => return Some((*variable, Vec::new())),
            (Term::Local(name), _) => {
                return scope.iter().rfind(|(local, _)| local == name)?.1.clone();
            }
            (Term::Field(operand, key), _) => return below(self.follow(operand, scope), key),
            (_, Some((INDEX | OPT_INDEX | OPT_SELECT, [operand, index]))) => {
                self.read(index, scope);
                let key = if let Term::String(key) = index { key } else { ANY };
                return below(self.follow(operand, scope), key);
            }
            (_, Some(("orValue", [optional, default]))) => {
                self.read(default, scope);
                return self.follow(optional, scope);
            }
            (Term::Has(operand, key), _) => below(self.follow(operand, scope), key),
            (_, Some(("hasValue", [operand]) | (EQUALS | NOT_EQUALS, [operand, Term::Null]))) => {
                self.follow(operand, scope)
            }
            (Term::Loop(expansion), _) => self.follow_loop(expansion, scope),
            _ => {
                term.children().into_iter().for_each(|child| self.read(child, scope));
                None
            }
        };
        self.add(below(tested, NO_CONTENT));
        None
    }

    /// Records what a loop's body reads, and returns the place of its items.
    fn follow_loop<'t>(&mut self, expansion: &'t Loop, scope: &Scope<'t>) -> Option<Place> {
        let items = below(self.follow(&expansion.range, scope), ANY);
        self.read(&expansion.initial, scope);
        let mut inner = scope.to_vec();
        inner.push((&expansion.accumulator, None));
        self.read(&expansion.result, &inner);
        inner.push((&expansion.variable, None));
        inner.push((
            expansion.second_variable.as_ref().unwrap_or(&expansion.variable),
            items.clone(),
        ));
        self.read(&expansion.condition, &inner);
        self.read(&expansion.step, &inner);
        items
    }
}
