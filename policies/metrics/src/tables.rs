//! Reads the tables in `data/`, and finds the rows that a PromQL selector is affected by.

use std::sync::OnceLock;

use foghorn_queries::Selector;
use foghorn_sdk::{Row, Table};
use regex_lite::Regex;

use crate::life::Life;

pub(crate) static NAMES: Entries =
    Entries::new(include_str!("../data/names.tsv"), Entry::of_metric);
pub(crate) static LABELS: Entries =
    Entries::new(include_str!("../data/labels.tsv"), Entry::of_label);

/// The suffixes of a histogram's series. A summary has the same suffixes, except `_bucket`.
pub(crate) const SUFFIXES: [&str; 4] = ["", "_sum", "_count", "_bucket"];

/// The prefixes of metrics that other programs export too.
const SHARED: [&str; 2] = ["rest_client_", "scrape_error"];

/// A `job` label that contains one of these may be a Kubernetes component. `$` and `{{` start
/// variables.
const JOBS: [&str; 9] =
    ["kube", "apiserver", "scheduler", "controller-manager", "k8s", "k3s", "rke2", "$", "{{"];

/// A table that parses each row at most once, because one dashboard can cause thousands of lookups.
pub(crate) struct Entries {
    pub(crate) table: Table,
    read: fn(Row) -> Entry,
    index: OnceLock<Vec<Slot>>,
}

struct Slot {
    metric: &'static str,
    row: Row,
    entry: OnceLock<Entry>,
}

impl Entries {
    const fn new(text: &'static str, read: fn(Row) -> Entry) -> Self {
        Self { table: Table::new(text), read, index: OnceLock::new() }
    }

    fn index(&self) -> &[Slot] {
        let slot = |row: Row| Slot { metric: row.get("metric"), row, entry: OnceLock::new() };
        self.index.get_or_init(|| self.table.rows().map(slot).collect())
    }

    fn entry<'t>(&self, slot: &'t Slot) -> &'t Entry {
        slot.entry.get_or_init(|| (self.read)(slot.row))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Entry> {
        self.index().iter().map(|slot| self.entry(slot))
    }

    pub(crate) fn about(&self, metric: &str) -> impl Iterator<Item = &Entry> {
        let index = self.index();
        let rest = &index[index.partition_point(|slot| slot.metric < metric)..];
        rest.iter().take_while(move |slot| slot.metric == metric).map(|slot| self.entry(slot))
    }

    /// Returns the entries for the metrics that a selector names and reads, each with the name as
    /// written.
    pub(crate) fn read_by<'q>(&self, selector: &Selector<'q>) -> Vec<(&Entry, &'q str)> {
        let mut found = Vec::new();
        for written in selector.spelt() {
            for metric in SUFFIXES.iter().filter_map(|suffix| written.strip_suffix(suffix)) {
                let entries = self.about(metric).filter(|entry| entry.is_read_by(selector));
                found.extend(entries.map(|entry| (entry, written)));
            }
        }
        found
    }
}

/// A row of either table: a metric or a label that is being retired.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) metric: &'static str,
    /// `counter`, `gauge`, `histogram` or `summary`.
    pub(crate) shape: &'static str,
    life: &'static str,
    /// The metric or label to use instead, if there is one.
    pub(crate) successor: &'static str,
    /// The release that brought the successor; empty if that is 1.16 or earlier.
    pub(crate) since: &'static str,
    pub(crate) advice: &'static str,
    /// The label that is being retired. Empty for a row of `NAMES`, which is about a whole metric.
    pub(crate) label: &'static str,
    /// A regular expression for the label's values that are removed. Empty if the whole label is
    /// removed.
    pub(crate) values: &'static str,
    compiled_values: OnceLock<Regex>,
}

impl Entry {
    fn of_metric(row: Row) -> Self {
        Self {
            metric: row.get("metric"),
            shape: row.get("type"),
            life: row.get("life"),
            successor: row.get("successor"),
            since: row.get("since"),
            advice: row.get("advice"),
            label: "",
            values: "",
            compiled_values: OnceLock::new(),
        }
    }

    fn of_label(row: Row) -> Self {
        Self { label: row.get("label"), values: row.get("values"), ..Self::of_metric(row) }
    }

    /// The cells that identify this row in its table.
    pub(crate) fn key(&self) -> [&'static str; 3] {
        [self.metric, self.label, self.values]
    }

    pub(crate) fn life(&self) -> Life {
        Life::parse(self.life).expect("a test parses the life of every row")
    }

    /// Whether this value of the label is removed.
    pub(crate) fn loses(&self, value: &str) -> bool {
        let compile = || Regex::new(&format!("^(?:{})$", self.values)).expect("a test compiles it");
        self.compiled_values.get_or_init(compile).is_match(value)
    }

    /// Whether a selector reads any series of this metric, from a job that may be a Kubernetes
    /// component.
    pub(crate) fn is_read_by(&self, selector: &Selector) -> bool {
        let suffixes = match self.shape {
            "histogram" => &SUFFIXES[..],
            "summary" => &SUFFIXES[..3],
            _ => &SUFFIXES[..1],
        };
        let is_shared = SHARED.iter().any(|start| self.metric.starts_with(start));
        suffixes.iter().any(|suffix| selector.selects(self.metric, suffix))
            && !(is_shared && names_another_job(selector))
    }
}

fn names_another_job(selector: &Selector) -> bool {
    let jobs = selector.matchers.iter().filter(|matcher| matcher.label == "job");
    jobs.filter(|job| job.operator.starts_with('=')).any(|job| {
        job.value.contains(char::is_alphabetic) && !JOBS.iter().any(|word| job.value.contains(word))
    })
}
