//! Imports the facts about a Kubernetes release into the tables. Each kind of fact has its own
//! module.

mod apis;
mod field_gates;
mod fields;
mod flags;
mod gates;
mod metrics;
mod patches;
mod scopes;

use anyhow::{Context, Result};

use crate::release::Release;
use crate::tables::Tables;
use crate::upstream::Upstream;

/// The state of one import: its inputs, and the questions that it leaves for a person.
struct Import<'a> {
    release: Release,
    upstream: &'a Upstream,
    questions: Vec<String>,
}

impl Import<'_> {
    fn ask(&mut self, subject: impl AsRef<str>, question: impl AsRef<str>) {
        self.questions.push(format!("{}: {}", subject.as_ref(), question.as_ref()));
    }
}

/// Changes the tables in memory, and returns the questions that a person must answer.
pub fn run(tables: &mut Tables, release: Release, upstream: &Upstream) -> Result<Vec<String>> {
    let import = &mut Import { release, upstream, questions: Vec::new() };
    // If only patches are imported, skip the questions about the rest of the release.
    if upstream.has_contents() || !upstream.has_patches() {
        contents(import, tables)?;
    }
    if upstream.has_patches() {
        let tables = tables.patches.as_mut();
        patches::run(import, tables.context("patches need the policy `known-faults`")?)?;
    }
    Ok(std::mem::take(&mut import.questions))
}

/// Imports what the release adds, deprecates and removes.
fn contents(import: &mut Import, tables: &mut Tables) -> Result<()> {
    let upstream = import.upstream;
    apis::run(import, &mut tables.apis);
    gates::run(import, &mut tables.gates);
    flags::flags(import, &mut tables.flags);
    flags::plugins(import, &mut tables.plugins);
    // Fields refer to feature gates, so they are imported after the gates.
    field_gates::run(import, tables);
    fields::run(import, tables)?;
    if let (Some(old), Some(new)) = (&upstream.previous_metrics, &upstream.metrics) {
        let tables = tables.metrics.as_mut().context("--metrics needs the policy `metrics`")?;
        metrics::run(import, tables, old, new);
    }
    overdue_plans(import, tables);
    not_imported(import);
    Ok(())
}

fn overdue_plans(import: &mut Import, tables: &mut Tables) {
    let release = import.release;
    for table in tables.all() {
        for row in &table.rows {
            for plan in row.timeline.0.iter().filter(|step| step.planned && step.release <= release)
            {
                import.ask(
                    format!("{} {}", table.name, table.label(row)),
                    format!(
                        "no input confirms `{} {} planned`. Drop `planned`, or move the plan.",
                        plan.release, plan.state
                    ),
                );
            }
        }
    }
}

fn not_imported(import: &mut Import) {
    let up = import.upstream;
    let has_server = up.binaries.as_ref().is_some_and(|binaries| binaries.server.is_some());
    for (is_covered, facts, input) in [
        (has_server || up.openapi.is_some(), "served kinds", "--openapi"),
        (up.markers.is_some(), "deprecations of APIs", "--api"),
        (has_server || up.features.is_some(), "gates", "--features"),
        (up.binaries.is_some(), "flags and admission plugins", "--binaries"),
        (up.previous_openapi.is_some(), "new fields", "--openapi and --previous-openapi"),
        (up.metrics.is_some(), "metrics", "--metrics and --previous-metrics"),
        (up.schedule.is_some(), "the newest patch and the end of life", "--schedule"),
    ] {
        if !is_covered {
            import.ask("not imported", format!("{facts}. Give {input}."));
        }
    }
    if up.binaries.is_some() && !has_server {
        import
            .ask("--binaries", "no server was asked: that needs kube-apiserver, etcd and kubectl.");
    }
    import.ask(
        "release notes",
        "read them for config files, flag values, Windows flags, annotations, labels and volumes.",
    );
}
