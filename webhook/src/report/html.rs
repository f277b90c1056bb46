//! Writes the report as one self-contained HTML page. The page has no JavaScript; its filters work
//! through CSS.

use std::collections::BTreeSet;
use std::io::{self, Write};

use minijinja::value::Serde;
use serde_json::{Value, json};

use super::{opening, patches, progress, repeats, summary, verdict, work};
use crate::assess::{Finding, Rank, Report, plan};
use crate::source::{Location, Owner};
use crate::text::{is_web_link, printable};

/// Tasks are expanded from the start if the report has at most this many findings.
const OPEN: usize = 10;

/// The properties by which the reader can filter findings.
const FACETS: [&str; 6] = ["Level", "Release", "Rule", "Namespace", "Owner", "Team"];

fn facets(finding: &Finding) -> [String; 6] {
    let or_none =
        |text: &str| if text.is_empty() { "(none)".into() } else { printable(text).into_owned() };
    let (level, release) = (finding.due().level.name(), finding.due().target.to_string());
    let is_manager =
        matches!(finding.location(), Location::Live { owner: Some(Owner::Manager(_)), .. });
    [
        level,
        &release,
        finding.rule_id(),
        &finding.object().namespace,
        &finding.location().owner().filter(|_| !is_manager).unwrap_or_default(),
        finding.team().unwrap_or_default(),
    ]
    .map(or_none)
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let findings = &report.tally.findings;
    let of_each: Vec<_> = findings.iter().map(facets).collect();
    let options: Vec<Vec<_>> = (0..FACETS.len())
        .map(|facet| {
            Vec::from_iter(of_each.iter().map(|values| &values[facet]).collect::<BTreeSet<_>>())
        })
        .collect();
    // CSS classes are made from numbers, so that text from the input never reaches the style sheet.
    let classes = |at: usize| {
        let class = |facet: usize| {
            format!(
                "f{facet}-{}",
                options[facet].binary_search(&&of_each[at][facet]).unwrap_or_default()
            )
        };
        (0..FACETS.len()).map(class).collect::<Vec<_>>().join(" ")
    };
    let finding = |at: usize| {
        let finding = &findings[at];
        json!({
            "classes": classes(at),
            "object": printable(&finding.subject()),
            "overlays": repeats::overlays(finding).map(|line| printable(&line).into_owned()),
            "path": printable(finding.path()),
            "source": finding.location().source().map(|source| printable(&source.in_repository().to_string()).into_owned()),
        })
    };
    let tasks = report.tasks();
    let task = |item: work::Item| {
        let details = item.details().into_iter();
        json!({
            "level": item.task().level,
            "is_blocker": item.task().rank == Rank::Blocker,
            "number": item.number(),
            "label": item.label(),
            "title": item.title(),
            "teams": BTreeSet::from_iter(item.tasks.iter().flat_map(|task| &task.teams)),
            "rule": item.task().rule,
            "details": Vec::from_iter(details.map(|(label, text)| (label, printable(&text).into_owned()))),
            "commands": item.commands(),
            "link": item.task().link.as_ref().filter(|link| is_web_link(link)),
            "findings": Value::from_iter(item.findings().map(|(at, _)| finding(at))),
        })
    };
    let steps = plan::steps(report, &tasks).into_iter().zip(report.verdicts()).enumerate();
    let steps = steps.map(|(at, (step, (_, verdict)))| {
        json!({
            "patch": report.patches.iter().find(|advice| advice.target == step.to).map(patches::line),
            "to": step.to,
            "verdict": verdict.to_string(),
            "title": step.title(),
            "heading": work::heading(&step),
            "amount": work::amount(step.workload, false).or(work::amount(step.workload, true)),
            "waits": step.waits_on_earlier_steps,
            "tasks": Value::from_iter(work::items(report, &tasks, Some(at)).into_iter().map(task)),
        })
    });
    let lines = |lines: Vec<String>| {
        lines.iter().map(|line| printable(line).into_owned()).collect::<Vec<_>>()
    };
    let context = json!({
        "cluster": report.cluster.as_ref().map(|cluster| json!({
            "name": cluster.name.as_ref().unwrap_or(&cluster.server),
            "release": cluster.release.to_string(),
            "description": opening::cluster(cluster),
            "support": opening::support(cluster),
        })),
        "team": report.team,
        "teams": work::teams(&tasks),
        "assumptions": lines(opening::assumptions(report)),
        "pools": lines(progress::pools(report)),
        "outages": lines(progress::outages(report)),
        "progress": progress::findings(report).map(|(counts, done)| (counts, lines(done))),
        "is_short": findings.len() <= OPEN,
        "closing": summary::conclusion(report).lines().collect::<Vec<_>>(),
        "problems": lines(report.tally.problems.iter().map(ToString::to_string).collect()),
        "unjudged": lines(summary::unjudged(report)),
        "notices": lines(report.tally.notices.clone()),
        "unknown_addons": summary::unknown_addons(report),
        "addons": summary::addons(report),
        "matrix": summary::matrix(report).into_iter().collect::<Vec<_>>(),
        "facets": FACETS.iter().zip(&options).collect::<Vec<_>>(),
        "preexisting": {"heading": verdict::preexisting_heading(report), "tasks": Value::from_iter(work::items(report, &tasks, None).into_iter().map(task))},
        "steps": steps.collect::<Value>(),
    });
    render(include_str!("page.html"), &context, out)
}

/// Renders a template that extends `frame.html`.
pub fn render(template: &str, context: &Value, out: &mut dyn Write) -> io::Result<()> {
    // MiniJinja escapes values because these template names end in `.html`.
    let mut pages = minijinja::Environment::new();
    pages.add_template("frame.html", include_str!("frame.html")).map_err(io::Error::other)?;
    let page = pages.render_named_str("page.html", template, Serde(context));
    writeln!(out, "{}", page.map_err(io::Error::other)?)
}
