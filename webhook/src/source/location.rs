//! The location of a finding: in a file, in a live cluster or in an audit log.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::contract::Identity;

#[derive(Clone)]
pub enum Location {
    /// In the object of an admission request or of a policy's test case.
    Given {
        /// Whether the finding's path does not exist in the object, which is a bug in the policy.
        is_dangling: bool,
    },
    File {
        source: Source,
        snippet: Option<Snippet>,
        /// Whether a fix can be written back to the file.
        is_editable: bool,
    },
    Live {
        /// The tool or field manager that must make the change, if known.
        owner: Option<Owner>,
        /// The live object with the finding. An audit clears this once it has moved the finding to
        /// the object's controller.
        link: Option<Arc<Link>>,
        /// The Helm release, if the finding is in a release's stored manifest.
        release: Option<Source>,
        /// Whether the object itself has the finding, and not only the objects that it controls.
        is_own: bool,
        /// How many of the objects that it controls have the same finding, by kind.
        folded: BTreeMap<String, usize>,
    },
    /// In the API calls that an audit log records.
    Call {
        /// The location of the first call in the log.
        source: Source,
        user: String,
        /// The user, and the program that made the calls.
        caller: String,
        count: usize,
        /// The time of the last call, in RFC 3339 format.
        last_seen: Option<String>,
    },
}

impl Location {
    pub const GIVEN: Self = Self::Given { is_dangling: false };

    /// Creates a location in a file, with no snippet and no fix.
    pub fn at(source: &Source) -> Self {
        Self::File { source: source.clone(), snippet: None, is_editable: false }
    }

    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Given { .. } => None,
            Self::File { source, .. } | Self::Call { source, .. } => Some(source),
            Self::Live { release, .. } => release.as_ref(),
        }
    }

    pub fn snippet(&self) -> Option<&Snippet> {
        match self {
            Self::File { snippet, .. } => snippet.as_ref(),
            _ => None,
        }
    }

    /// Returns the tool, field manager or client that must make the change, if known.
    pub fn owner(&self) -> Option<String> {
        match self {
            Self::Given { .. } | Self::File { .. } => None,
            Self::Live { owner, .. } => owner.as_ref().map(Owner::to_string),
            Self::Call { caller, .. } => Some(caller.clone()),
        }
    }

    /// Returns how many controlled objects have the same finding, by kind, or None if there are
    /// none.
    pub fn folded(&self) -> Option<&BTreeMap<String, usize>> {
        match self {
            Self::Live { folded, .. } if !folded.is_empty() => Some(folded),
            _ => None,
        }
    }

    /// Returns the number of objects or API calls that the finding represents.
    pub fn count(&self) -> usize {
        match self {
            Self::Given { .. } | Self::File { .. } => 1,
            Self::Live { is_own, folded, .. } => {
                usize::from(*is_own) + folded.values().sum::<usize>()
            }
            Self::Call { count, .. } => *count,
        }
    }
}

/// The party that must make a change to a live object.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// The Argo CD application, Flux object or Helm release that deploys the object.
    Tool(String),
    /// The field manager that wrote the object, such as kubectl. This names a program, not a team
    /// or an application.
    Manager(String),
}

impl Owner {
    /// Parses the `owner` field of a saved report.
    pub fn from_saved(text: String) -> Self {
        text.strip_prefix("manager ")
            .map(|name| Self::Manager(name.into()))
            .unwrap_or(Self::Tool(text))
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tool(name) => f.write_str(name),
            Self::Manager(name) => write!(f, "manager {name}"),
        }
    }
}

/// The identity and controller of a live object. An audit uses these links to report a finding
/// once, on the outermost controller.
#[derive(Clone)]
pub struct Link {
    pub uid: String,
    pub identity: Identity,
    /// The uid and identity of the object's controller.
    pub controller: Option<(String, Identity)>,
    pub owner: Option<Owner>,
    /// The rules in the object's `foghorn.dev/ignore` annotation. They also apply to the objects
    /// that it controls.
    pub ignored: Vec<String>,
}

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The template or kustomization that the text was rendered from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl Source {
    /// Returns the place to open in an editor. For rendered output, that is the file that it was
    /// rendered from.
    pub fn in_repository(&self) -> Self {
        self.origin
            .as_deref()
            .filter(|_| self.file.starts_with('<'))
            .map_or_else(|| self.clone(), Self::file)
    }

    /// Returns the file and line in the repository, without the overlay or chart that rendered it.
    pub fn as_written(&self) -> Self {
        let place = self.in_repository();
        Self { line: place.line.or(Some(1)), origin: None, ..place }
    }

    /// Creates a location for a whole file.
    pub fn file(name: &str) -> Self {
        Self { file: name.into(), ..Self::default() }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))
    }
}

/// The part of a source line to show.
#[derive(Clone, Debug)]
pub struct Snippet {
    pub text: String,
    /// The bytes of `text` to underline.
    pub highlight: Range<usize>,
}
