//! Finds the settings in an object which show that a known bug (a fault) affects its cluster.

use std::cell::OnceCell;

use foghorn_flags::gate_settings::{self, Value};
use foghorn_flags::{Invocation, mentions, proxy_mode};
use foghorn_queries::{Query, Selector};
use foghorn_sdk::{Interest, Node, Subject};

use crate::fields::Fields;
use crate::layout::Layout;
use crate::setting::Setting;

/// One way to tell that a fault affects a cluster. It comes from the `exposed` list in the fault's
/// file.
pub(crate) struct Exposure {
    pub message: &'static str,
    pub sign: Sign,
    /// The cluster layouts that the fault does not affect, even if they show the sign.
    pub unless_nodes: &'static [Layout],
}

/// The setting or field that shows that a cluster is exposed.
#[allow(dead_code, reason = "the data need not use every variant")]
pub(crate) enum Sign {
    Fields(Fields),
    ProxyMode(&'static str),
    /// A feature gate that is explicitly set.
    Gate {
        name: &'static str,
        on: bool,
    },
    Setting(Setting),
    /// A query of a metric whose name starts with one of these.
    Metrics(&'static [&'static str]),
}

/// A value which shows that the fault affects the cluster.
pub(crate) struct Hit<'a> {
    pub node: Node<'a>,
    /// The words to point at, if the value is a longer text.
    pub excerpt: Option<String>,
    pub certain: bool,
}

/// A subject, and the command lines in it, which are read once for all the faults.
pub(crate) struct Scan<'a> {
    pub subject: &'a Subject<'a>,
    invocations: OnceCell<Vec<Invocation<'a>>>,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, invocations: OnceCell::new() }
    }

    pub(crate) fn invocations(&self) -> &[Invocation<'a>] {
        self.invocations.get_or_init(|| foghorn_flags::cluster_invocations(self.subject))
    }
}

impl Sign {
    pub(crate) fn interests(&self) -> Vec<Interest> {
        match self {
            Self::Fields(fields) => fields.interests(),
            Self::ProxyMode(mode) => proxy_mode::interests(mode),
            Self::Gate { name, .. } => mentions_of(&[name.to_string()], &[name.to_string()]),
            Self::Setting(setting) => setting.interests(),
            Self::Metrics(prefixes) => foghorn_queries::interests(prefixes.iter().copied()),
        }
    }

    pub(crate) fn find<'s>(&self, scan: &'s Scan) -> Vec<Hit<'s>> {
        match self {
            Self::Fields(fields) => fields.find(scan.subject),
            Self::ProxyMode(mode) => proxy_modes(scan.subject, mode),
            Self::Gate { name, on } => gates(scan, name, *on),
            Self::Setting(setting) => setting.find(scan),
            Self::Metrics(prefixes) => Vec::from_iter(first_query(scan.subject, prefixes)),
        }
    }
}

/// Returns rule filters for any text that has one of the words, and for any mapping that has one of
/// the keys.
pub(crate) fn mentions_of(words: &[String], keys: &[String]) -> Vec<Interest> {
    let in_key = |key| Interest::object().at(format!("/**/{key}")).outside_parts();
    mentions(words, words)
        .chain(keys.iter().map(in_key).flat_map(Interest::bare_or_embedded))
        .collect()
}

fn proxy_modes<'a>(subject: &'a Subject, mode: &str) -> Vec<Hit<'a>> {
    let choices = proxy_mode::choices(subject, mode).into_iter();
    let hit = |choice: proxy_mode::Choice<'a>| Hit {
        node: choice.node,
        excerpt: choice.excerpt,
        certain: choice.certain,
    };
    choices.map(hit).collect()
}

fn gates<'s>(scan: &'s Scan, name: &str, on: bool) -> Vec<Hit<'s>> {
    gate_settings::all(scan.subject, scan.invocations())
        .filter(|setting| setting.gate == name && setting.value == Value::Bool(on))
        .map(|setting| Hit {
            node: setting.node,
            excerpt: setting.excerpt.map(String::from),
            certain: setting.certain,
        })
        .collect()
}

/// Finds the first query that reads one of these metrics. The result is never certain, because the
/// series may come from another cluster.
fn first_query<'a>(subject: &'a Subject, prefixes: &[&str]) -> Option<Hit<'a>> {
    let mut queries =
        foghorn_queries::search(subject).into_iter().filter(|found| !found.is_record());
    queries.find_map(|found| {
        let is_wanted = |name: &&str| {
            // The pattern `kubelet_volume_stats_.*` spells the name without its last underscore.
            let is_pattern = |prefix: &str| {
                *name == prefix.trim_end_matches('_') && found.value.contains(prefix)
            };
            prefixes.iter().any(|prefix| name.starts_with(prefix) || is_pattern(prefix))
        };
        let query = Query::parse(&found.value);
        let name = query.selectors.iter().flat_map(Selector::spelt).find(is_wanted)?;
        let excerpt = Some(found.excerpt(name, name).into());
        Some(Hit { node: found.node, excerpt, certain: false })
    })
}
