//! One condition of a rule: where it looks, and what it looks for there.

use std::collections::BTreeSet;
use std::fmt;

use foghorn_sdk::{Interest, Node, SubjectKind, escape};
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::settings::{self, WrittenTest, under};

/// The most segments that a path may have. The host refuses a rule filter with a longer path.
pub const MAX_STEPS: usize = 64;

pub const NO_PLACE: &str = "a condition needs a `path`, `annotation` or `label`";

/// One condition of a rule.
#[derive(Deserialize, Serialize)]
pub struct FieldTest {
    /// A JSON pointer with wildcards. Without its first `/`, it starts at an item of `each`.
    pub path: String,
    /// Whether the condition is that there is no such value.
    pub is_absent: bool,
    /// The name by which the message refers to the value, from `as`.
    pub name: Option<String>,
    /// If set, `path` is a mapping, and the values are those whose keys start with this.
    pub key_prefix: Option<String>,
    pub test: Test,
    /// The key that gave the path (`path`, `annotation` or `label`), for a notice to point at.
    #[serde(skip)]
    pub place_key: &'static str,
    /// The key that gave the expected values (`value` or `values`).
    #[serde(skip)]
    pub test_key: &'static str,
}

#[derive(Deserialize, Serialize)]
pub enum Test {
    Present,
    OneOf(BTreeSet<String>),
    Matches(Pattern),
}

impl Test {
    /// Whether a string passes.
    pub fn accepts(&self, text: &str) -> bool {
        match self {
            Self::Present => true,
            Self::OneOf(values) => values.contains(text),
            Self::Matches(pattern) => pattern.matches(text),
        }
    }
}

impl FieldTest {
    /// Validates a condition. Returns `None` if none of a condition's keys is given.
    pub fn parse(
        written: WrittenTest,
        subject: SubjectKind,
        each: Option<&str>,
    ) -> Result<Option<Self>, String> {
        let WrittenTest { path, annotation, label, value, values, pattern, absent, name } = written;
        let test_key = if value.is_some() { "value" } else { "values" };
        let place_key = match (&annotation, &label) {
            (Some(_), _) => "annotation",
            (_, Some(_)) => "label",
            _ => "path",
        };
        let test = match (value, values, pattern) {
            (None, None, None) => Test::Present,
            (Some(value), None, None) => Test::OneOf([value.0].into()),
            (None, Some(values), None) => Test::OneOf(values.into_iter().map(|v| v.0).collect()),
            (None, None, Some(text)) => {
                Test::Matches(Pattern::new(text).map_err(under("pattern"))?)
            }
            (.., pattern) => {
                let key = pattern.map_or("values", |_| "pattern");
                return Err(format!("/{key}: give only one of `value`, `values` and `pattern`"));
            }
        };
        let Some((path, key_prefix)) = place(path, annotation, label, subject, each)? else {
            return match (test, absent, name) {
                (Test::Present, None, None) => Ok(None),
                _ => Err(NO_PLACE.into()),
            };
        };
        let is_absent = absent.unwrap_or_default();
        if is_absent && name.is_some() {
            return Err("/as: a condition with `absent` has no value to show".into());
        }
        name.iter().try_for_each(|name| settings::name("as", name))?;
        Ok(Some(Self { path, is_absent, name, key_prefix, test, place_key, test_key }))
    }

    /// Whether the path starts at an item of `each`, and not at the subject's root.
    pub fn is_relative(&self) -> bool {
        !self.path.starts_with('/')
    }

    pub fn absolute_path(&self, each: Option<&str>) -> String {
        match each.filter(|_| self.is_relative()) {
            Some(each) => format!("{each}/{}", self.path),
            None => self.path.clone(),
        }
    }

    /// Whether the condition asks for more than the presence of a value.
    pub fn is_selective(&self) -> bool {
        self.key_prefix.is_some() || !matches!(self.test, Test::Present)
    }

    /// Narrows a rule's filter to the objects that may have a value which meets this condition.
    pub fn narrow(&self, interest: Interest, each: Option<&str>) -> Interest {
        let interest = interest.at(self.absolute_path(each));
        match (&self.key_prefix, &self.test) {
            (Some(prefix), _) => interest.has_key([prefix]),
            (_, Test::OneOf(values)) => interest.one_of(values),
            (_, Test::Matches(Pattern { words: Some(words), .. })) => interest.contains(words),
            _ => interest,
        }
    }

    /// Whether the condition is met when its path starts at `start`.
    pub fn holds(&self, start: Node<'_>) -> bool {
        self.find(start).next().is_none() == self.is_absent
    }

