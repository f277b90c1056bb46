//! Parses an expression, and refuses the mistakes that can be found without running it on an
//! object.

use cel::IdedExpr;
use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, SourceInfo, operators,
};
use foghorn_sdk::nearest;

use super::run::Program;
use super::term::{Call, Loop, Term};
use super::{Failure, Variable, cost, library};

/// Together with the limit on nesting, this keeps the parser and the interpreter from overflowing a
/// policy's stack.
pub const MAX_LENGTH: usize = 4096;
pub const MAX_NESTING: u16 = 32;

const TYPES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

pub fn compile(source: &str, variables: &[Variable]) -> Result<Term, String> {
    let source = source.trim_end();
    if source.chars().count() > MAX_LENGTH {
        return Err(format!("the expression is longer than the limit of {MAX_LENGTH} characters"));
    }
    let parser = library::parser().max_recursion_depth(MAX_NESTING).error_recovery_limit(1);
    let (tree, positions) = parser.parse_with_source_info(source).map_err(|errors| {
        let first = errors.errors.first();
        first.map_or_else(String::new, |error| syntax_error(source, error))
    })?;
    let mut compiler = Compiler { source, positions, variables, locals: Vec::new() };
    let term = compiler.term(&tree)?;
    if is_never_bool(&term) {
        return Err(compiler.error(&tree, "the expression must be true or false, and this is not"));
    }
    for conjunct in term.conjuncts().into_iter().filter(|conjunct| is_constant(conjunct)) {
        cost::reset();
        match Program::new(conjunct).test(&[]) {
            Ok(true) => {}
            Ok(false) => return Err("it is false for every object, so it can never match".into()),
            Err(error) => return Err(Failure::new(&error, conjunct).to_string()),
        }
    }
    Ok(term)
}

fn syntax_error(source: &str, error: &cel::ParseError) -> String {
    let text = error.msg.trim_start_matches("Syntax error: ");
    let cause = if text.to_ascii_lowercase().contains("recursion") {
        format!("the expression is nested deeper than the limit of {MAX_NESTING} levels")
    } else if text.contains("'<EOF>'") {
        "syntax error: the expression ends too soon".into()
    } else {
        // Cut off the parser's long list of the tokens that it would have accepted.
        let text = text.split(" expecting {").next().unwrap_or(text);
        format!("syntax error: {}", text.replace('\n', " "))
    };
    located(source, error.pos.0.max(1) as usize, error.pos.1.max(1) as usize, &cause)
}

fn located(source: &str, line: usize, column: usize, cause: &str) -> String {
    match source.contains('\n') {
        true => format!("line {line}, column {column} of the expression: {cause}"),
        false => format!("column {column} of the expression: {cause}"),
    }
}

fn is_constant(term: &Term) -> bool {
    !term.any(&|term| matches!(term, Term::Variable(_)))
}

/// Whether a term's syntax alone shows that its value is not a bool.
fn is_never_bool(term: &Term) -> bool {
    use operators::{
        ADD, CONDITIONAL, DIVIDE, MODULO, MULTIPLY, NEGATE, OPT_INDEX, OPT_SELECT, SUBSTRACT,
    };
    match term {
        Term::Bool(_) | Term::Local(_) | Term::Has(..) => false,
        Term::Variable(variable) => *variable != Variable::Item,
        Term::Field(operand, _) => operand.is_optional(),
        Term::Operator(name, operands) => match name.as_str() {
            CONDITIONAL => operands.iter().skip(1).any(is_never_bool),
            ADD | SUBSTRACT | MULTIPLY | DIVIDE | MODULO | NEGATE | OPT_INDEX | OPT_SELECT => true,
            _ => false,
        },
        Term::Call(call) => library::never_returns_bool(call),
        Term::Loop(expansion) if expansion.accumulator == "@result" => {
            matches!(expansion.initial, Term::List(_) | Term::Map(_))
        }
        Term::Loop(expansion) => is_never_bool(&expansion.result),
        _ => true,
    }
}

struct Compiler<'c> {
    source: &'c str,
    positions: SourceInfo,
    variables: &'c [Variable],
    /// The variables of the macros around the current term.
    locals: Vec<String>,
}

