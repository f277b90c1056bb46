//! Finds conditions that can never hold. If that is certain, the rule is refused. If a custom kind
//! or an unusual object could still match, the rule loads with a notice.

use foghorn_sdk::SubjectKind;

use crate::expression::{Expression, Variable};
use crate::field_test::{FieldTest, Test};
use crate::field_types::{self, NonString};
use crate::kinds;
use crate::settings::{Written, under};

const LAST_APPLIED: &str =
    "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";

/// Kinds whose pod spec is inside a template.
const WORKLOADS: [&str; 6] =
    ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"];

const POD_FIELDS: [&str; 6] = [
    "/spec/containers",
    "/spec/initContainers",
    "/spec/volumes",
    "/spec/securityContext",
    "/spec/hostNetwork",
    "/spec/nodeSelector",
];

fn is_within_any(path: &str, outer: &[&str]) -> bool {
    outer.iter().any(|outer| is_within(path, outer))
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The entries of `kinds` without their groups.
fn kind_names(rule: &Written) -> impl Iterator<Item = &str> {
    rule.kinds.iter().filter_map(|kind| kind.rsplit('/').next())
}

/// Whether the rule is about Kubernetes' own kinds, whose fields have well-known types.
fn is_about_built_in_kinds(rule: &Written) -> bool {
    rule.subject == SubjectKind::Pod
        || !rule.kinds.is_empty() && kind_names(rule).all(kinds::is_built_in)
}

fn is_only_about(rule: &Written, kinds: &[&str]) -> bool {
    !rule.kinds.is_empty() && kind_names(rule).all(|kind| kinds.contains(&kind))
}

/// If the rule's subjects can have no value at this absolute path, returns the reason.
pub fn path_doubt(path: &str, rule: &Written) -> Option<&'static str> {
    let misplaced = match rule.subject {
        SubjectKind::Pod => pod_doubt(path, rule),
        SubjectKind::Object => object_doubt(path, rule),
        SubjectKind::Document => None,
    };
    let names_a_key_of_a_list = path.match_indices('/').any(|(at, _)| {
        field_types::is_list(&path[..at]) && path[at + 1..].starts_with(char::is_alphabetic)
    });
    misplaced.or_else(|| {
        (names_a_key_of_a_list && is_about_built_in_kinds(rule)).then_some(
            "a list has no keys, so this is never set; reach its items with `*` in a path, as in \
             containers/*/image, or with `exists` in `where`",
        )
    })
}

fn pod_doubt(path: &str, rule: &Written) -> Option<&'static str> {
    if !path.is_empty() && !is_within_any(path, &["/metadata", "/spec", "/*", "/**"]) {
        Some("a pod has only `metadata` and `spec`, so this is never set")
    } else if is_within_any(path, &["/spec/template", "/spec/jobTemplate"]) {
        Some(
            "with `subject: pod`, paths start inside the pod template, so this is never set; \
             start at /spec, as in /spec/containers",
        )
    } else if is_within_any(path, &["/metadata/namespace", "/metadata/name"])
        && !is_only_about(rule, &["Pod"])
    {
        Some(
            "a pod template has no name or namespace, so only a bare Pod can have this; use \
             `subject: object`, or `namespaceObject.metadata.name` in `where`",
        )
    } else {
        None
    }
}

fn object_doubt(path: &str, rule: &Written) -> Option<&'static str> {
    let is_pod_field = is_within_any(path, &POD_FIELDS);
    let is_template = is_within(path, "/spec/template");
    if is_pod_field && is_only_about(rule, &WORKLOADS)
        || is_template && is_only_about(rule, &["CronJob", "Pod"])
    {
        Some(
            "these kinds keep the pod's fields elsewhere, so this is never set; use `subject: pod`",
        )
    } else if is_within_any(path, &["/data", "/stringData"])
        && kind_names(rule).any(|kind| kind == "Secret")
    {
        Some("Foghorn hides a Secret's data from every rule, so this is never set on a Secret")
    } else if is_within_any(path, &["/metadata/managedFields", LAST_APPLIED]) {
        Some("Foghorn hides this field from every rule, so it is never set")
    } else {
        None
    }
}

