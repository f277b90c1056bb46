//! Lets a rule look up other objects than its subject.

use std::ops::Deref;

use crate::bindings::foghorn::policy::related::{self as host, Filter, Query};
use crate::bindings::foghorn::policy::types;
use crate::{Node, Tree};

/// Objects of one kind that a rule needs. List it in [`Policy::needs`](crate::Policy::needs), and ask
/// it for objects in the rule. Such a rule runs in `check` and `audit`, and not in admission.
///
/// ```
/// use foghorn_sdk::{Need, Report, Subject};
///
/// const PODS: Need = Need::in_namespace("/Pod", &["/metadata/labels", "/spec/hostNetwork"]);
///
/// fn check(service: &Subject, report: &mut Report) {
///     let Some(selector) = service.at("/spec/selector") else { return };
///     for pod in PODS.selected_by(selector).iter().filter(|pod| pod.at("/spec/hostNetwork").is_some()) {
///         report.flag(selector, format!("it selects {}, on the host's network", pod.name()), "Move it.");
///     }
/// }
/// ```
///
/// In a native unit test there are no other objects. Write cases for `foghorn policy test` instead.
#[derive(Clone, Copy, Debug)]
pub struct Need<'a> {
    kind: &'a str,
    scope: types::Scope,
    reads: &'a [&'a str],
    optional: bool,
    namespace: Option<&'a str>,
    limit: Option<u32>,
}

/// Another object, with only the fields that the [`Need`] reads. A finding cannot point into it.
#[derive(Clone, Copy, Debug)]
pub struct Related(Node<'static>);

impl Deref for Related {
    type Target = Node<'static>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Related {
    /// Its kind, without the group.
    pub fn kind(self) -> &'static str {
        self.text("/kind").unwrap_or_default()
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.text("/metadata/name").unwrap_or_default()
    }

    /// Its namespace; empty if it has none.
    pub fn namespace(self) -> &'static str {
        self.text("/metadata/namespace").unwrap_or_default()
    }
}

impl<'a> Need<'a> {
    /// Asks for the objects of a kind that are in the same namespace as the object being checked.
    /// `kind` is `group/Kind`, or `/Kind` in the core group. `reads` lists the fields that the rule
    /// uses.
    pub const fn in_namespace(kind: &'a str, reads: &'a [&'a str]) -> Self {
        let scope = types::Scope::Namespace;
        Self { kind, scope, reads, optional: false, namespace: None, limit: None }
    }

    /// Like [`in_namespace`](Self::in_namespace), but for all namespaces, or for a cluster-scoped
    /// kind.
    pub const fn in_cluster(kind: &'a str, reads: &'a [&'a str]) -> Self {
        Self { scope: types::Scope::Cluster, ..Self::in_namespace(kind, reads) }
    }

    /// Lets the rule run where these objects are not available, as in admission. Its queries then
    /// return nothing.
    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Limits a query on a cluster-wide need to one namespace.
    pub const fn within(self, namespace: &'a str) -> Self {
        Self { namespace: Some(namespace), ..self }
    }

    /// Limits the number of objects that a query returns.
    pub const fn at_most(self, limit: u32) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Whether all objects of this kind were listed from a cluster. Only then does a missing object
    /// prove anything.
    pub fn is_complete(self) -> bool {
        cfg!(target_arch = "wasm32") && host::is_complete(self.kind)
    }

    /// Returns all the objects, sorted by namespace and name.
    pub fn all(self) -> Vec<Related> {
        self.find(Filter::All)
    }

    /// Returns the object with this name.
    pub fn named(self, name: &str) -> Option<Related> {
        self.at_most(1).with("/metadata/name", name).pop()
    }

    /// Returns the objects that have this text at a pointer, in which `*` is any key or index.
    pub fn with(self, pointer: &str, text: &str) -> Vec<Related> {
        self.find(Filter::Equals((pointer.into(), text.into())))
    }

    /// Returns the objects whose labels match a [`Selector`](crate::Selector).
    pub fn selected_by(self, selector: Node<'_>) -> Vec<Related> {
        self.selected_at("/metadata/labels", selector)
    }

    /// Returns the objects whose labels at a pointer, such as a pod template's labels, match a
    /// selector.
    pub fn selected_at(self, pointer: &str, selector: Node<'_>) -> Vec<Related> {
        self.find(Filter::SelectedBy((pointer.into(), selector.to_value().to_string())))
    }

    /// Returns the objects whose selector, at a pointer, matches these labels. `None` means no
    /// labels.
    pub fn selecting(self, pointer: &str, labels: Option<Node<'_>>) -> Vec<Related> {
        let labels = labels.map_or_else(|| "{}".into(), |labels| labels.to_value().to_string());
        self.find(Filter::Selecting((pointer.into(), labels)))
    }

    fn find(self, filter: Filter) -> Vec<Related> {
        if !cfg!(target_arch = "wasm32") {
            return Vec::new();
        }
        let (kind, namespace) = (self.kind.into(), self.namespace.map(Into::into));
        // Leaking is safe, because an instance lives for one object and all its memory is then
        // freed.
        let parse = |json: String| {
            let tree = Tree::parse(json.leak()).expect("the host hands over JSON");
            Related(Box::leak(Box::new(tree)).root())
        };
        let query = Query { kind, namespace, filter, limit: self.limit };
        host::find(&query).into_iter().map(parse).collect()
    }

    pub(crate) fn declared(self) -> types::Need {
        let reads = self.reads.iter().map(ToString::to_string).collect();
        let Self { kind, scope, optional, .. } = self;
        types::Need { kind: kind.into(), scope, reads, optional }
    }
}

/// Returns the current time, in seconds since 1970 in UTC.
pub fn now() -> u64 {
    match cfg!(target_arch = "wasm32") {
        true => crate::bindings::foghorn::policy::host::now(),
        false => std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
    }
}
