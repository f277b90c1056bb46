//! Tests how a CEL expression is loaded: its errors, the fields that it reads, the filters that are
//! derived from it, and its limits. Its results are tested by the policy's cases, and against a real
//! API server.

use foghorn_sdk::{Interest, Subject, SubjectKind, Test, Value, json, testing};

use super::compile::{MAX_LENGTH, MAX_NESTING};
use super::{Expression, Failure, Variable};

fn compile(source: &str) -> Result<Expression, String> {
    Expression::compile(source, &[Variable::Object, Variable::OldObject, Variable::Item])
}

fn evaluate(source: &str, object: Value) -> Result<bool, Failure> {
    let raw = testing::subject(SubjectKind::Object, &object);
    let subject = Subject::new(&raw).unwrap();
    compile(source).unwrap().start(&subject).holds(subject.root())
}

#[test]
fn a_mistake_is_refused_at_its_column() {
    for (source, column, cause) in [
        ("object.a >", 11, "syntax error: the expression ends too soon"),
        ("object.a = 1", 10, "syntax error"),
        ("object.a && objet.b", 13, "unknown variable `objet`; did you mean `object`?"),
        ("'größe' == objet.b", 12, "unknown variable `objet`"),
        ("object.a.exists(x, x) && x", 26, "unknown variable `x`"),
        ("object.a.startWith('b')", 10, "unknown function `startWith`; did you mean `startsWith`?"),
        ("object.a.startsWith()", 10, "`startsWith` takes 1 argument, not 0"),
        ("startsWith(object.a, 'b')", 1, "`startsWith` is written as in value.startsWith(…)"),
        ("object.a.exists(x)", 10, "`exists` is written as in list.exists(x, x > 1)"),
        ("object.a.matches('(')", 10, "bad regular expression"),
        ("object.a == quantity('1 GB')", 13, "`quantity` was given a value that it cannot use"),
        ("50", 1, "the expression must be true or false"),
        ("size(object.a)", 1, "the expression must be true or false"),
        ("object.?a", 7, "the expression must be true or false"),
        ("object.a && 'yes'", 10, "a condition must be true or false"),
    ] {
        let error = compile(source).err().unwrap_or_default();
        let expected = format!("column {column} of the expression: {cause}");
        assert!(error.starts_with(&expected), "{source}: {error}");
    }
    let error = compile("object.a &&\n  b\n").err().unwrap();
    assert!(error.starts_with("line 2, column 3 of the expression: unknown variable"), "{error}");
}

#[test]
fn length_and_nesting_have_limits() {
    let long = |length: usize| format!("object.a == '{}'", "a".repeat(length - 14));
    assert!(compile(&long(MAX_LENGTH)).is_ok());
    assert!(compile(&long(MAX_LENGTH + 1)).err().unwrap().contains("longer than the limit"));
    let nested = |depth| format!("{}object.a{}", "(".repeat(depth), ")".repeat(depth));
    assert!(compile(&nested(MAX_NESTING.into())).is_ok());
    let error = compile(&nested(usize::from(MAX_NESTING) + 1)).err().unwrap();
    assert!(error.contains("nested deeper than the limit"), "{error}");
}

#[test]
fn the_cost_limit_stops_loops_and_growth() {
    let pairs = "object.a.all(x, object.a.all(y, x == y))";
    assert_eq!(evaluate(pairs, json!({"a": vec![0; 100]})), Ok(true));
    let object = json!({"a": vec![0; 2000], "text": "a".repeat(100_000)});
    let doubling = format!("[object.text]{}.size() > 0", ".map(x, x + x)".repeat(20));
    for source in [
        pairs,
        &format!("{pairs} || true"),
        &doubling,
        "object.text.replace('a', object.text) == ''",
        "object.a.map(x, '').join(object.text) == ''",
        "object.a.all(x, object.?text.hasValue())",
        "object.text.matches('(a{30}){30}b')",
        "object.text.findAll('a').size() > 0",
        "sets.intersects(object.a, object.a)",
        "lists.range(size(object.text) * 1000).size() > 0",
    ] {
        assert_eq!(evaluate(source, object.clone()), Err(Failure::TooCostly), "{source}");
    }
}

