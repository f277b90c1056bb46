//! The functions that an expression can call: the `cel` crate's, and those that Kubernetes adds.

mod basics;
mod lists;
mod quantity;
mod regexes;
mod version;

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::sync::LazyLock;

use cel::common::decls::OverloadDecl;
use cel::common::types::{CelBool, CelInt, CelString, Kind, Type};
use cel::common::value::{CowVal, StaticVal, Val};
use cel::{DeclarationError, Env, ExecutionError, extensions};
use foghorn_sdk::nearest;
pub use regexes::check_pattern;

use super::cost;
use super::term::{Call, Term};

pub type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
pub type Outcome<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

/// The result of one of this module's functions. None means that the arguments have other types.
type Answer<'v> = Option<Result<Box<dyn Val + 'v>, ExecutionError>>;

/// A function that this module implements.
struct Function {
    /// A method's name starts with a dot.
    name: &'static str,
    /// The numbers of arguments that it takes, counting a method's receiver.
    arities: &'static [usize],
    may_return_bool: bool,
    run: for<'b, 'v> fn(&[CowVal<'b, 'v>]) -> Answer<'v>,
}

impl Function {
    const fn value(
        name: &'static str,
        arities: &'static [usize],
        run: for<'b, 'v> fn(&[CowVal<'b, 'v>]) -> Answer<'v>,
    ) -> Self {
        Self { name, arities, may_return_bool: false, run }
    }

    /// Declares a function whose result may be a bool.
    const fn test(
        name: &'static str,
        arities: &'static [usize],
        run: for<'b, 'v> fn(&[CowVal<'b, 'v>]) -> Answer<'v>,
    ) -> Self {
        Self { name, arities, may_return_bool: true, run }
    }

    fn all() -> impl Iterator<Item = &'static Self> {
        [basics::ALL, lists::ALL, quantity::ALL, regexes::ALL, version::ALL].into_iter().flatten()
    }

    fn named(name: &str, is_method: bool) -> impl Iterator<Item = &'static Self> {
        Self::all().filter(move |function| match is_method {
            true => function.name.strip_prefix('.') == Some(name),
            false => function.name == name,
        })
    }
}

fn extension(add: fn(&mut Env) -> Result<(), DeclarationError>) -> Env {
    let mut env = Env::default();
    add(&mut env).expect("an extension fits an empty environment");
    env
}

/// The `cel` crate's libraries. Setting up a library takes longer than running most expressions, so
/// each is set up separately, on its first use.
static LIBRARIES: [LazyLock<Env>; 5] = [
    LazyLock::new(|| Env::default().with_stdlib()),
    LazyLock::new(|| extension(extensions::strings)),
    LazyLock::new(|| extension(extensions::lists)),
    LazyLock::new(|| extension(extensions::sets)),
    LazyLock::new(|| extension(extensions::network)),
];

/// Names from those libraries, to suggest in place of a misspelling.
const COMMON_NAMES: &str = "all exists exists_one filter map has int string double bool duration \
    timestamp split join replace substring trim lowerAscii upperAscii charAt format distinct flatten \
    sort sortBy slice reverse isIP isCIDR containsIP sets.contains sets.intersects sets.equivalent";

/// The parser expands every proper use of a macro, so a call with a macro's name is a mistake.
pub fn refuse_macro(name: &str) -> Result<(), String> {
    match name {
        "has" => Err("`has` is written as in has(object.spec)".into()),
        "all" | "exists" | "exists_one" | "existsOne" | "map" | "filter" => {
            Err(format!("`{name}` is written as in list.{name}(x, x > 1)"))
        }
        _ => Ok(()),
    }
}

/// A parser that knows every macro.
pub fn parser() -> cel::parser::Parser {
    static MACRO_LIBRARIES: LazyLock<Env> = LazyLock::new(|| {
        let mut env = Env::stdlib();
        for add in [extensions::two_var_comprehensions, extensions::bindings, extensions::lists] {
            add(&mut env).expect("the extensions fit together");
        }
        env
    });
    MACRO_LIBRARIES.parser().enable_ident_escape_syntax(true)
}

