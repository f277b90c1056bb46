//! Compares the `fields` policy with a real API server: which fields survive a dry run with gates
//! at their defaults, all on and all off; which cause warnings; which the server fills in; and
//! which its schema has.

mod probe;
mod schema;
mod tables;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{self, ControlPlane};
use probe::{Outcome, Probe, Trial};

/// Counts of comparisons, and the disagreements that `fields/explained.tsv` does not list.
struct Tally {
    minor: u16,
    explanations: Vec<Vec<String>>,
    /// For each check, how many agree and how many differ for a listed reason.
    counts: BTreeMap<&'static str, [usize; 2]>,
    unexplained: Vec<String>,
}

impl Tally {
    fn record(&mut self, check: &'static str, subject: &str, disagreement: Option<String>) {
        let counts = self.counts.entry(check).or_default();
        let Some(disagreement) = disagreement else { return counts[0] += 1 };
        let explains = |row: &Vec<String>| {
            let (first, last) = row[2].split_once('-').unwrap_or((&row[2], &row[2]));
            let in_range =
                minor(first) <= self.minor && (last.is_empty() || self.minor <= minor(last));
            row[0] == check && row[1].split('|').any(|listed| listed == subject) && in_range
        };
        if self.explanations.iter().any(explains) {
            counts[1] += 1;
        } else {
            self.unexplained.push(format!("{check}: {subject}: {disagreement}"));
        }
    }
}

fn minor(release: &str) -> u16 {
    release.strip_prefix("1.").unwrap().parse().unwrap()
}

fn data(name: &str) -> Vec<Vec<String>> {
    support::rows(&support::root().join("tests/oracle/fields").join(name))
}

/// The policy's findings for each object.
fn findings<'a>(objects: impl Iterator<Item = &'a Value>, args: &[&str]) -> Vec<Vec<Value>> {
    let folder = support::Folder::new();
    let files: Vec<_> = objects
        .zip(0..)
        .map(|(object, n)| folder.write(&format!("{n}.json"), object.to_string()))
        .collect();
    let check =
        ["check", "--format", "json", "--fail-on", "never", folder.root().to_str().unwrap()];
    let found = folder.foghorn(&[&check, args].concat()).exits(0).findings();
    let of_file = |file: &String| {
        let is_ours =
            |finding: &&Value| finding["policy"] == "fields" && file.ends_with(&file_name(finding));
        found.iter().filter(is_ours).cloned().collect()
    };
    files.iter().map(of_file).collect()
}

fn file_name(finding: &Value) -> String {
    format!("/{}", finding["source"]["file"].as_str().unwrap().rsplit('/').next().unwrap())
}

/// Checks that Foghorn reports an error for exactly the fields that the server drops or rejects.
fn compare_outcome(trial: &Trial, found: &[Value], release: &str) -> Option<String> {
    // A likely finding is a warning where a certain one would be an error.
    let errors = found.iter().filter(|finding| {
        let failing = if finding["confidence"] == "likely" { "warning" } else { "error" };
        finding["levels"][release] == failing
    });
    // The server may refuse another field that the probe needs, while it keeps the probed value.
    let is_relevant = |finding: &&Value| {
        let path = finding["path"].as_str().unwrap();
        trial.outcome != Outcome::Kept
            || path.starts_with(&trial.pointer)
            || trial.pointer.starts_with(path)
    };
    let claims: Vec<_> = errors
        .filter(is_relevant)
        .filter_map(|finding| finding["message"].as_str()?.split_once(": the API server "))
        .map(|(_, claim)| claim)
        .collect();
    let agrees = match trial.outcome {
        Outcome::Kept => claims.is_empty(),
        Outcome::Dropped => claims.iter().any(|claim| claim.contains("drops")),
        Outcome::Rejected(_) => claims.iter().any(|claim| claim.contains("rejects")),
    };
    (!agrees).then(|| {
        format!("the server's answer is {:?}, and Foghorn's errors say {claims:?}", trial.outcome)
    })
}

