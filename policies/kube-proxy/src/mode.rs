//! Reports each place that selects a given kube-proxy mode.

use foghorn_flags::proxy_mode;
use foghorn_sdk::{Finding, Report, Subject};

/// Reports each place that selects `mode`. `amend` can change each finding, and is given the
/// feature gates that the same kube-proxy turns on.
pub(crate) fn report(
    mode: &str,
    remedy: impl Fn() -> String,
    subject: &Subject,
    report: &mut Report,
    amend: impl Fn(&mut Finding, &[String]),
) {
    for choice in proxy_mode::choices(subject, mode) {
        let message = match choice.is_default {
            true => format!("kube-proxy defaults to {mode} mode in this installer"),
            false => format!("kube-proxy runs in {mode} mode"),
        };
        let finding = report.flag(choice.node, message, remedy()).likely_if(!choice.certain);
        finding.excerpt = choice.excerpt;
        amend(finding, &choice.gates_on);
    }
}
