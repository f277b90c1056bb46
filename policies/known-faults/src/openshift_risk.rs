//! The update risks that OpenShift has matched against its own cluster.

use std::collections::{BTreeMap, BTreeSet};

use foghorn_sdk::{Interest, Node, Release, Report, Rule, Stage, Subject, Table, Timeline};

pub(crate) const RULE: Rule = Rule {
    id: "openshift-risk",
    summary: "OpenShift does not recommend an update, or blocks it",
    manual: r"
OpenShift checks the known risks of each update against the cluster, and writes the result to the
status of its ClusterVersion object. This rule reports that status at the Kubernetes release that
the update leads to.

### What to do

Read the risk with `oc adm upgrade --include-not-recommended`, and prefer an update that OpenShift
recommends. If the cluster is not upgradeable, resolve the cause that `oc adm upgrade` shows.

### What is matched

- Each risk of an update whose `Recommended` condition is not `True` is a warning, with OpenShift's
  name, message and link for it. It is only likely if OpenShift could not evaluate the risk.
- If a newer update to the same minor version is recommended, the risks of the older updates are
  folded into one note.
- `Upgradeable=False` is a warning for every later minor version, because OpenShift refuses to start
  such an update.

The status lists only the updates in the cluster's channel. To see the risks of the next minor
version, switch to its channel with `oc adm upgrade channel`.
",
    sources: &["https://github.com/openshift/api/blob/master/config/v1/types_cluster_version.go"],
    timeline: None,
    interests,
    check,
};

const KIND: &str = "config.openshift.io/ClusterVersion";
const RELEASES: Table = Table::new(include_str!("../../platforms/data/openshift.tsv"));

/// OpenShift's messages can be whole paragraphs. They are cut to this many bytes.
const LONGEST_MESSAGE: usize = 400;

/// The host accepts 1,000 findings, and no real cluster comes near this many risks.
const MOST_RISKS: usize = 200;

/// An OpenShift minor version, such as 4.19.
type Minor = Release;

/// A version such as `4.19.3` or `4.20.0-rc.1`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version<'a> {
    minor: Minor,
    patch: u32,
    is_final: bool,
    /// The number that ends a pre-release, which orders `rc.10` after `rc.9`.
    build: (&'a str, u32),
    text: &'a str,
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (numbers, suffix) = text.split_once('-').unwrap_or((text, ""));
        let (minor, patch) = numbers.rsplit_once('.')?;
        let (stage, build) = suffix.rsplit_once('.').unwrap_or((suffix, ""));
        Some(Self {
            minor: minor.parse().ok()?,
            patch: patch.parse().ok()?,
            is_final: suffix.is_empty(),
            build: (stage, build.parse().unwrap_or_default()),
            text,
        })
    }
}

/// The updates to one minor version.
#[derive(Default)]
struct Updates<'a> {
    newest_recommended: Option<Version<'a>>,
    not_recommended: BTreeMap<Version<'a>, Node<'a>>,
}

fn interests() -> Vec<Interest> {
    let status = |path: &str| Interest::object().kinds([KIND]).at(format!("/status/{path}"));
    vec![
        status("conditionalUpdates/*"),
        status("conditions/*/type").one_of(["Upgradeable"]).beside("status", ["False"]),
    ]
}

fn check(subject: &Subject, report: &mut Report) {
    let Some(status) = subject.at("/status").filter(|_| subject.is_one_of(&[KIND])) else { return };
    // The operator lists the updates that start from the desired version, even if the cluster has
    // not reached it yet.
    let current = status.text("desired/version").or_else(|| status.text("history/0/version"));
    let current = current.and_then(Version::parse).map(|version| version.minor);
    check_upgradeable(status, current, report);
    for (minor, updates) in updates_by_minor(status) {
        if !updates.not_recommended.is_empty()
            && let Some(release) = kubernetes_release(Some(minor), report)
        {
            check_updates(status, &updates, release, current == Some(minor), report);
        }
    }
}

fn check_upgradeable(status: Node, current: Option<Minor>, report: &mut Report) {
    if let Some(upgradeable) = condition(status, "Upgradeable")
        && let Some(value) =
            upgradeable.get("status").filter(|value| value.as_str() == Some("False"))
        && let Some(release) = kubernetes_release(current, report)
    {
        let reason = upgradeable.text("reason").unwrap_or("no reason given");
        let message = format!("the cluster is not upgradeable ({reason}){}", quote(upgradeable));
        let timeline = Timeline::new().then(next(release), Stage::Deprecated);
        report
            .flag(value, message, "Resolve the cause, which `oc adm upgrade` shows in full.")
            .timeline(
                timeline.saying_only("OpenShift refuses to update to the next minor version"),
            );
    }
}