/// Checks that a finding matches a server's warning, including the releases that the warning names.
fn compare_warning(warning: &str, found: &[Value]) -> Option<String> {
    let named = |words: &str| {
        let rest = warning.split_once(words)?.1;
        Some(format!("1.{}", rest.split(|c: char| !c.is_ascii_digit()).next()?))
    };
    let stated = [
        ("deprecated", named("deprecated since v1.").or_else(|| named("deprecated in v1."))),
        ("removed", named("non-functional in v1.")),
    ];
    let answers = |finding: &Value| {
        let milestones = finding["timeline"].as_array().unwrap();
        let has = |stage: &str, release: &str| {
            milestones.iter().any(|at| at["stage"] == stage && at["release"] == release)
        };
        stated
            .iter()
            .all(|(stage, release)| release.as_ref().is_none_or(|release| has(stage, release)))
    };
    (!found.iter().any(answers)).then(|| format!("no finding agrees with {warning}"))
}

/// Sends every probe to a server that has these gates set, and compares its answers with Foghorn's.
fn compare_probes(plane: &ControlPlane, check: &'static str, gates: &[String], tally: &mut Tally) {
    let release = plane.release();
    let trials: Vec<_> = Probe::all().iter().filter_map(|probe| probe.try_on(plane)).collect();
    let mut args = vec!["--target", &release];
    args.extend(gates.iter().flat_map(|gate| ["--feature", gate]));
    for (trial, found) in trials.iter().zip(findings(trials.iter().map(|trial| &trial.sent), &args))
    {
        tally.record(check, &trial.name, compare_outcome(trial, &found, &release));
        for warning in
            trial.warnings.iter().filter(|_| gates.is_empty() && trial.outcome == Outcome::Kept)
        {
            tally.record("warnings", &trial.name, compare_warning(warning, &found));
        }
    }
}

/// Checks that the defaults which this server adds to a plain object cause no finding at any
/// target.
fn compare_defaults(plane: &ControlPlane, tally: &mut Tally) {
    let trials: Vec<_> = Probe::plain().iter().filter_map(|probe| probe.try_on(plane)).collect();
    let targets: Vec<_> = (16..=tally.minor).map(|minor| format!("1.{minor}")).collect();
    let found =
        findings(trials.iter().map(|trial| &trial.answer), &["--target", &targets.join(",")]);
    for (trial, found) in trials.iter().zip(found) {
        assert_eq!(trial.outcome, Outcome::Kept, "the plain {} is not valid", trial.name);
        tally.record(
            "defaults",
            &trial.name,
            found.first().map(|finding| finding["message"].to_string()),
        );
    }
}

#[test]
fn the_tables_agree_with_the_api_server() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let release = plane.release();
    let explanations = data("explained.tsv");
    let mut tally = Tally {
        minor: minor(&release),
        explanations,
        counts: BTreeMap::new(),
        unexplained: Vec::new(),
    };
    let facts = tables::facts();
    compare_probes(&plane, "dry run", &[], &mut tally);
    compare_defaults(&plane, &mut tally);
    schema::compare(&plane.get("/openapi/v2"), &facts, &mut tally);
    drop(plane);

    for (check, on) in [("gates on", true), ("gates off", false)] {
        let gates = tables::gates_to_switch(&facts, tally.minor, on);
        let switches = format!("--feature-gates={}", gates.join(","));
        // With some gates on, the server is not ready until their alpha APIs are served too.
        let apis = on.then_some("--runtime-config=api/all=true");
        let plane =
            ControlPlane::start(&Vec::from_iter(apis.into_iter().chain([&*switches]))).unwrap();
        compare_probes(&plane, check, &gates, &mut tally);
    }

    for (check, [agreed, explained]) in &tally.counts {
        println!(
            "fields {release}: {check}: {agreed} agree, {explained} differ for a listed reason"
        );
    }
    for check in
        ["dry run", "gates on", "gates off", "warnings", "defaults", "schema", "descriptions"]
    {
        assert!(
            tally.counts.get(check).is_some_and(|[agreed, _]| *agreed > 0),
            "nothing agreed in `{check}`"
        );
    }
    assert!(
        tally.unexplained.is_empty(),
        "on {release} the tables lack or contradict:\n{}",
        tally.unexplained.join("\n")
    );
}
