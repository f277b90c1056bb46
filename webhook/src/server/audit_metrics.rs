//! Exposes the last audit's verdicts as metrics. The audit's Job ends before Prometheus can scrape
//! it, so the server reads the summary that the Job saved.

use std::path::PathBuf;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::DescriptorEncoder;
use prometheus_client::metrics::MetricType::Gauge;

use crate::assess::Verdict;
use crate::audit::saved_plan::Summary;

/// The path of the summary file, which is read at each scrape.
#[derive(Debug)]
pub struct AuditMetrics(pub PathBuf);

impl AuditMetrics {
    /// Reads the summary. It is empty until an audit has saved one.
    fn read(&self) -> Summary {
        let read = match std::fs::read(&self.0) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Summary::default()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.unwrap_or_else(|error| {
            tracing::warn!(file = %self.0.display(), %error, "cannot read the audit's summary");
            Summary::default()
        })
    }
}

impl Collector for AuditMetrics {
    fn encode(&self, mut out: DescriptorEncoder) -> std::fmt::Result {
        let Summary { timestamp, targets } = self.read();
        // The metrics library does not escape label values, so encode them here.
        const IN_LABEL: &percent_encoding::AsciiSet = &crate::text::URL_RESERVED.remove(b'=');
        let name =
            |target: &str| percent_encoding::utf8_percent_encode(target, IN_LABEL).to_string();
        let help = "When the last audit ended; 0 if none has";
        out.encode_descriptor("audit_timestamp_seconds", help, None, Gauge)?
            .encode_gauge(&timestamp)?;
        let help = "1 for the verdict that the last audit gave a target, and 0 for the others";
        let mut verdicts = out.encode_descriptor("audit_verdict", help, None, Gauge)?;
        for target in &targets {
            for verdict in [Verdict::Ready, Verdict::Unknown, Verdict::AtRisk, Verdict::Blocked] {
                let labels = [("target", name(&target.release)), ("verdict", verdict.to_string())];
                let is_given = verdict == target.verdict;
                verdicts.encode_family(&labels)?.encode_gauge(&i64::from(is_given))?;
            }
        }
        let help = "Tasks of the last audit that are errors at a target";
        let mut blockers = out.encode_descriptor("audit_blockers", help, None, Gauge)?;
        targets.iter().try_for_each(|target| {
            let labels = [("target", name(&target.release))];
            blockers.encode_family(&labels)?.encode_gauge(&(target.blockers as i64))
        })
    }
}