impl Compiler<'_> {
    fn error(&self, at: &IdedExpr, cause: &str) -> String {
        let offset = self.positions.offset_for(at.id).map_or(0, |(start, _)| start as usize);
        let before = self.source.get(..offset).unwrap_or_default();
        // The parser gives a call's position as that of its `(`. Move back to the function's name.
        let before = match &at.expr {
            Expr::Call(call) => before.strip_suffix(&call.func_name).unwrap_or(before),
            _ => before,
        };
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        located(self.source, before.matches('\n').count() + 1, column, cause)
    }

    fn term(&mut self, tree: &IdedExpr) -> Result<Term, String> {
        Ok(match &tree.expr {
            Expr::Literal(literal) => literal_term(literal),
            Expr::Ident(name) => self.name(name).map_err(|cause| self.error(tree, &cause))?,
            Expr::Select(select) => {
                let build = if select.test { Term::Has } else { Term::Field };
                build(self.term(&select.operand)?.into(), select.field.clone())
            }
            Expr::Call(call) => self.call(tree, call)?,
            Expr::List(list) => {
                let items = list.elements.iter().enumerate().map(|(index, item)| {
                    Ok((self.term(item)?, list.optional_indices.contains(&index)))
                });
                Term::List(items.collect::<Result<_, String>>()?)
            }
            Expr::Map(map) => {
                let mut entries = Vec::new();
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        let (key, value) = (self.term(&entry.key)?, self.term(&entry.value)?);
                        entries.push((key, value, entry.optional));
                    }
                }
                Term::Map(entries)
            }
            Expr::Comprehension(expansion) => self.comprehension(expansion)?,
            Expr::Struct(_) | Expr::Unspecified => {
                return Err(self.error(tree, "typed objects are not supported; write a map"));
            }
        })
    }

    fn name(&self, name: &str) -> Result<Term, String> {
        if self.locals.iter().any(|local| local == name) {
            return Ok(Term::Local(name.into()));
        }
        if let Some(variable) = self.variables.iter().find(|variable| variable.name() == name) {
            return Ok(Term::Variable(*variable));
        }
        if TYPES.contains(&name) {
            return Ok(Term::Type(name.into()));
        }
        let known = Vec::from_iter(self.variables.iter().map(|variable| variable.name()));
        let locals = self.locals.iter().map(String::as_str);
        let hint = match (name, nearest(name, known.iter().copied().chain(locals))) {
            ("oldObject", _) => "only a rule with `subject: object` has it".into(),
            ("item", _) => "only a rule with `each` has it".into(),
            ("variables" | "params", _) => "name a value with cel.bind(name, value, result)".into(),
            ("authorizer", _) => "a rule cannot ask the API server for permissions".into(),
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            (_, None) => format!("the variables are `{}`", known.join("`, `")),
        };
        Err(format!("unknown variable `{name}`; {hint}"))
    }

    fn comprehension(&mut self, source_loop: &ComprehensionExpr) -> Result<Term, String> {
        let (range, initial) =
            (self.term(&source_loop.iter_range)?, self.term(&source_loop.accu_init)?);
        let outer = self.locals.len();
        self.locals.extend([&source_loop.accu_var, &source_loop.iter_var].into_iter().cloned());
        self.locals.extend(source_loop.iter_var2.clone());
        let expanded = Loop {
            range,
            variable: source_loop.iter_var.clone(),
            second_variable: source_loop.iter_var2.clone(),
            accumulator: source_loop.accu_var.clone(),
            initial,
            condition: self.term(&source_loop.loop_cond)?,
            step: self.term(&source_loop.loop_step)?,
            result: self.term(&source_loop.result)?,
        };
        self.locals.truncate(outer);
        Ok(Term::Loop(expanded.into()))
    }

    fn call(&mut self, tree: &IdedExpr, call: &CallExpr) -> Result<Term, String> {
        // In `sets.contains(a, b)`, `sets` is a part of the function's name.
        let (name, target) = match call.target.as_deref() {
            Some(IdedExpr { expr: Expr::Ident(prefix), .. })
                if library::is_prefix(prefix) && !self.locals.contains(prefix) =>
            {
                (format!("{prefix}.{}", call.func_name), None)
            }
            target => (call.func_name.clone(), target),
        };
        library::refuse_macro(&name).map_err(|cause| self.error(tree, &cause))?;
        let arguments = target.into_iter().chain(&call.args).map(|argument| self.term(argument));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let is_operator =
            name.contains('@') || name.ends_with(['_', ']']) && name.contains(is_sign);
        if is_operator && target.is_none() {
            return self.operator(tree, name, arguments);
        }
        let call = library::resolve(name, target.is_some(), arguments)
            .map_err(|cause| self.error(tree, &cause))?;
        self.check_literals(&call).map_err(|cause| self.error(tree, &cause))?;
        lazy_default(call)
    }

    fn operator(&self, tree: &IdedExpr, name: String, operands: Vec<Term>) -> Result<Term, String> {
        use operators::{CONDITIONAL, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR};
        let conditions = match name.as_str() {
            LOGICAL_AND | LOGICAL_OR | LOGICAL_NOT => operands.len(),
            CONDITIONAL => 1,
            _ => 0,
        };
        match operands.iter().take(conditions).any(is_never_bool) {
            true => Err(self.error(tree, "a condition must be true or false, and this is not")),
            false => Ok(Term::Operator(name, operands)),
        }
    }

    /// Refuses a bad regular expression, and a call such as `quantity('1 GB')` that always fails.
    fn check_literals(&self, call: &Call) -> Result<(), String> {
        if let ("matches" | "find" | "findAll", Some(Term::String(pattern))) =
            (call.name.as_str(), call.arguments.get(1))
        {
            library::check_pattern(pattern)?;
        }
        if call.arguments.iter().all(Term::is_scalar) {
            let term = Term::Call(call.clone());
            cost::reset();
            Program::new(&term)
                .try_out()
                .map_err(|error| Failure::new(&error, &term).to_string())?;
        }
        Ok(())
    }
}