    /// Returns the values that pass the test when its path starts at `start`.
    pub fn find<'s>(&'s self, start: Node<'s>) -> impl Iterator<Item = Node<'s>> {
        let mut nodes = start.select(&self.path);
        if let Some(prefix) = &self.key_prefix {
            let is_meant = |node: &Node| node.key().is_some_and(|key| key.starts_with(prefix));
            nodes = nodes.into_iter().flat_map(Node::children).filter(is_meant).collect();
        }
        nodes.into_iter().filter(|node| match &self.test {
            Test::Present => !node.is_null(),
            Test::OneOf(values) => node.scalar().is_some_and(|text| values.contains(&*text)),
            Test::Matches(pattern) => node.as_str().is_some_and(|text| pattern.matches(text)),
        })
    }
}

/// Describes the condition in words, for the rule's generated manual.
impl fmt::Display for FieldTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} value at `{}`", if self.is_absent { "no" } else { "a" }, self.path)?;
        if let Some(prefix) = &self.key_prefix {
            write!(f, ", under a key that starts with `{prefix}`,")?;
        }
        match &self.test {
            Test::Present => write!(f, " that is not null"),
            Test::OneOf(values) => write!(f, " that is {}", either(values)),
            Test::Matches(pattern) => write!(f, " that matches `{}`", pattern.text),
        }
    }
}

/// Joins alternatives with "or", as Markdown code.
pub fn either<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    items.into_iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(" or ")
}

/// Returns the path and key prefix that `path`, `annotation` or `label` stands for, or `None` if
/// none of them is given.
pub fn place(
    path: Option<String>,
    annotation: Option<String>,
    label: Option<String>,
    subject: SubjectKind,
    each: Option<&str>,
) -> Result<Option<(String, Option<String>)>, String> {
    match (path, annotation, label) {
        (None, None, None) => Ok(None),
        (Some(path), None, None) => {
            check_test_path(&path, subject, each).map_err(|cause| format!("/path: {cause}"))?;
            Ok(Some((path, None)))
        }
        (None, Some(key), None) => metadata("annotation", &key).map(Some),
        (None, None, Some(key)) => metadata("label", &key).map(Some),
        (.., label) => {
            let key = label.map_or("annotation", |_| "label");
            Err(format!("/{key}: give only one of `path`, `annotation` and `label`"))
        }
    }
}

/// The path and key prefix that an `annotation` or a `label` stands for.
fn metadata(key_name: &str, key: &str) -> Result<(String, Option<String>), String> {
    let prefix = key.strip_suffix('*');
    if !prefix.unwrap_or(key).chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c)) {
        return Err(format!(
            "/{key_name}: expected a key such as example.com/old or example.com/*"
        ));
    }
    Ok(match prefix {
        Some(prefix) => (format!("/metadata/{key_name}s"), Some(prefix.into())),
        None => (format!("/metadata/{key_name}s/{}", escape(key)), None),
    })
}

/// Checks a condition's path, which may start at an item of `each`.
fn check_test_path(
    path: &str,
    subject: SubjectKind,
    each: Option<&str>,
) -> Result<(), &'static str> {
    match each.filter(|_| !path.starts_with('/')) {
        // Catch dots used as separators. No item has the key `resources.limits`, so it would always
        // count as absent.
        Some(_) if path.split('/').next().is_some_and(|step| step.contains('.')) => {
            Err("expected steps with `/` between them, such as resources/limits")
        }
        Some(each) => check_path(&format!("{each}/{path}"), subject),
        None => check_path(path, subject),
    }
}

/// Refuses a path that would silently match nothing, or take too long to follow.
pub fn check_path(path: &str, subject: SubjectKind) -> Result<(), &'static str> {
    let steps: Vec<_> = path.split('/').skip(1).collect();
    let splits_a_key = |steps: &[&str]| match steps {
        ["metadata", "annotations" | "labels", key, rest] => *key != "**" && *rest != "**",
        _ => false,
    };
    let is_escape = |rest: &str| rest.starts_with(['0', '1']);
    Err(if !path.starts_with('/') || steps.contains(&"") {
        "expected a JSON pointer such as /spec/ports/*/name"
    } else if !path.split('~').skip(1).all(is_escape) {
        "write `~` in a key as `~0`"
    } else if steps.windows(4).any(splits_a_key) {
        "write `/` in a key as `~1`, or use `annotation` or `label`"
    } else if steps.iter().any(|step| step.contains('*') && !["*", "**"].contains(step)) {
        "`*` and `**` must be whole steps, as in /spec/ports/*/name"
    } else if path.matches("**").count() > 1 || steps.len() > MAX_STEPS {
        "it may have one `**` and 64 steps at most"
    } else if subject == SubjectKind::Pod
        && !matches!(steps[..], ["metadata" | "spec" | "*" | "**", ..])
    {
        "a pod has only /metadata and /spec"
    } else {
        return Ok(());
    })
}
