//! Describes why an expression has no result. The text never includes a value from the object,
//! because that may be secret.

use std::fmt;

use cel::ExecutionError;

use super::term::Term;

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The result depends on this variable, which is not known outside admission.
    MissingVariable(String),
    TooCostly,
    /// A missing key. Its name is given only if the expression spells it out, because a computed
    /// key may be secret.
    MissingKey(Option<String>),
    Other(String),
}

impl Failure {
    pub(super) fn new(error: &ExecutionError, term: &Term) -> Self {
        use ExecutionError as Error;
        let spells_out = |key: &str| {
            term.any(
                &|term| matches!(term, Term::Field(_, text) | Term::String(text) if text == key),
            )
        };
        Self::Other(match error {
            Error::UndeclaredReference(name) => return Self::MissingVariable(name.to_string()),
            Error::IterationBudgetExceeded { .. } => return Self::TooCostly,
            Error::NoSuchKey(key) => {
                return Self::MissingKey(spells_out(key).then(|| key.to_string()));
            }
            Error::NoSuchOverload(overload) => {
                let types = overload.argument_types();
                match (overload.function(), types) {
                    ("_._" | "_?._", [operand, _]) => {
                        format!("it selects a field of a value of type {operand}")
                    }
                    (name, _) => {
                        let name = name.replace(['_', '@'], "");
                        format!("`{name}` does not apply to the types ({})", types.join(", "))
                    }
                }
            }
            Error::FunctionError { function, .. } => {
                format!("`{function}` was given a value that it cannot use")
            }
            Error::UnexpectedType { got, want } if want == "bool" => {
                format!("its result is of type {got}, and must be true or false")
            }
            Error::DivisionByZero(_) | Error::RemainderByZero(_) => "it divides by zero".into(),
            Error::Overflow(..) => "a number overflows".into(),
            Error::IndexOutOfBounds(_) => "an index is outside its list".into(),
            Error::DuplicateKey(_) => "a map is given the same key twice".into(),
            _ => "an operator does not apply to the types of its operands".into(),
        })
    }

    /// The id under which reports list the subject as not judged.
    pub fn id(&self) -> &'static str {
        match self {
            Self::MissingVariable(_) => "missing-variable",
            _ => "expression-error",
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::MissingVariable(name) if name == "namespaceObject" => {
                "Set metadata.namespace and check the Namespace together with the object."
            }
            Self::MissingVariable(_) => {
                "Leave this rule to the admission webhook, and accept `missing-variable` here with \
                 an exception."
            }
            Self::TooCostly => "Simplify the expression, for example by removing a nested loop.",
            Self::MissingKey(_) => {
                "In the expression, test for the key with has(), or give it a default, as in \
                 object.spec.?replicas.orValue(1)."
            }
            Self::Other(_) => "Correct the expression, or test the value before it is used.",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingVariable(name) if name == "namespaceObject" => {
                write!(f, "it needs `{name}`, and the object's Namespace is not known")
            }
            Self::MissingVariable(name) => write!(f, "it needs `{name}`, which only admission has"),
            Self::TooCostly => write!(f, "it costs more than the limit of {}", super::cost::LIMIT),
            Self::MissingKey(Some(key)) => write!(f, "there is no key `{key}`"),
            Self::MissingKey(None) => write!(f, "a key that it looks up is missing"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}