/// Whether a name is the first part of some functions' names, as in `sets.contains`.
pub fn is_prefix(name: &str) -> bool {
    ["optional", "sets", "strings", "lists", "ip", "math", "base64", "format"].contains(&name)
}

/// The overloads of a function in the `cel` crate, each with the position of its library.
fn overloads(name: &str, is_method: bool) -> impl Iterator<Item = (usize, &'static OverloadDecl)> {
    LIBRARIES.iter().enumerate().flat_map(move |(position, library)| {
        let declared = library.function(name).into_iter().flat_map(|function| function.overloads());
        declared
            .filter(move |overload| overload.is_member_function() == is_method)
            .map(move |overload| (position, overload))
    })
}

fn arities(name: &str, is_method: bool) -> Vec<usize> {
    let local = Function::named(name, is_method).flat_map(|function| function.arities).copied();
    let from_crate = overloads(name, is_method).map(|(_, overload)| overload.arg_types().len());
    let mut arities = Vec::from_iter(local.chain(from_crate));
    arities.sort_unstable();
    arities.dedup();
    arities
}

/// Checks that there is such a function, and that it takes so many arguments.
pub fn resolve(name: String, is_method: bool, arguments: Vec<Term>) -> Result<Call, String> {
    let known = arities(&name, is_method);
    if known.contains(&arguments.len()) {
        let libraries = overloads(&name, is_method).fold(0, |bits, (at, _)| bits | 1 << at);
        return Ok(Call { name, is_method, libraries, arguments });
    }
    let written = |arity: &usize| (arity - usize::from(is_method)).to_string();
    Err(if !known.is_empty() {
        let counts = Vec::from_iter(known.iter().map(written)).join(" or ");
        let noun = if counts == "1" { "argument" } else { "arguments" };
        format!("`{name}` takes {counts} {noun}, not {}", written(&arguments.len()))
    } else if !arities(&name, !is_method).is_empty() {
        let example =
            if is_method { format!("{name}(value)") } else { format!("value.{name}(…)") };
        format!("`{name}` is written as in {example}")
    } else {
        let local = Function::all().map(|function| function.name.trim_start_matches('.'));
        match nearest(&name, local.chain(COMMON_NAMES.split(' '))) {
            Some(meant) => format!("unknown function `{name}`; did you mean `{meant}`?"),
            None => format!("unknown function `{name}`"),
        }
    })
}

pub fn never_returns_bool(call: &Call) -> bool {
    let may_be_bool = |result: &Type| {
        matches!(result.kind(), Kind::Boolean | Kind::Dyn | Kind::TypeParam | Kind::Any)
    };
    // The crate declares no result type for most functions, so prefer this module's function if
    // there is one.
    let local = Vec::from_iter(Function::named(&call.name, call.is_method));
    match local.is_empty() {
        true => !overloads(&call.name, call.is_method)
            .any(|(_, found)| may_be_bool(found.result_type())),
        false => !local.iter().any(|function| function.may_return_bool),
    }
}

/// Adds a call's cost to the total, and then makes the call. `libraries` is the field of [`Call`].
pub fn call<'b, 'v>(
    name: &str,
    is_method: bool,
    libraries: u64,
    arguments: Arguments<'b, 'v>,
) -> Outcome<'b, 'v> {
    cost::charge(cost_of(name, &arguments))?;
    let blame = |error| match error {
        ExecutionError::IterationBudgetExceeded { .. } => error,
        _ => ExecutionError::function_error(name, ""),
    };
    let mut local = Function::named(name, is_method);
    if let Some(answer) = local.find_map(|function| (function.run)(&arguments)) {
        return answer.map(CowVal::Owned).map_err(blame);
    }
    let wanted = LIBRARIES.iter().enumerate().filter(|(at, _)| libraries & 1 << at != 0);
    let mut functions = wanted.filter_map(|(_, library)| library.function(name));
    match functions.find_map(|function| function.find_overload(is_method, &arguments)) {
        Some(function) => function(arguments).map_err(blame),
        None => {
            let types = arguments.iter().map(|argument| argument.get_type().name().into());
            Err(ExecutionError::no_such_overload(name, types.collect()))
        }
    }
}

