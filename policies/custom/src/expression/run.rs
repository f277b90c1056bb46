//! Hands a term to the `cel` crate's interpreter, with calls added that count its cost.

use std::sync::Arc;

use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedEntryExpr, ListExpr, LiteralValue,
    MapEntryExpr, MapExpr, SelectExpr, operators,
};
use cel::common::functions::Function;
use cel::common::types::{
    CelBool, CelInt, CelList, CelMap, CelOptional, CelString, CelType, DYN_TYPE,
};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, Env, ExecutionError, IdedExpr, Value};

use super::cost;
use super::library::{self, Arguments, Outcome};
use super::term::{Call, Loop, Term};

/// `@call(name, is_method, libraries, arguments...)` calls a function of the library.
const CALL: &str = "@call";
/// `@charge(value)` charges for the size of a value, and returns it.
const CHARGE: &str = "@charge";
/// `@range(range, cost_of_one_step, keys_only)` charges for a loop before it starts.
const RANGE: &str = "@range";
/// `@container(value)` replaces a value that cannot have fields with an empty optional.
const CONTAINER: &str = "@container";
/// `@type(name)` returns a type.
const TYPE: &str = "@type";

pub struct Program {
    tree: IdedExpr,
    env: Arc<Env>,
}

struct Values<'v>(&'v [(&'v str, &'v dyn Val)]);

impl VariableResolver for Values<'_> {
    fn resolve<'b>(&'b self, variable: &str) -> Option<CowVal<'b, 'b>> {
        self.0.iter().find(|(name, _)| *name == variable).map(|(_, value)| CowVal::Borrowed(*value))
    }
}

impl Program {
    pub fn new(term: &Term) -> Self {
        let mut builder = Builder { env: Env::default(), declared: Vec::new() };
        let tree = builder.tree(term);
        Self { tree, env: builder.env.into() }
    }

    /// Runs an expression whose result must be a bool.
    pub fn test(&self, values: &[(&str, &dyn Val)]) -> Result<bool, ExecutionError> {
        self.run(values, |result| match result.downcast_ref::<CelBool>() {
            Some(result) => Ok(*result.inner()),
            None => Err(ExecutionError::UnexpectedType {
                got: result.get_type().name().into(),
                want: "bool".into(),
            }),
        })
    }

    /// Runs an expression with no variables, only to see whether it fails.
    pub fn try_out(&self) -> Result<(), ExecutionError> {
        self.run(&[], |_| Ok(()))
    }

    fn run<T>(
        &self,
        values: &[(&str, &dyn Val)],
        read: impl FnOnce(&dyn Val) -> Result<T, ExecutionError>,
    ) -> Result<T, ExecutionError> {
        let values = Values(values);
        let mut context = Context::with_env(self.env.clone());
        context.set_variable_resolver(&values);
        let result = Value::resolve_val(&self.tree, &context);
        cost::charge(1)?;
        read(result?.as_ref())
    }
}

struct Builder {
    env: Env,
    /// The name and arity of each function in `env`.
    declared: Vec<(&'static str, usize)>,
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

fn application(name: &str, args: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::Call(CallExpr { func_name: name.into(), target: None, args }))
}

impl Builder {
    fn tree(&mut self, term: &Term) -> IdedExpr {
        let literal = |value| node(Expr::Literal(value));
        match term {
            Term::Null => literal(LiteralValue::Null),
            Term::Bool(value) => literal(LiteralValue::Boolean((*value).into())),
            Term::Int(value) => literal(LiteralValue::Int((*value).into())),
            Term::UInt(value) => literal(LiteralValue::UInt((*value).into())),
            Term::Double(value) => literal(LiteralValue::Double((*value).into())),
            Term::String(value) => literal(LiteralValue::String(value.clone().into())),
            Term::Bytes(value) => literal(LiteralValue::Bytes(value.clone().into())),
            Term::Type(name) => {
                let name = self.tree(&Term::String(name.clone()));
                self.native(TYPE, type_named, vec![name])
            }
            Term::Variable(variable) => node(Expr::Ident(variable.name().into())),
            Term::Local(name) => node(Expr::Ident(name.clone())),
            Term::Field(operand, field) | Term::Has(operand, field) => {
                let test = matches!(term, Term::Has(..));
                let may_lack_fields = test || operand.is_optional();
                let operand =
                    if may_lack_fields { self.container(operand) } else { self.tree(operand) }
                        .into();
                node(Expr::Select(SelectExpr { operand, field: field.clone(), test }))
            }
            Term::Operator(name, operands) => self.operator(name, operands),
            Term::Call(call) => self.call(call),
            Term::List(items) => self.list(items),
            Term::Map(entries) => self.map(entries),
            Term::Loop(expansion) => self.comprehension(expansion),
        }
    }

