//! The server's Prometheus metrics. Requests cannot create unlimited label values, because labels
//! only name loaded rules and policies.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::Options;
use super::audit_metrics::AuditMetrics;
use super::snapshot::Snapshot;
use crate::admission::Answer;
use crate::judge::Target;

/// How a request to a `/validate` route ended.
#[derive(Clone, Copy)]
pub enum Outcome {
    Allowed,
    Warned,
    Denied,
    /// The request was answered without being read, because the server was overloaded.
    Shed,
    /// The request was refused because it was not a review, was too large, or arrived too slowly.
    Invalid,
}

const OUTCOMES: [&str; 5] = ["allowed", "warned", "denied", "shed", "invalid"];

type Labelled<const N: usize> = Family<[(&'static str, String); N], Counter>;

pub struct Metrics {
    registry: Registry,
    requests: [Counter; 5],
    duration: Histogram,
    findings: Labelled<2>,
    would_deny: Labelled<2>,
    policy_failures: Labelled<1>,
    policy_runs: Counter,
    reloads: [Counter; 2],
    pub failed_handshakes: Counter,
    pub cluster_reachable: Gauge,
    /// Gauges that are read from the server's state at each scrape.
    readings: [Gauge; 4],
}

/// Registers a counter for each value of a label, so that every series exists from the start.
fn counters<const N: usize>(
    registry: &mut Registry,
    name: &str,
    help: &str,
    label: &'static str,
    values: [&str; N],
) -> [Counter; N] {
    let family = Labelled::<1>::default();
    registry.register(name, help, family.clone());
    values.map(|value| family.get_or_create_owned(&[(label, value.into())]))
}

fn registered<M: prometheus_client::registry::Metric + Clone>(
    registry: &mut Registry,
    name: &str,
    help: &str,
    metric: M,
) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new(options: &Options) -> Self {
        let mut registry = Registry::with_prefix("foghorn");
        if let Some(file) = &options.audit_summary {
            registry.register_collector(Box::new(AuditMetrics(file.clone())));
        }
        let metrics = &mut registry;
        let readings = [
            ("certificate_expiry_timestamp_seconds", "When the serving certificate expires"),
            ("policies", "Number of policies that are loaded"),
            ("broken_sources", "Policy sources that do not load or cannot be pulled"),
            (
                "last_reload_successful",
                "Whether the last reload of the config and policies succeeded",
            ),
        ];
        Self {
            requests: counters(
                metrics,
                "requests",
                "Admission requests by outcome",
                "outcome",
                OUTCOMES,
            ),
            duration: registered(
                metrics,
                "request_duration_seconds",
                "Time from receiving a request's headers to sending its answer",
                Histogram::new(exponential_buckets(0.000_062_5, 2.0, 18)),
            ),
            findings: registered(
                metrics,
                "findings",
                "Findings by rule and level",
                Labelled::default(),
            ),
            would_deny: registered(
                metrics,
                "would_deny",
                "Requests that a rule denies at a target, or would if that were enforced",
                Labelled::default(),
            ),
            policy_failures: registered(
                metrics,
                "policy_failures",
                "Objects on which a policy failed or timed out",
                Labelled::default(),
            ),
            policy_runs: registered(
                metrics,
                "policy_runs",
                "Times that a policy was run on the object of a request",
                Counter::default(),
            ),
            reloads: counters(
                metrics,
                "reloads",
                "Reloads by result",
                "result",
                ["failure", "success"],
            ),
            failed_handshakes: registered(
                metrics,
                "failed_handshakes",
                "TLS handshakes that failed or timed out",
                Counter::default(),
            ),
            cluster_reachable: registered(
                metrics,
                "cluster_reachable",
                "Whether the API server answered the last poll",
                Gauge::default(),
            ),
            readings: readings
                .map(|(name, help)| registered(metrics, name, help, Gauge::default())),
            registry,
        }
    }

    pub fn answered(&self, outcome: Outcome, took: Duration) {
        self.requests[outcome as usize].inc();
        self.duration.observe(took.as_secs_f64());
    }

    /// Counts the findings and failures in an answer that was given for these targets.
    pub fn found(&self, answer: &Answer, targets: &[Target], snapshot: &Snapshot) {
        if answer.runs > 0 {
            self.policy_runs.inc_by(answer.runs as u64);
        }
        for item in &answer.items {
            self.findings
                .get_or_create(&[
                    ("rule", item.finding.rule_id().into()),
                    ("level", item.result().level.name().into()),
                ])
                .inc();
        }
        for (rule, at) in answer.would_deny() {
            let target = target_label(&targets[at], snapshot);
            self.would_deny.get_or_create(&[("rule", rule.into()), ("target", target)]).inc();
        }
        for policy in &answer.failed_policies {
            self.policy_failures.get_or_create(&[("policy", policy.clone())]).inc();
        }
    }

    pub fn reloaded(&self, succeeded: bool) {
        self.reloads[usize::from(succeeded)].inc();
    }
}

/// Returns the label value for a target. A URL or a namespace label can name any release, so
/// releases far beyond the known ones all become `other`.
fn target_label(target: &Target, snapshot: &Snapshot) -> String {
    let mut configured = snapshot.judge.targets.iter();
    let horizon = snapshot.setup.set.knows().map(|knows| knows.plus(10));
    let is_bounded = (target.product.is_none() && Some(target.release) <= horizon)
        || configured
            .any(|known| (&known.product, known.release) == (&target.product, target.release));
    if is_bounded { target.to_string() } else { "other".into() }
}

impl Metrics {
    /// Returns the metrics in OpenMetrics format. `readings` has the certificate's expiry time, the
    /// number of policies, the number of broken sources, and whether the last reload succeeded.
    pub fn text(&self, readings: [i64; 4]) -> Result<String, std::fmt::Error> {
        for (gauge, value) in self.readings.iter().zip(readings) {
            gauge.set(value);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).map(|()| text)
    }
}