/// An upper bound on the work of a call and on the size of its result.
fn cost_of(name: &str, arguments: &[CowVal<'_, '_>]) -> u64 {
    let size = |index: usize| arguments.get(index).map_or(0, |value| cost::size(&**value));
    let length = |index: usize| arguments.get(index).map_or(0, |value| cost::length(&**value));
    let occurrences = || match (text(arguments, 0), text(arguments, 1)) {
        (Some(text), Some(part)) => text.matches(part).count() as u64,
        _ => 0,
    };
    let extra = match name {
        "replace" => occurrences() * size(2),
        "split" => occurrences() * 2,
        "join" => length(0) * size(1),
        "distinct" => length(0) * size(0),
        "indexOf" | "lastIndexOf" if text(arguments, 0).is_some() => length(0) * size(1),
        "sets.contains" | "sets.intersects" | "sets.equivalent" => size(0) * size(1),
        "sort" | "@sortByAssociatedKeys" => {
            (size(0) + size(1)) * u64::from(length(0).max(1).ilog2())
        }
        // A short clause of the format string, such as `%.100f`, can print a hundred digits.
        "format" => length(1) * 32,
        _ => 0,
    };
    extra + (0..arguments.len()).map(size).sum::<u64>()
}

fn text<'a>(arguments: &'a [CowVal<'_, '_>], index: usize) -> Option<&'a str> {
    Some(arguments.get(index)?.downcast_ref::<CelString>()?.inner())
}

fn integer(arguments: &[CowVal<'_, '_>], index: usize) -> Option<i64> {
    Some(*arguments.get(index)?.downcast_ref::<CelInt>()?.inner())
}

fn answer<'v>(value: impl Val + 'v) -> Answer<'v> {
    Some(Ok(Box::new(value)))
}

fn truth<'v>(value: bool) -> Answer<'v> {
    answer(CelBool::from(value))
}

fn number<'v>(value: i64) -> Answer<'v> {
    answer(CelInt::from(value))
}

/// The result for arguments that have the right types but an invalid value. [`call`] adds the
/// function's name.
fn refusal<'v>() -> Answer<'v> {
    Some(Err(ExecutionError::function_error("", "")))
}

/// A type that Kubernetes adds to CEL, and whose values have an order.
trait Ordered: Clone + Debug + Send + Sync + 'static {
    fn cel_type() -> &'static Type;
    fn compare(&self, other: &Self) -> Ordering;
}

/// Wraps an `Ordered` type, such as a quantity or a version, so that it can be a CEL value.
#[derive(Clone, Debug)]
struct Opaque<T>(T);

impl<T: Ordered> StaticVal for Opaque<T> {}

impl<T: Ordered> Val for Opaque<T> {
    fn get_type(&self) -> &Type {
        T::cel_type()
    }

    fn cel_type() -> &'static Type {
        T::cel_type()
    }

    fn equals(&self, other: &dyn Val) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.0.compare(&other.0).is_eq())
    }

    fn clone_as_boxed<'v>(&self) -> Box<dyn Val + 'v> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

fn opaque<'a, T: Ordered>(arguments: &'a [CowVal<'_, '_>], index: usize) -> Option<&'a T> {
    Some(&arguments.get(index)?.downcast_ref::<Opaque<T>>()?.0)
}

/// How the first argument compares with the second.
fn order<T: Ordered>(arguments: &[CowVal<'_, '_>]) -> Option<Ordering> {
    Some(opaque::<T>(arguments, 0)?.compare(opaque(arguments, 1)?))
}
