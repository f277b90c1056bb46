//! Derives a rule's filters (interests) from its expression, so that the host skips the objects for
//! which the expression is false.
//!
//! A subject for which the expression fails must still reach the rule, to be listed as not judged. So
//! `object.spec.type == 'NodePort'` gives three interests: that value, no `type`, and no `spec`. An
//! interest cannot ask for a value of the wrong type, so it looks only inside fields whose type is
//! well known.

use cel::common::ast::operators::{
    EQUALS, IN, INDEX, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, OPT_INDEX, OPT_SELECT,
};
use foghorn_sdk::{Interest, Test, escape};

use super::Variable;
use super::term::{Loop, Term};
use crate::field_test::MAX_STEPS;
use crate::field_types;

/// With more interests than this, matching them would cost as much as running the rule.
const MAX_INTERESTS: usize = 16;

/// The field that a part of the expression refers to, such as `object.spec.type`.
#[derive(Clone, Default)]
struct Place {
    /// The JSON pointer of the variable from which `steps` starts.
    start: String,
    /// Each key, and whether it may be missing without an error.
    steps: Vec<(String, bool)>,
}

/// Pairs of a pointer and a test. A term is certainly false unless at least one of these tests
/// passes.
type Demands = Vec<(String, Test)>;

#[derive(Clone, Default)]
struct Scope<'t> {
    /// The path of the variable `item`.
    each: Option<&'t str>,
    /// The variable of the innermost `exists`, and the path of its items.
    local: Option<(&'t str, String)>,
    /// Fields without which an enclosing `&&` is false.
    required: Vec<String>,
}

pub fn interests(term: &Term, interest: &Interest, each: Option<&str>) -> Option<Vec<Interest>> {
    let mut interests = Vec::new();
    for (path, test) in (Scope { each, ..Scope::default() }).demands(term)? {
        // An expression sees a pod's `metadata` even if the pod has none, so a filter that required
        // the key would skip pods that match.
        let is_implied = path == "/metadata" && test == Test::Present;
        if is_implied || path.matches('/').count() > MAX_STEPS {
            return None;
        }
        let narrowed = Interest { path, test, ..interest.clone() };
        if !interests.contains(&narrowed) {
            interests.push(narrowed);
        }
    }
    (interests.len() <= MAX_INTERESTS).then_some(interests)
}

pub fn is_contradictory(term: &Term) -> bool {
    let conjuncts = term.conjuncts();
    let equalities = conjuncts.iter().filter_map(|conjunct| match conjunct.as_application()? {
        (EQUALS, [field, literal @ (Term::String(_) | Term::Bool(_) | Term::Int(_))]) => {
            Some((field, literal))
        }
        _ => None,
    });
    let is_negated = |conjunct: &&Term| matches!(conjunct.as_application(), Some((LOGICAL_NOT, [operand])) if conjuncts.contains(&operand));
    let equalities = Vec::from_iter(equalities);
    conjuncts.iter().any(is_negated)
        || equalities.iter().any(|a| equalities.iter().any(|b| a.0 == b.0 && a.1 != b.1))
}

impl Place {
    fn pointer(&self) -> String {
        self.steps.iter().fold(self.start.clone(), |path, (key, _)| path + "/" + &escape(key))
    }

    /// After the first optional access, such as `.?spec`, every later key of the chain may be
    /// missing.
    fn then(mut self, key: &str, is_optional: bool) -> Option<Self> {
        let is_optional = is_optional || self.steps.last().is_some_and(|step| step.1);
        self.steps.push((key.into(), is_optional));
        (!matches!(key, "" | "*" | "**")).then_some(self)
    }
}

