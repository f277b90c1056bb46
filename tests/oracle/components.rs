//! Compares Foghorn's findings on feature gates, flags and admission plugins with what the five
//! components of a real release accept.
//!
//! The names come from the policy's tables, the binaries' `--help` and the API server's metrics.
//! Each binary is tested with each of its flags, and with every gate setting that Foghorn allows.
//! Each refused gate needs a separate run, so the binaries share those out, unless Foghorn gives
//! different answers for them.

mod binaries;

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use reqwest::Method;
use serde_json::json;

use self::binaries::{Binary, COMPONENTS};
use crate::support::{ControlPlane, check, tool};

const GATES: &str = include_str!("../../policies/components/data/gates.tsv");
const FLAGS: &str = include_str!("../../policies/components/data/flags.tsv");
const PLUGINS: &str = include_str!("../../policies/components/data/plugins.tsv");

/// Names that were added in a patch release. Foghorn allows them for the whole release, but older
/// patches refuse them.
const BACKPORTS: &[(&str, &str, u32)] = &[
    ("aggregator-reject-forwarding-redirect", "1.22", 14),
    ("aggregator-reject-forwarding-redirect", "1.23", 11),
    ("aggregator-reject-forwarding-redirect", "1.24", 5),
    ("aggregator-reject-forwarding-redirect", "1.25", 1),
    ("UnauthenticatedHTTP2DOSMitigation", "1.25", 15),
    ("OrderedNamespaceDeletion", "1.30", 11),
    ("OrderedNamespaceDeletion", "1.31", 7),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Gate,
    Flag,
    Plugin,
}

/// A question about whether a component starts when given a flag, a plugin or a `Gate=value`.
#[derive(Debug)]
struct Question {
    component: &'static str,
    topic: Topic,
    text: String,
    /// Whether the policy's tables list the name.
    tabled: bool,
    foghorn_refuses: bool,
}

impl Question {
    fn name(&self) -> &str {
        self.text.split('=').next().unwrap()
    }

    /// Returns the rule that answers the question. Other rules may object to the made-up value of a
    /// flag.
    fn rule(&self) -> &str {
        match self.topic {
            Topic::Gate => "components/feature-gate",
            Topic::Flag => "components/flag",
            Topic::Plugin => "components/admission-plugin",
        }
    }

    fn argument(&self) -> String {
        match self.topic {
            Topic::Gate => format!("--feature-gates={}", self.text),
            Topic::Flag => format!("--{}=0", self.text),
            Topic::Plugin => format!("--enable-admission-plugins={}", self.text),
        }
    }
}

fn rows(table: &'static str) -> impl Iterator<Item = BTreeMap<&'static str, &'static str>> {
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    lines.map(move |cells| header.clone().zip(cells).collect())
}

/// Returns the gates in a running API server's metrics. From 1.26 that is all of them, including
/// those that `--help` omits.
fn registered_gates(release: &str) -> Option<Vec<String>> {
    if release.trim_start_matches("1.").parse::<u32>().unwrap() < 26 {
        return Some(Vec::new());
    }
    let plane = ControlPlane::start(&[])?;
    let response = plane.request(Method::GET, "/metrics").send().unwrap();
    let metrics = response.error_for_status().unwrap().text().unwrap();
    let names = metrics.lines().filter_map(|line| {
        line.strip_prefix("kubernetes_feature_enabled{name=\"")?.split('"').next()
    });
    Some(names.map(str::to_owned).collect())
}

fn questions(binary: &Binary, registered: &[String]) -> Vec<Question> {
    let mut asked = Vec::new();
    let mut ask = |topic, tabled: BTreeSet<&str>, listed: BTreeSet<&str>, endings: &[&str]| {
        for (name, ending) in
            tabled.union(&listed).flat_map(|name| endings.iter().map(move |ending| (name, ending)))
        {
            let (text, tabled) = (format!("{name}{ending}"), tabled.contains(name));
            asked.push(Question {
                component: binary.name,
                topic,
                text,
                tabled,
                foghorn_refuses: false,
            });
        }
    };
    let gates = rows(GATES).map(|row| row["gate"]);
    let listed = binary.listed_gates().chain(registered.iter().map(String::as_str));
    ask(Topic::Gate, gates.collect(), listed.collect(), &["=true", "=false"]);
    let flags = rows(FLAGS)
        .filter(|row| row["component"] == binary.name && row["builds"] == "all")
        .map(|row| row["flag"]);
    let listed = binary.listed_flags();
    ask(Topic::Flag, flags.collect(), listed.iter().map(String::as_str).collect(), &[""]);
    if binary.name == "kube-apiserver" {
        ask(
            Topic::Plugin,
            rows(PLUGINS).map(|row| row["plugin"]).collect(),
            binary.plugins(),
            &[""],
        );
    }
    asked
}