fn is_sign(letter: char) -> bool {
    letter != '_' && letter.is_ascii_punctuation()
}

fn literal_term(literal: &LiteralValue) -> Term {
    match literal {
        LiteralValue::Null => Term::Null,
        LiteralValue::Boolean(value) => Term::Bool(*value.inner()),
        LiteralValue::Int(value) => Term::Int(*value.inner()),
        LiteralValue::UInt(value) => Term::UInt(*value.inner()),
        LiteralValue::Double(value) => Term::Double(*value.inner()),
        LiteralValue::String(value) => Term::String(value.inner().into()),
        LiteralValue::Bytes(value) => Term::Bytes(value.inner().into()),
    }
}

/// Kubernetes evaluates the argument of `or` and `orValue` only if it is needed, so an error in it
/// may not count. The `cel` crate evaluates every argument, so such a call becomes a conditional.
fn lazy_default(call: Call) -> Result<Term, String> {
    const NAME: &str = "@optional";
    let cannot_fail = |term: &Term| {
        !term.any(&|term| !term.is_scalar() && !matches!(term, Term::List(_) | Term::Map(_)))
    };
    let (optional, default) = match (call.name.as_str(), &call.arguments[..]) {
        ("or" | "orValue", [optional, default]) if !cannot_fail(default) => (optional, default),
        _ => return Ok(Term::Call(call)),
    };
    let local = || Term::Local(NAME.into());
    let method = |name: &str| library::resolve(name.into(), true, vec![local()]).map(Term::Call);
    let present = if call.name == "or" { local() } else { method("value")? };
    let choice = vec![method("hasValue")?, present, default.clone()];
    // This is how CEL binds a variable: as the accumulator of a loop over nothing.
    Ok(Term::Loop(Box::new(Loop {
        range: Term::List(Vec::new()),
        variable: "#unused".into(),
        second_variable: None,
        accumulator: NAME.into(),
        initial: optional.clone(),
        condition: Term::Bool(false),
        step: local(),
        result: Term::Operator(operators::CONDITIONAL.into(), choice),
    })))
}