#[test]
fn a_failure_names_no_value_of_the_object() {
    let object = json!({"secret": "hunter2", "map": {}, "list": ["hunter2"], "number": 7777});
    for source in [
        "object.map[object.secret] == 1",
        "int(object.secret) == 1",
        "object.secret + 1 == 1",
        "object.secret < 1",
        "object.secret",
        "object.list[object.number] == 1",
        "object.number / 0 == 1",
        "quantity(object.secret).isInteger()",
        "timestamp(object.secret).getHours() == 1",
        "'a'.matches(object.secret + '(')",
        "{object.secret: 1, object.list[0]: 2}.size() == 1",
    ] {
        let text = evaluate(source, object.clone()).unwrap_err().to_string();
        assert!(!text.contains("hunter2") && !text.contains("7777"), "{source}: {text}");
    }
}

/// A 1.34 API server does not yet accept these in a new policy, so it cannot be compared.
#[test]
fn the_extended_list_functions_work() {
    for source in [
        "object.a.distinct().sort().reverse() == ['b', 'a']",
        "object.a.sortBy(x, x)[0] == 'a'",
        "[object.a, ['c']].flatten().slice(2, 4) == ['b', 'c']",
        "lists.range(size(object.a)) == [0, 1, 2]",
    ] {
        assert_eq!(evaluate(source, json!({"a": ["b", "a", "b"]})), Ok(true), "{source}");
    }
}

#[test]
fn only_the_parts_that_are_used_are_read() {
    for (source, pointers) in [
        ("object.a.b > 1 && object.a.b < oldObject.c", "/a/b"),
        ("has(object.a.b) && object.?c['d/e'].orValue(1) == 2", "/a/b/- /c/d~1e"),
        ("object.a.exists(x, x.b == object.c[0].d)", "/a/*/b /c/*/d /a/*/-"),
        ("object.a.filter(x, x.b).exists(y, y.c)", "/a/*/b /a/* /a/*/-"),
        ("object.a.all(object, object.b)", "/a/*/b /a/*/-"),
        ("size(object) > 1", ""),
    ] {
        let found = Vec::from_iter(compile(source).unwrap().pointers(Variable::Object));
        assert_eq!(found.join(" "), pointers, "{source}");
    }
}

fn interests(source: &str) -> Option<String> {
    let shown = |Interest { path, test, .. }| match test {
        Test::Present => path,
        Test::LacksKey(key) => format!("no {path}/{key}"),
        Test::OneOf(values) => format!("{path} = {}", values.join("|")),
        Test::Contains(words) | Test::HasKey(words) => format!("{path} ~ {}", words.join("|")),
        Test::NoneOf(_) => unreachable!(),
    };
    let interests =
        compile(source).unwrap().narrow(&Interest::object(), Some("/spec/containers/*"))?;
    Some(Vec::from_iter(interests.into_iter().map(shown)).join(", "))
}

#[test]
fn interests_let_in_what_may_match_or_fail() {
    for (source, expected) in [
        ("has(object.spec.a) && object.spec.a > 1", "no /spec, /spec/a"),
        ("object.spec.b > 1 && object.spec.a == 'x'", "no /spec, no /spec/a, /spec/a = x"),
        ("has(object.spec.a) && object.spec.a in ['x', 'y']", "no /spec, /spec/a = x|y"),
        ("object.?spec.a.orValue(false) == true", "/spec/a = true"),
        ("object.spec.?a.orValue(false)", "no /spec, /spec/a"),
        ("has(object.a) || has(object.b)", "/a, /b"),
        ("object.a.b == 'x'", "no /a, /a"),
        ("'a/b' in object.?metadata.labels.orValue({})", "/metadata/labels/a~1b"),
        (
            "object.?metadata.annotations.orValue({}).exists(k, k.startsWith('a/'))",
            "/metadata/annotations ~ a/",
        ),
        ("object.?spec.volumes.orValue([]).exists(v, has(v.hostPath))", "/spec/volumes/*/hostPath"),
        (
            "item.image.endsWith(':latest')",
            "no /spec/containers/*/image, /spec/containers/*/image ~ :latest",
        ),
    ] {
        assert_eq!(interests(source).as_deref(), Some(expected), "{source}");
    }
    for source in [
        "!has(object.a)",
        "has(object.a) || object.b > 1",
        "object.?a.orValue('x') == 'x'",
        "object.?a.orValue(true)",
        "object.spec.volumes.all(v, has(v.hostPath))",
        "object.spec.replicas.startsWith('a')",
        "object.?spec.volumes.orValue([1]).exists(v, true)",
        "has(oldObject.a)",
        "object['*'] == 'x'",
    ] {
        assert_eq!(interests(source), None, "{source}");
    }
}