fn updates_by_minor(status: Node<'_>) -> BTreeMap<Minor, Updates<'_>> {
    let mut by_minor = BTreeMap::<_, Updates>::new();
    let available = status.items("availableUpdates").map(|update| (update, update, true));
    let conditional = status.items("conditionalUpdates").filter_map(|update| {
        Some((update, update.get("release")?, status_of(update, "Recommended") == Some("True")))
    });
    for (update, release, is_recommended) in available.chain(conditional) {
        let Some(version) = release.text("version").and_then(Version::parse) else { continue };
        let updates = by_minor.entry(version.minor).or_default();
        if is_recommended {
            updates.newest_recommended = updates.newest_recommended.max(Some(version));
        } else {
            updates.not_recommended.insert(version, update);
        }
    }
    by_minor
}

/// Reports each risk once, at the newest update that has it.
fn check_updates(
    status: Node,
    updates: &Updates,
    release: Release,
    is_current: bool,
    report: &mut Report,
) {
    let mut timeline = Timeline::new()
        .then(release, Stage::Deprecated)
        .saying_only("OpenShift does not recommend the update");
    if is_current {
        // An upgrade to a later minor version need not go through this update.
        timeline = timeline.then(next(release), Stage::Available);
    }
    let (mut seen, mut avoidable) = (BTreeSet::new(), Vec::new());
    for (version, &update) in updates.not_recommended.iter().rev() {
        for risk in risks(status, update) {
            if seen.len() == MOST_RISKS || !seen.insert(risk.name) {
                continue;
            }
            if updates.newest_recommended >= Some(*version) {
                avoidable.push(risk);
                continue;
            }
            let details = risk.details.map(quote).unwrap_or_default();
            let message = format!("OpenShift {} has the risk {}{details}", version.text, risk.name);
            let link = risk.details.and_then(|details| details.text("url"));
            let link = link.map(|url| format!("Read {url} before you accept the risk. "));
            let advice = match updates.newest_recommended {
                Some(older) => format!("The newest recommended update is {}.", older.text),
                None => format!("No update to {} is recommended yet.", version.minor),
            };
            report
                .flag(risk.node, message, link.unwrap_or_default() + &advice)
                .timeline(timeline.clone())
                .likely_if(status_of(update, "Recommended") != Some("False"));
        }
    }
    if let (Some(first), Some(recommended)) = (avoidable.first(), updates.newest_recommended) {
        let names = Vec::from_iter(avoidable.iter().map(|risk| risk.name)).join(", ");
        let message =
            format!("older updates to OpenShift {} have risks: {names}", recommended.minor);
        let timeline = Timeline::new().then(release, Stage::Changed);
        report
            .flag(
                first.node,
                message,
                format!("Update to {}, which is recommended.", recommended.text),
            )
            .timeline(timeline.saying_only("OpenShift does not recommend those updates"));
    }
}

struct Risk<'a> {
    name: &'a str,
    /// The value that holds the risk's name.
    node: Node<'a>,
    /// The mapping with its message and URL.
    details: Option<Node<'a>>,
}

/// The risks of an update that apply to this cluster, as far as the status tells.
fn risks<'a>(status: Node<'a>, update: Node<'a>) -> Vec<Risk<'a>> {
    let described = |list: &str, holder: Node<'a>, name: &str| {
        holder.items(list).find(|risk| risk.text("name") == Some(name))
    };
    let names = update.items("risks").filter_map(|risk| risk.get("name"));
    let mut risks = Vec::new();
    for node in names.chain(update.items("riskNames")).take(MOST_RISKS) {
        let Some(name) = node.as_str() else { continue };
        let details = described("conditionalUpdateRisks", status, name)
            .or_else(|| described("risks", update, name));
        if details.and_then(|details| status_of(details, "Applies")) != Some("False") {
            risks.push(Risk { name, node, details });
        }
    }
    // Without `Applies`, only the text of `Recommended` says which of the risks have matched.
    let Some(recommended) = condition(update, "Recommended") else { return risks };
    let is_cited = |risk: &Risk| {
        let url = risk.details.and_then(|details| details.text("url"));
        let mut words = recommended.text("message").unwrap_or_default().split_whitespace();
        recommended.text("reason") == Some(risk.name)
            || words.any(|word| Some(word) == url)
            || risk.details.and_then(|details| status_of(details, "Applies")) == Some("True")
    };
    if risks.iter().any(is_cited) {
        risks.retain(is_cited);
    }
    if risks.is_empty() {
        let name = recommended.text("reason").unwrap_or("Unknown");
        risks.push(Risk { name, node: recommended, details: Some(recommended) });
    }
    risks
}

fn condition<'a>(holder: Node<'a>, name: &str) -> Option<Node<'a>> {
    holder.items("conditions").find(|condition| condition.text("type") == Some(name))
}

fn status_of<'a>(holder: Node<'a>, name: &str) -> Option<&'a str> {
    condition(holder, name)?.text("status")
}

/// Returns the `message` of a risk or a condition on one line, after a colon. Returns an empty
/// string if there is no message.
fn quote(holder: Node) -> String {
    let words = holder.text("message").unwrap_or_default().split_whitespace();
    let line = Vec::from_iter(words).join(" ");
    match line.trim_end_matches('.') {
        "" => String::new(),
        line if line.len() <= LONGEST_MESSAGE => format!(": {line}"),
        line => format!(": {}…", &line[..line.floor_char_boundary(LONGEST_MESSAGE)]),
    }
}

/// Returns the Kubernetes release of an OpenShift version. If that is unknown, it lists the risks
/// as not judged.
fn kubernetes_release(minor: Option<Minor>, report: &Report) -> Option<Release> {
    let row = minor.and_then(|minor| RELEASES.find(&minor.to_string()).next());
    if row.is_none() {
        report.not_judged(
            "openshift-version-unknown",
            "OpenShift reports an update risk for a version whose Kubernetes release Foghorn does not know",
            "Read the risk with `oc adm upgrade --include-not-recommended`.",
            None,
        );
    }
    row?.get("kubernetes").parse().ok()
}

fn next(release: Release) -> Release {
    Release { minor: release.minor + 1, ..release }
}
