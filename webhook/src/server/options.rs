//! The flags of `foghorn serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use crate::cluster::Connection;
use crate::config::{Flags, namespaced_name};
use crate::judge::Mode;

/// The wait between attempts at anything that start-up needs.
pub const RETRY: Duration = Duration::from_secs(1);

/// The help for `--kubeconfig`. Unlike an audit, the server does not use the default kubeconfig
/// unless it is asked to.
const KUBECONFIG_HELP: &str = "The kubeconfig file [default: none, and no cluster is read; in a Pod, or with --context, --manage-certificate or --record-events, as for kubectl]";

#[derive(Clone, clap::Args)]
#[command(mut_arg("kubeconfig", |arg| arg.help(KUBECONFIG_HELP)))]
pub struct Options {
    /// The address for admission reviews [default: 127.0.0.1:8443; in a Pod, :8443, which is every
    /// IPv4 and IPv6 address]
    #[arg(long, env = "FOGHORN_LISTEN", value_name = "ADDR", value_parser = address)]
    pub(super) listen: Option<SocketAddr>,
    /// The address for probes, metrics and /policies [default: 127.0.0.1:8080; in a Pod, :8080]
    #[arg(long, env = "FOGHORN_ADMIN_LISTEN", value_name = "ADDR", value_parser = address)]
    pub(super) admin_listen: Option<SocketAddr>,
    /// The default mode for targets. No target can be stricter than this [default: enforce]
    #[arg(long, env = "FOGHORN_MODE")]
    pub(super) mode: Option<Mode>,
    /// After SIGTERM, keep answering until no request has arrived for this long [default: 0; in a
    /// Pod, 5]
    #[arg(long, env = "FOGHORN_DRAIN_SECONDS", value_name = "SECONDS")]
    pub(super) drain_seconds: Option<u16>,
    /// After SIGTERM, stop after this long even if requests keep arriving. Keep it below the Pod's
    /// grace period
    #[arg(long, env = "FOGHORN_DRAIN_LIMIT_SECONDS", value_name = "SECONDS", default_value_t = 20)]
    pub(super) drain_limit_seconds: u16,
    /// Close a connection that has had no request for this long. Keep it above the API server's own
    /// 90 seconds
    #[arg(long, env = "FOGHORN_IDLE_SECONDS", value_name = "SECONDS", default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    pub(super) idle_seconds: u16,
    /// How often to ask registries and the cluster for changes
    #[arg(long, env = "FOGHORN_POLL_SECONDS", value_name = "SECONDS", default_value_t = 15, value_parser = value_parser!(u16).range(1..))]
    poll_seconds: u16,
    /// A baseline file, whose findings are never denied. It is reloaded when it changes
    #[arg(long, env = "FOGHORN_BASELINE", value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Start even if a policy source does not load, and serve the other policies
    #[arg(long, env = "FOGHORN_SKIP_BROKEN_POLICIES")]
    pub(super) skip_broken_policies: bool,
    /// Record a Kubernetes Event for each write that is warned about or denied. This needs a
    /// cluster
    #[arg(long, env = "FOGHORN_RECORD_EVENTS")]
    pub(super) record_events: bool,
    /// Expose the verdicts in this file as metrics. It is the summary.json that `audit --save-plan`
    /// writes
    #[arg(long, env = "FOGHORN_AUDIT_SUMMARY", value_name = "FILE")]
    pub(super) audit_summary: Option<PathBuf>,
    #[command(flatten)]
    pub(super) tls: Tls,
    #[command(flatten)]
    pub(super) connection: Connection,
    #[command(flatten)]
    pub(super) flags: Flags,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Certificates")]
pub struct Tls {
    /// The certificate chain, in PEM. It is reloaded when it changes [default: a self-signed
    /// certificate for loopback]
    #[arg(long, env = "FOGHORN_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, env = "FOGHORN_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Create and rotate a certificate for this Service. It is kept in the Secret NAME-tls, and its
    /// CA is written to the ValidatingWebhookConfiguration NAME
    #[arg(long, env = "FOGHORN_MANAGE_CERTIFICATE", value_name = "NAMESPACE/NAME", conflicts_with = "tls_cert", value_parser = namespaced_name)]
    pub manage_certificate: Option<(String, String)>,
    /// How long a managed certificate is valid. Its CA is valid four times as long
    #[arg(long, env = "FOGHORN_CERTIFICATE_SECONDS", value_name = "SECONDS", default_value_t = 90 * 86_400, value_parser = value_parser!(u32).range(12..))]
    pub certificate_seconds: u32,
    /// Accept only clients with a certificate from one of the CAs in this PEM file
    #[arg(long, env = "FOGHORN_CLIENT_CA", value_name = "FILE")]
    pub client_ca: Option<PathBuf>,
}

impl Options {
    pub(super) fn poll(&self) -> Duration {
        Duration::from_secs(self.poll_seconds.into())
    }
}

/// Parses `HOST:PORT`, or `:PORT` for every interface.
fn address(text: &str) -> Result<SocketAddr, String> {
    let text = if text.starts_with(':') {
        format!("[::]{text}")
    } else {
        text.replace("localhost:", "127.0.0.1:")
    };
    text.parse().map_err(|_| "expected an address such as 127.0.0.1:8443".into())
}

pub fn in_pod() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}