    /// Builds the interpreter's tree for a term whose value is then copied or compared, with a call
    /// that charges for the value's size.
    fn charged(&mut self, term: &Term) -> IdedExpr {
        let tree = self.tree(term);
        // Do not wrap literals or a loop's accumulator. The interpreter appends to a list in place
        // only if it sees both of them unwrapped.
        let is_exempt = term.is_scalar()
            || matches!(term, Term::List(_) | Term::Map(_))
            || matches!(term, Term::Local(name) if name == "@result");
        if is_exempt { tree } else { self.native(CHARGE, charge, vec![tree]) }
    }

    /// The tree of the operand of `has` or `?.`. For Kubernetes, null or a string simply lacks the field,
    /// whereas the `cel` crate would fail.
    fn container(&mut self, term: &Term) -> IdedExpr {
        let tree = self.tree(term);
        self.native(CONTAINER, container, vec![tree])
    }

    fn native(&mut self, name: &'static str, function: Function, args: Vec<IdedExpr>) -> IdedExpr {
        if !self.declared.contains(&(name, args.len())) {
            self.declared.push((name, args.len()));
            let types = Vec::from_iter(args.iter().map(|_| DYN_TYPE));
            self.env
                .add_overload(name, &args.len().to_string(), types, function)
                .expect("each name is declared once for each arity");
        }
        application(name, args)
    }

    fn operator(&mut self, name: &str, operands: &[Term]) -> IdedExpr {
        use operators::{
            CONDITIONAL, INDEX, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, NOT_STRICTLY_FALSE,
            OPT_INDEX, OPT_SELECT,
        };
        let operands = operands.iter().enumerate().map(|(index, operand)| match (name, index) {
            (OPT_INDEX | OPT_SELECT, 0) => self.container(operand),
            (INDEX, 0)
            | (CONDITIONAL | LOGICAL_AND | LOGICAL_OR | LOGICAL_NOT | NOT_STRICTLY_FALSE, _) => {
                self.tree(operand)
            }
            _ => self.charged(operand),
        });
        let tree = application(name, operands.collect());
        // Optional access copies the value into its result, so charge for that copy.
        match name {
            OPT_INDEX | OPT_SELECT => self.native(CHARGE, charge, vec![tree]),
            _ => tree,
        }
    }

    fn call(&mut self, call: &Call) -> IdedExpr {
        let Call { name, is_method, libraries, arguments } = call;
        let header =
            [Term::String(name.clone()), Term::Bool(*is_method), Term::Int((*libraries).into())];
        let arguments = header.iter().chain(arguments).map(|term| self.tree(term)).collect();
        self.native(CALL, dispatch, arguments)
    }

    fn list(&mut self, items: &[(Term, bool)]) -> IdedExpr {
        let elements = items.iter().map(|(item, _)| self.charged(item)).collect();
        let optional = (0..items.len()).filter(|index| items[*index].1).collect();
        node(Expr::List(ListExpr::new_with_optionals(elements, optional)))
    }