fn literal_text(term: &Term) -> Option<String> {
    match term {
        Term::String(text) => Some(text.clone()),
        Term::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

impl<'t> Scope<'t> {
    fn place(&self, term: &Term) -> Option<Place> {
        let start = |path: &str| Some(Place { start: path.into(), steps: Vec::new() });
        match (term, term.as_application()) {
            (Term::Variable(Variable::Object), _) => start(""),
            (Term::Variable(Variable::Item), _) => start(self.each?),
            (Term::Local(name), _) => {
                start(&self.local.as_ref().filter(|(local, _)| local == name)?.1)
            }
            (Term::Field(operand, key), _) => self.place(operand)?.then(key, false),
            (_, Some((name @ (INDEX | OPT_INDEX | OPT_SELECT), [operand, Term::String(key)]))) => {
                self.place(operand)?.then(key, name != INDEX)
            }
            _ => None,
        }
    }

    /// Returns the field whose value a term evaluates to. If the field may be missing, the term
    /// must end with an `orValue` whose default is harmless, meaning that the default makes the
    /// caller's test false.
    fn value(&self, term: &Term, is_harmless: impl Fn(&Term) -> bool) -> Option<Place> {
        let (field, has_default) = match term.as_application() {
            Some(("orValue", [optional, default])) if is_harmless(default) => (optional, true),
            _ => (term, false),
        };
        self.place(field)
            .filter(|place| place.steps.last().is_some_and(|step| step.1) == has_default)
    }

    fn collection(&self, term: &Term) -> Option<Place> {
        self.value(term, |default| {
            matches!(default, Term::List(_) | Term::Map(_)) && default.children().is_empty()
        })
    }

    /// Returns the field whose presence a term tests, as in `has(object.spec.type)`.
    fn tested(&self, term: &Term) -> Option<Place> {
        match (term, term.as_application()) {
            (Term::Has(operand, key), _) => self.place(operand)?.then(key, true),
            (_, Some(("hasValue", [optional]))) => {
                self.place(optional).filter(|place| place.steps.last().is_some_and(|step| step.1))
            }
            (_, Some((IN, [Term::String(key), map]))) => self
                .collection(map)
                .filter(|map| field_types::is_mapping(&map.pointer()))?
                .then(key, true),
            _ => None,
        }
    }

    fn demands(&self, term: &'t Term) -> Option<Demands> {
        if let Some(place) = self.tested(term) {
            return Some(self.reach(&place, |path| vec![(path, Test::Present)]));
        }
        if let Term::Loop(expansion) = term {
            return self.exists(expansion);
        }
        match term.as_application()? {
            (LOGICAL_AND, _) => self.all_of(&term.conjuncts()),
            (LOGICAL_OR, [left, right]) => {
                Some([self.demands(left)?, self.demands(right)?].concat())
            }
            (EQUALS, [field, literal]) | (EQUALS, [literal, field]) if literal.is_scalar() => {
                self.one_of(field, vec![literal_text(literal)?])
            }
            ("orValue", [_, Term::Bool(false)]) => {
                let place = self.value(term, |_| true)?;
                Some(self.reach(&place, |path| vec![(path, Test::Present)]))
            }
            (IN, [field, list @ Term::List(_)]) => self.one_of(
                field,
                list.children().into_iter().map(literal_text).collect::<Option<_>>()?,
            ),
            ("startsWith" | "endsWith" | "contains", [field, Term::String(word)]) => {
                let place =
                    self.value(field, |default| literal_text(default).as_deref() == Some(""))?;
                let test = Test::Contains(vec![word.clone()]);
                (!word.is_empty() && field_types::is_string(&place.pointer()))
                    .then(|| self.reach(&place, |path| vec![(path, test)]))
            }
            _ => None,
        }
    }

    fn one_of(&self, field: &Term, values: Vec<String>) -> Option<Demands> {
        let place = self.value(field, |default| {
            literal_text(default).is_some_and(|text| !values.contains(&text))
        })?;
        (!values.is_empty()).then(|| self.reach(&place, |path| vec![(path, Test::OneOf(values))]))
    }

    /// Returns the demands of `a && b`. In CEL that is false if either operand is false, even if
    /// the other fails. So any one operand's demands are enough, and this picks those that the
    /// fewest subjects are likely to meet.
    fn all_of(&self, conjuncts: &[&'t Term]) -> Option<Demands> {
        let mut scope = self.clone();
        let tested = conjuncts.iter().filter_map(|conjunct| self.tested(conjunct));
        for place in tested {
            let optional = (1..=place.steps.len()).filter(|length| place.steps[length - 1].1);
            scope.required.extend(optional.map(|length| {
                Place { start: place.start.clone(), steps: place.steps[..length].into() }.pointer()
            }));
        }
        let breadth = |demands: &Demands| {
            let is_usual = |(path, test): &&(String, Test)| match test {
                Test::LacksKey(key) => !field_types::is_usually_set(key),
                Test::Present => path.rsplit('/').next().is_some_and(field_types::is_usually_set),
                _ => false,
            };
            let present = demands.iter().filter(|(_, test)| *test == Test::Present);
            (demands.iter().filter(is_usual).count(), present.count())
        };
        conjuncts.iter().filter_map(|conjunct| scope.demands(conjunct)).min_by_key(breadth)
    }

    /// Returns the tests of which one must pass for `range.exists(variable, predicate)` to be true.
    fn exists(&self, expansion: &'t Loop) -> Option<Demands> {
        let Some((LOGICAL_OR, [_, predicate])) = expansion.step.as_application() else {
            return None;
        };
        if expansion.accumulator != "@result" || expansion.second_variable.is_some() {
            return None;
        }
        let range = self.collection(&expansion.range)?;
        let path = range.pointer();
        let inside = match predicate.as_application() {
            Some(("startsWith", [Term::Local(key), Term::String(prefix)]))
                if *key == expansion.variable && field_types::is_mapping(&path) =>
            {
                vec![(path, Test::HasKey(vec![prefix.clone()]))]
            }
            _ if field_types::is_list(&path) => {
                let local = Some((expansion.variable.as_str(), format!("{path}/*")));
                // Reset `required`, because fields that an outer loop's item must have say nothing
                // about this loop's items.
                Self { local, required: Vec::new(), each: None }.demands(predicate)?
            }
            _ => vec![(path, Test::Present)],
        };
        Some(self.reach(&range, |_| inside))
    }

    /// Returns the demands on a field. It adds a demand for each required key on the way that may
    /// be missing, because the expression then fails and must be reported as not judged.
    fn reach(&self, place: &Place, at_end: impl FnOnce(String) -> Demands) -> Demands {
        let (mut path, mut demands) = (place.start.clone(), Vec::new());
        for (key, is_optional) in &place.steps {
            if !field_types::is_mapping(&path) {
                demands.push((path, Test::Present));
                return demands;
            }
            let inner = format!("{path}/{}", escape(key));
            if !is_optional && !self.required.contains(&inner) {
                demands.push((path, Test::LacksKey(key.clone())));
            }
            path = inner;
        }
        demands.extend(at_end(path));
        demands
    }
}
