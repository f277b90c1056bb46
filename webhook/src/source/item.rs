//! The items that the readers of files and clusters produce.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::audit_log::Call;
use super::{Declaration, Gap, Referent, Site, Source};
use crate::budget::Budget;
use crate::subject::Object;
use crate::subject::helm::Release;

/// The maximum number of problems that are reported individually for one list, or for one batch of
/// a stream.
const MOST_PROBLEMS: usize = 1000;

pub enum Item<'a> {
    Object(Box<Entry<'a>>),
    /// An event in an API server's audit log. It holds None for a call that is ignored, such as a
    /// request for `/healthz` or one made by the control plane.
    Event(Option<Box<Call>>),
    /// A stored revision of a Helm release. The other revisions decide whether it is the current
    /// one.
    HelmRevision(Release, HelmRecord),
    /// An object that deploys a chart or a folder, such as a HelmRelease. It is rendered after all
    /// files have been read.
    Declaration(Box<Declaration>),
    /// A Helm values file, by real path. It is reported as not judged if no chart is rendered with
    /// it.
    Values(PathBuf, Source),
    /// An object that a HelmRelease or a similar object may refer to by name, such as a ConfigMap
    /// of values or a Flux GitRepository.
    Referent(Box<Referent>),
    /// A custom API that the cluster serves, as `GROUP/VERSION/KIND`. Charts may test for it.
    CustomApi(String),
    Unjudged(Gap, Option<Source>),
    Problem(Problem),
    Notice(String),
    /// A notice that a folder was not rendered. Notices with the same `command` and `cause` are
    /// merged into one that lists each `place`.
    NotRendered {
        notice: String,
        command: String,
        cause: String,
        place: String,
    },
    /// A document that has nothing to do with Kubernetes.
    Skipped,
    /// A whole file that has nothing to do with Kubernetes, such as an image or an unrelated
    /// script.
    Unrelated,
    /// Text that may or may not be about Kubernetes, such as a script. The items in `reading` are
    /// checked first. If any of them counts as an object, `if_related` is added to the run, and
    /// otherwise `if_unrelated` is.
    Guess {
        reading: Vec<Self>,
        if_related: Vec<Self>,
        if_unrelated: Vec<Self>,
    },
    /// Several ways to read the same text, such as the branches of a template.
    Variants(Vec<Vec<Self>>),
}

/// An object to run the rules on, with where it was found and whether it is checked together with
/// other objects.
pub struct Entry<'a> {
    pub object: Object<'a>,
    pub site: Site<'a>,
    pub role: Role,
    /// The limits on work and memory for the document that the object is in.
    pub budget: &'a Budget,
}

/// How an object takes part in a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The object is checked together with the other objects, and their rules can see it.
    Object,
    /// The object is checked together with the others, but it duplicates one of them. An example is
    /// the manifest stored in a Helm release.
    Copy,
    /// The object is not checked, but the rules of other objects can see it. An example is a
    /// finished Job.
    Context,
    /// The value is not a whole Kubernetes object, as with a patch or Helm values. It is checked
    /// without looking at other objects.
    Alone {
        /// Whether the value is known to be about Kubernetes. If not, it is counted as an object
        /// only if a rule finds something in it.
        is_related: bool,
        /// Whether the file may be unrelated to Kubernetes. If so, exceeding a limit is not
        /// reported as a problem.
        is_optional: bool,
    },
}

/// The encoded release that Helm stores in a Secret or ConfigMap.
pub struct HelmRecord {
    pub data: String,
    /// The record's location, if it was read from a file.
    pub source: Option<Source>,
    /// The kinds that have no namespace, if the record was read from a cluster.
    pub cluster_scoped: Option<Arc<HashSet<String>>>,
}

/// Input that could not be checked. Any problem makes the run incomplete.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.iter().try_for_each(|source| write!(f, "{source}: "))?;
        f.write_str(&self.message)
    }
}

impl<'a> Item<'a> {
    pub fn object(object: Object<'a>, site: Site<'a>, role: Role, budget: &'a Budget) -> Self {
        Self::Object(Box::new(Entry { object, site, role, budget }))
    }

    pub fn problem(source: impl Into<Option<Source>>, message: impl Into<String>) -> Self {
        Self::Problem(Problem { source: source.into(), message: message.into() })
    }

    pub fn unjudged(gap: Gap, source: Source) -> Self {
        Self::Unjudged(gap, Some(source))
    }
}

/// Limits the number of reported input errors. The first thousand are passed on, and the rest are
/// summed up in one final error that gives their count.
#[derive(Default)]
pub struct ProblemLimit {
    count: usize,
    first_held: Option<Problem>,
}

impl ProblemLimit {
    pub fn pass<'a>(&mut self, item: Item<'a>) -> Option<Item<'a>> {
        let Item::Problem(problem) = item else { return Some(item) };
        self.count += 1;
        if self.count <= MOST_PROBLEMS {
            return Some(Item::Problem(problem));
        }
        self.first_held.get_or_insert(problem);
        None
    }

    pub fn finish<'a>(self) -> Option<Item<'a>> {
        let mut problem = self.first_held?;
        if let more @ 1.. = self.count - MOST_PROBLEMS - 1 {
            problem.message += &format!("; {more} more problems that follow are not shown");
        }
        Some(Item::Problem(problem))
    }
}