    fn map(&mut self, entries: &[(Term, Term, bool)]) -> IdedExpr {
        let entries = entries.iter().map(|(key, value, optional)| {
            let (key, value, optional) = (self.charged(key), self.charged(value), *optional);
            IdedEntryExpr {
                id: 0,
                expr: EntryExpr::MapEntry(MapEntryExpr { key, value, optional }),
            }
        });
        node(Expr::Map(MapExpr { entries: entries.collect() }))
    }

    fn comprehension(&mut self, expansion: &Loop) -> IdedExpr {
        let step_cost = Term::Int(weight(&expansion.condition) + weight(&expansion.step));
        let keys_only = Term::Bool(expansion.second_variable.is_none());
        let range = [&expansion.range, &step_cost, &keys_only].map(|term| self.tree(term));
        node(Expr::Comprehension(Box::new(ComprehensionExpr {
            iter_range: self.native(RANGE, start_loop, range.into()),
            iter_var: expansion.variable.clone(),
            iter_var2: expansion.second_variable.clone(),
            accu_var: expansion.accumulator.clone(),
            accu_init: self.charged(&expansion.initial),
            loop_cond: self.tree(&expansion.condition),
            loop_step: self.tree(&expansion.step),
            result: self.charged(&expansion.result),
        })))
    }
}

/// The cost of evaluating each part of a term once.
fn weight(term: &Term) -> i64 {
    let text = match term {
        Term::String(text) | Term::Field(_, text) | Term::Has(_, text) => text.len(),
        Term::Bytes(bytes) => bytes.len(),
        _ => 0,
    };
    let inside: i64 = term.children().into_iter().map(weight).sum();
    1 + text as i64 / cost::BYTES_PER_UNIT as i64 + inside
}

fn charge<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Outcome<'b, 'v> {
    let value = arguments.swap_remove(0);
    cost::charge(cost::size(value.as_ref()))?;
    Ok(value)
}

fn container<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Outcome<'b, 'v> {
    let value = arguments.swap_remove(0);
    let content = value.downcast_ref::<CelOptional>().map_or(Some(&*value), CelOptional::inner);
    match content.is_some_and(|content| content.as_indexer().is_some()) {
        true => Ok(value),
        false => Ok(CowVal::owned(CelOptional::none())),
    }
}

fn number(value: &dyn Val) -> u64 {
    value.downcast_ref::<CelInt>().map_or(0, |number| number.unsigned_abs())
}

fn is_true(value: &dyn Val) -> bool {
    value.downcast_ref::<CelBool>().is_some_and(|flag| *flag.inner())
}

fn text(value: &dyn Val) -> &str {
    value.downcast_ref::<CelString>().map_or("", CelString::inner)
}

fn start_loop<'b, 'v>(mut arguments: Arguments<'b, 'v>) -> Outcome<'b, 'v> {
    let (step_cost, keys_only) = (number(&*arguments[1]), is_true(&*arguments[2]));
    let range = arguments.swap_remove(0);
    cost::charge(cost::size(&*range) + cost::length(&*range) * step_cost)?;
    // Sort a map's keys. Otherwise the order of the loop would depend on memory addresses.
    let Some(map) = range.downcast_ref::<CelMap>().filter(|_| keys_only) else { return Ok(range) };
    let mut keys = Vec::from_iter(map.inner().keys());
    keys.sort_unstable();
    let keys = Vec::from_iter(keys.into_iter().map(|key| key.inner().clone_as_boxed()));
    Ok(CowVal::owned(CelList::from(keys)))
}

fn type_named<'b, 'v>(arguments: Arguments<'b, 'v>) -> Outcome<'b, 'v> {
    Ok(CowVal::owned(CelType::new(text(&*arguments[0]))))
}

fn dispatch<'b, 'v>(mut header: Arguments<'b, 'v>) -> Outcome<'b, 'v> {
    let arguments = header.split_off(3);
    library::call(text(&*header[0]), is_true(&*header[1]), number(&*header[2]), arguments)
}