/// Asks Foghorn each question, in the form of a container of a static pod.
fn ask_foghorn(release: &str, questions: &mut [Question]) {
    const PER_POD: usize = 400;
    let pods = questions.chunks(PER_POD).enumerate().map(|(number, chunk)| {
        let containers = chunk
            .iter()
            .map(|question| json!({"command": [question.component, question.argument()]}));
        json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": number.to_string(), "namespace": "kube-system"},
            "spec": {"containers": Vec::from_iter(containers)},
        })
    });
    let list = json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(pods)});
    let report = check(list.to_string(), &["--target", release]).json();
    assert_eq!(report["complete"], true, "{}", report["problems"]);
    for finding in report["findings"].as_array().unwrap() {
        if finding["policy"] == "components" && finding["levels"][release] == "error" {
            let pod: usize = finding["object"]["name"].as_str().unwrap().parse().unwrap();
            let container = finding["path"].as_str().unwrap().split('/').nth(3).unwrap();
            let question = &mut questions[pod * PER_POD + container.parse::<usize>().unwrap()];
            question.foghorn_refuses |= finding["rule"] == question.rule();
        }
    }
}

/// Asks one binary its questions, and returns each with whether the binary refused.
fn ask_binary<'q>(
    binary: &Binary,
    turn: usize,
    asked: &'q [Question],
) -> Vec<(&'q Question, bool)> {
    let of_topic = |topic| {
        asked
            .iter()
            .filter(move |question| question.component == binary.name && question.topic == topic)
    };
    let (flags, plugins) = (binary.listed_flags(), binary.plugins());
    let mut answers = Vec::new();
    answers.extend(
        of_topic(Topic::Plugin).map(|question| (question, !plugins.contains(question.name()))),
    );
    answers.extend(of_topic(Topic::Flag).map(|question| {
        (question, !flags.contains(question.name()) && !binary.knows_flag(question.name()))
    }));

    for value in ["=true", "=false"] {
        let allowed = of_topic(Topic::Gate)
            .filter(|question| !question.foghorn_refuses && question.text.ends_with(value));
        let refused =
            binary.refused_gates(allowed.clone().map(|question| question.text.as_str()).collect());
        answers
            .extend(allowed.map(|question| (question, refused.contains(&question.text.as_str()))));
    }

    let mut refusals = BTreeMap::<&str, usize>::new();
    for question in
        asked.iter().filter(|question| question.topic == Topic::Gate && question.foghorn_refuses)
    {
        *refusals.entry(&question.text).or_default() += 1;
    }
    let everywhere = |setting: &str| refusals.get(setting) == Some(&COMPONENTS.len());
    for (index, question) in
        of_topic(Topic::Gate).enumerate().filter(|(_, question)| question.foghorn_refuses)
    {
        // An unknown gate is refused whatever its value, so one of the two is enough.
        let repeat =
            question.text.ends_with("=false") && everywhere(&format!("{}=true", question.name()));
        if !everywhere(&question.text) || (!repeat && index % COMPONENTS.len() == turn) {
            answers.push((question, !binary.refused_gates(vec![&question.text]).is_empty()));
        }
    }
    answers
}

#[test]
fn components_accept_what_foghorn_says() {
    let binaries = COMPONENTS.iter().map(|name| Some(Binary::new(name, tool(name)?)));
    let Some(binaries) = binaries.collect::<Option<Vec<_>>>() else { return };
    let version = binaries[0].version();
    let (release, patch) = version.rsplit_once('.').unwrap();
    let patch: u32 = patch.parse().unwrap();

    let Some(registered) = registered_gates(release) else { return };
    println!("{version}: the API server's metrics name {} gates", registered.len());
    let mut asked =
        Vec::from_iter(binaries.iter().flat_map(|binary| questions(binary, &registered)));
    ask_foghorn(release, &mut asked);
    let answers: Vec<_> = thread::scope(|scope| {
        let asked = &asked;
        let ask = |(turn, binary)| scope.spawn(move || ask_binary(binary, turn, asked));
        let threads = Vec::from_iter(binaries.iter().enumerate().map(ask));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });

    let (mut explained, mut unexplained) = (0, 0);
    for &(question, refused) in &answers {
        let setting = format!("{} {}", question.component, question.argument());
        let backport = BACKPORTS.iter().find(|row| (row.0, row.1) == (question.name(), release));
        if !question.tabled {
            println!("the tables lack: {setting}");
            unexplained += 1;
        } else if refused == question.foghorn_refuses {
            continue;
        } else if let Some((.., from)) = backport.filter(|row| refused && patch < row.2) {
            println!("explained: {setting} is accepted from {release}.{from}");
            explained += 1;
        } else {
            println!(
                "the tables contradict: {setting} is {}",
                if refused { "refused" } else { "accepted" }
            );
            unexplained += 1;
        }
    }
    for topic in [Topic::Gate, Topic::Flag, Topic::Plugin] {
        let count = |wanted| {
            answers
                .iter()
                .filter(|(question, refused)| question.topic == topic && *refused == wanted)
                .count()
        };
        println!("{version} {topic:?}: {} accepted, {} refused", count(false), count(true));
        assert!(count(false) > 0 && count(true) > 0, "the probes told nothing apart");
    }
    println!(
        "{version}: {} compared, {explained} explained, {unexplained} unexplained",
        answers.len()
    );
    assert_eq!(unexplained, 0);
}
