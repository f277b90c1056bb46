//! The admission server: listeners, routes, certificates and reloading.

mod admin;
mod listen;
mod reload;
mod state;
mod tls;
mod validate;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use crate::admission::off_thread_if;
use crate::config::Flags;
use crate::judge::Mode;
use state::{Phase, Server};
pub use tls::crypto;

/// The flags of `foghorn serve`.
#[derive(Clone, clap::Args)]
pub struct Options {
    /// Where to take reviews [default: 127.0.0.1:8443; in a cluster, 0.0.0.0:8443]
    #[arg(long, env = "FOGHORN_LISTEN", value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Where to serve probes, metrics and /policies [default: 127.0.0.1:8080; in a cluster, 0.0.0.0:8080]
    #[arg(long, env = "FOGHORN_ADMIN_LISTEN", value_name = "ADDR", value_parser = address)]
    admin_listen: Option<SocketAddr>,
    /// The certificate chain, in PEM [default: one made at start-up, for loopback]
    #[arg(long, env = "FOGHORN_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, env = "FOGHORN_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The mode of targets that name none, and the strictest that any may have [default: enforce]
    #[arg(long, env = "FOGHORN_MODE")]
    mode: Option<Mode>,
    /// How long to go on answering after SIGTERM [default: 0; in a cluster, 5]
    #[arg(long, env = "FOGHORN_DRAIN_SECONDS", value_name = "SECONDS")]
    drain_seconds: Option<u16>,
    /// How often to ask registries whether a tag has moved
    #[arg(long, env = "FOGHORN_POLL_SECONDS", value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u16).range(1..))]
    poll_seconds: u16,
    /// Start even if a policy source does not load, and serve the rest
    #[arg(long, env = "FOGHORN_SKIP_BROKEN_POLICIES")]
    skip_broken_policies: bool,
    #[command(flatten)]
    flags: Flags,
}

/// `HOST:PORT`, or `:PORT` for every interface.
fn address(text: &str) -> Result<SocketAddr, String> {
    let text = if text.starts_with(':') {
        format!("0.0.0.0{text}")
    } else {
        text.replace("localhost:", "127.0.0.1:")
    };
    text.parse().map_err(|_| "expected an address such as 127.0.0.1:8443".into())
}

fn in_pod() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}

async fn bind(address: Option<SocketAddr>, port: u16, flag: &str) -> Result<TcpListener> {
    let address = address
        .unwrap_or_else(|| (if in_pod() { [0, 0, 0, 0] } else { [127, 0, 0, 1] }, port).into());
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Serves until SIGTERM or SIGINT. `announce` is given a command that tries the server out.
pub async fn run(options: Options, announce: impl FnOnce(&str)) -> Result<()> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let hangup = signal(SignalKind::hangup())?;
    let watch = reload::Watch::start(&options);
    let server = Arc::new(off_thread_if(true, || Server::new(options.clone()))?);
    let certificates = Arc::new(tls::Certificates::new(&options)?);
    let reviews = bind(options.listen, 8443, "--listen").await?;
    let admin = bind(options.admin_listen, 8080, "--admin-listen").await?;
    let (address, admin_address) = (reviews.local_addr()?, admin.local_addr()?);

    tokio::spawn(reload::run(server.clone(), watch, hangup));
    tokio::spawn(reload::poll_registries(server.clone()));
    tokio::spawn(listen::serve(admin, None, admin::routes(server.clone()), None));
    let acceptor = Some(certificates.acceptor()?);
    let serving = tokio::spawn(listen::serve(
        reviews,
        acceptor,
        validate::routes(server.clone()),
        Some(server.phase.subscribe()),
    ));
    tracing::info!(%address, admin = %admin_address, targets = server.snapshot().target_list(), "listening");
    if let Some(trust) = certificates.made_here() {
        announce(&validate::example(address, trust));
    }

    tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    // The API server goes on using open connections, and opens new ones until endpoints catch up.
    let drain = options.drain_seconds.unwrap_or(if in_pod() { 5 } else { 0 });
    tracing::info!(seconds = drain, "draining");
    server.phase.send_replace(Phase::Draining);
    tokio::select! { () = tokio::time::sleep(Duration::from_secs(drain.into())) => {}, _ = interrupt.recv() => {} }
    server.phase.send_replace(Phase::Stopping);
    let _ = tokio::time::timeout(Duration::from_secs(15), serving).await;
    tracing::info!("stopped");
    Ok(())
}
