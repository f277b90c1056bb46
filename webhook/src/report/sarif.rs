//! Writes the report as SARIF 2.1.0, for code scanning.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::pruned;
use crate::assess::{Finding, Report, saved};
use crate::source::Source;
use crate::text::shortened;

/// GitHub accepts a description of at most 1,024 characters.
const LONGEST_DESCRIPTION: usize = 1000;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let findings = &report.tally.findings;
    let rules: BTreeMap<_, _> =
        findings.iter().map(|finding| (finding.rule_id(), &finding.fact().rule)).collect();
    let rules = rules.iter().map(|(id, rule)| {
        let opening = rule.manual.trim().split("\n\n").next().filter(|text| !text.is_empty());
        let description = opening.unwrap_or(&rule.summary).replace('\n', " ");
        pruned(json!({
            "id": id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": shortened(&description, LONGEST_DESCRIPTION)},
            "help": {"text": rule.manual, "markdown": rule.manual},
            "helpUri": rule.sources.iter().find(|source| source.starts_with("https://") && !source.contains(' ')),
        }))
    });
    let mut seen = HashMap::<_, usize>::new();
    let results = findings.iter().map(|finding| {
        let fingerprint = finding.fingerprint();
        let occurrence = seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_insert(1);
        let print = format!("{fingerprint}:{occurrence}");
        let logical = json!([{"fullyQualifiedName": finding.object().to_string(), "kind": "resource"}]);
        json!({
            "ruleId": finding.rule_id(),
            "level": finding.level().name(),
            "message": message(&format!("{}: {}. {}", finding.object(), finding.message(), finding.remedy())),
            "locations": [{"physicalLocation": location(&place(finding)), "logicalLocations": logical}],
            "partialFingerprints": {"foghorn/v1": print, "primaryLocationLineHash": print},
        })
    });
    let problems = report.tally.problems.iter().map(|problem| {
        let locations: Value = problem
            .source
            .iter()
            .map(|source| json!({"physicalLocation": location(source)}))
            .collect();
        json!({"level": "error", "message": message(&problem.message), "locations": locations})
    });
    let notices = report
        .tally
        .notices
        .iter()
        .map(|notice| json!({"level": "note", "message": message(notice)}));
    let unjudged = super::summary::unjudged(report).into_iter().map(
        |line| json!({"level": "warning", "message": message(&format!("Not judged: {line}"))}),
    );
    let run = json!({
        "tool": {"driver": {"name": "foghorn", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
        "invocations": [{"executionSuccessful": report.is_complete(), "toolExecutionNotifications": problems.chain(unjudged).chain(notices).collect::<Value>()}],
        "columnKind": "unicodeCodePoints",
        "properties": {"verdicts": saved::verdicts(report)},
        "results": results.collect::<Value>(),
    });
    writeln!(
        out,
        "{:#}",
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
    )
}

/// Builds a SARIF message. Brackets and braces are escaped, because SARIF reads them as links and
/// placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

/// Returns the file of a finding. GitHub requires a file for every result, so an object in a
/// cluster gets a made-up path based on its name.
fn place(finding: &Finding) -> Source {
    finding.location().source().cloned().unwrap_or_else(|| {
        let object = finding.object();
        let parts = ["cluster", &*object.namespace, &*object.kind, &*object.name];
        Source::file(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/"))
    })
}

/// Builds a SARIF location. GitHub requires a line number, so a finding without one, as in rendered
/// output, is put on line 1.
fn location(source: &Source) -> Value {
    let source = source.in_repository();
    let scheme = if source.file.starts_with('/') { "file://" } else { "" };
    const IN_PATH: &AsciiSet = &crate::text::URL_RESERVED.remove(b'/');
    let uri = format!("{scheme}{}", utf8_percent_encode(&source.file, IN_PATH));
    let region =
        pruned(json!({"startLine": source.line.unwrap_or(1), "startColumn": source.column}));
    json!({"artifactLocation": {"uri": uri}, "region": region})
}