/// Returns a notice if a condition probably never holds. The notice starts with the key that causes
/// it.
pub fn condition_doubt(test: &FieldTest, each: Option<&str>, rule: &Written) -> Option<String> {
    let path = test.absolute_path(each);
    // Do not repeat a notice that `each` already has.
    let is_new = !test.is_relative() || each.is_some_and(|each| path_doubt(each, rule).is_none());
    if let Some(doubt) = path_doubt(&path, rule).filter(|_| is_new) {
        return Some(format!("/{}: {doubt}", test.place_key));
    }
    let key = path.rsplit('/').next().unwrap_or_default();
    let is_whole = test.key_prefix.is_none();
    let is_collection = field_types::is_mapping(&path) || field_types::is_list(&path);
    match (&test.test, field_types::non_string_type(&path).filter(|_| is_whole)) {
        (Test::Present, _) => None,
        (Test::Matches(_), Some(field_type)) => Some(format!(
            "/pattern: `{key}` is a {field_type}, and a pattern matches only strings; use `values`, \
             or a comparison in `where`"
        )),
        _ if is_whole && is_collection && is_about_built_in_kinds(rule) => Some(format!(
            "/{}: this is a list or a mapping, and only a single value can be compared; add a key \
             or `*` to the path",
            test.place_key
        )),
        (Test::Matches(pattern), None) => pattern_doubt(&pattern.text).map(under("pattern")),
        (Test::OneOf(values), field_type) => {
            let doubt = |value: &String| {
                type_doubt(value, key, field_type).or_else(|| glob_doubt(value, &path))
            };
            values.iter().find_map(doubt).map(under(test.test_key))
        }
    }
}

fn type_doubt(value: &str, key: &str, field_type: Option<NonString>) -> Option<String> {
    let field_type = field_type?;
    let fits = match field_type {
        NonString::Number => value.parse::<f64>().is_ok(),
        NonString::Boolean => value.parse::<bool>().is_ok(),
    };
    (!fits).then(|| {
        format!("`{key}` is a {field_type}, so it never equals `{value}`; compare it in `where`")
    })
}

fn glob_doubt(value: &str, path: &str) -> Option<String> {
    // These are real values: `*` in a role, a wildcard host, `*/scale`, a schedule and a URL path.
    let is_real = value == "*"
        || value.starts_with("*.")
        || value.starts_with("*/")
        || value.contains(' ')
        || value.starts_with('/') && (path.contains("/paths/") || path.contains("URLs"));
    if !value.contains('*') || is_real && !path.ends_with("/image") {
        return None;
    }
    let pattern = match value.contains(".*") {
        true => value.into(),
        false => regex_lite::escape(value).replace(r"\*", ".*").replace(r"\-", "-"),
    };
    Some(format!(
        "`{value}` is compared as it is written, and `*` is no wildcard here; did you mean \
         `pattern: '{pattern}'`?"
    ))
}

/// Returns a notice for a pattern that was written as a glob. `k8s.gcr.io/*` is a valid regular
/// expression, but its `*` only repeats the slash.
fn pattern_doubt(pattern: &str) -> Option<String> {
    let start = pattern.strip_suffix('*').filter(|start| start.ends_with(['/', ':', '-']))?;
    Some(format!(
        "in a regular expression, `*` repeats the character before it; did you mean `{start}.*`?"
    ))
}

/// A notice about an expression.
pub fn expression_doubt(expression: &Expression, rule: &Written) -> Option<String> {
    expression.pointers(Variable::Object).find_map(|pointer| {
        let field = pointer.trim_end_matches("/-").trim_end_matches("/*").replace('/', ".");
        Some(format!("/where: it reads `object{field}`, but {}", path_doubt(&pointer, rule)?))
    })
}

/// Whether no subject can meet both conditions.
pub fn contradict(first: &FieldTest, second: &FieldTest) -> bool {
    let is_same_place = first.path == second.path && first.key_prefix == second.key_prefix;
    let is_single = !first.path.contains('*') && first.key_prefix.is_none();
    let excludes = |absent: &FieldTest, present: &FieldTest| match (&absent.test, &present.test) {
        (Test::Present, _) if absent.key_prefix.is_none() => is_within(&present.path, &absent.path),
        (Test::Present, _) => is_same_place,
        (Test::OneOf(excluded), Test::OneOf(values)) => is_same_place && values.is_subset(excluded),
        (Test::Matches(a), Test::Matches(b)) => is_same_place && a.text == b.text,
        _ => false,
    };
    let is_disjoint = |listed: &Test, other: &Test| matches!(listed, Test::OneOf(values) if !values.iter().any(|value| other.accepts(value)));
    match (first.is_absent, second.is_absent) {
        (true, true) => false,
        (true, false) => excludes(first, second),
        (false, true) => excludes(second, first),
        (false, false) => {
            is_same_place
                && is_single
                && (is_disjoint(&first.test, &second.test)
                    || is_disjoint(&second.test, &first.test))
        }
    }
}

/// Whether `kinds` and `apiVersions` have no API group in common.
pub fn groups_differ(rule: &Written) -> bool {
    let has_group = |group: &str| {
        let mut versions = rule.api_versions.iter();
        versions.any(|version| version.split_once('/').map_or("", |(group, _)| group) == group)
    };
    let is_excluded =
        |kind: &String| kind.split_once('/').is_some_and(|(group, _)| !has_group(group));
    !rule.api_versions.is_empty() && !rule.kinds.is_empty() && rule.kinds.iter().all(is_excluded)
}
