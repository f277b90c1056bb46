//! Subjects, and the types that describe them. A subject is the data that a policy is given to
//! check: a whole object, a pod template in it, or a document embedded in it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubjectKind {
    Object,
    Pod,
    Document,
}

/// The API version, kind, namespace and name of an object. A missing part is an empty string.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity {
    pub api_version: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Identity {
    /// Returns the kind, namespace and name, which identify the object in every API version.
    pub fn names(&self) -> [String; 3] {
        [&self.kind, &self.namespace, &self.name].map(String::clone)
    }
}

/// The source from which the host learnt which API version a client uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    File,
    Request,
    HelmRelease,
    ManagedFields,
    LastApplied,
}

/// An API version that a client used for an object.
#[derive(Clone, Debug)]
pub struct WrittenAs {
    pub api_version: String,
    pub evidence: Evidence,
    pub writer: Option<String>,
    pub pointer: String,
}

/// The input to one `evaluate` call of a policy: an object, a pod template or an embedded document,
/// with the rules to run on it.
#[derive(Clone)]
pub struct Subject {
    pub kind: SubjectKind,
    pub json: String,
    pub identity: Identity,
    pub owner: Identity,
    pub pointer: String,
    pub written_as: Vec<WrittenAs>,
    pub defaulted: bool,
    pub parts: Vec<String>,
    /// The rules to run, as indexes into the policy's list of rules.
    pub rules: Vec<u32>,
}

/// Returns `group/version`, or the version alone for the core group.
pub fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.into() } else { format!("{group}/{version}") }
}

/// Returns the group of an API version, or an empty string for the core group.
pub fn api_group(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Prints the kind, namespace and name, such as `Deployment shop/checkout`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.kind.is_empty() { "config file" } else { &self.kind })?;
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => Ok(()),
            ("", name) => write!(f, " {name}"),
            (namespace, name) => write!(f, " {namespace}/{name}"),
        }
    }
}
