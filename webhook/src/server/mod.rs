//! The admission server: its listeners, routes and certificates, and the tasks that watch files and
//! the cluster.

mod admin;
mod audit_metrics;
mod authority;
mod bind;
mod body;
mod cluster_watch;
mod events;
mod keys;
mod listen;
mod managed;
mod metrics;
mod namespaces;
mod options;
mod reload;
mod repoll;
mod review_log;
mod snapshot;
mod state;
mod tls;
mod validate;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use bind::bind;
pub use keys::crypto;
pub use options::Options;
use options::in_pod;
pub use state::check_config;
use state::{Phase, Server};

/// Loads everything that the server needs, and starts the tasks that keep it current.
async fn prepare(options: &Options) -> Result<Arc<Server>> {
    let hangup = signal(SignalKind::hangup())?;
    // Read the config first, so that a bad file fails start-up without waiting for the cluster.
    let (watch, config) = reload::Watch::start(options)?;
    let api = cluster_watch::connect(options).await?;
    let mut slow = cluster_watch::SlowFacts::default();
    let cluster = match &api {
        Some(api) => Some(cluster_watch::first_facts(api, &mut slow).await),
        None => None,
    };
    let mut server = tokio::task::block_in_place(|| Server::new(options.clone(), config, cluster))?;
    server.events = api.clone().filter(|_| options.record_events).map(events::Events::start);
    let server = Arc::new(server);
    if let Some(api) = api {
        namespaces::start(server.labels.clone(), &api, options.poll()).await;
        managed::start(&server, &api).await;
        tokio::spawn(cluster_watch::follow(server.clone(), api, slow));
    }
    tokio::spawn(reload::run(server.clone(), watch, hangup));
    tokio::spawn(reload::poll_registries(server.clone()));
    tokio::spawn(reload::follow_certificate_files(server.clone()));
    // Threads return freed memory to the system when they go to sleep, so an idle server wakes one
    // periodically.
    tokio::spawn(async {
        loop {
            tokio::time::sleep(crate::memory::RETURN_INTERVAL).await;
        }
    });
    Ok(server)
}

/// Serves until SIGTERM or SIGINT. If the server made its own certificate, `announce` is called
/// with a curl command for trying it out.
pub async fn run(options: Options, announce: impl FnOnce(&str)) -> Result<()> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Raise the limit on open files. With the usual 1,024, idle connections could lock out the API
    // server.
    let most = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    let server = tokio::select! {
        server = prepare(&options) => server?,
        _ = terminate.recv() => return Ok(()),
        _ = interrupt.recv() => return Ok(()),
    };
    let reviews = bind(options.listen, 8443, "--listen")?;
    let admin = bind(options.admin_listen, 8080, "--admin-listen")?;
    let (address, admin_address) = (reviews.local_addr()?, admin.local_addr()?);
    tokio::spawn(listen::serve(
        admin,
        listen::Port::Admin,
        admin::routes(server.clone()),
        server.clone(),
    ));
    let serving = tokio::spawn(listen::serve(
        reviews,
        listen::Port::Reviews,
        validate::routes(server.clone()),
        server.clone(),
    ));
    tracing::info!(%address, admin = %admin_address, targets = server.snapshot().target_list(), "listening");
    if let Some(trust) = server.tls.made_here() {
        announce(&validate::example(address, &trust));
    }

    tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    // Keep answering for a while. The API server reuses open connections, and opens new ones until
    // the Service's endpoints are updated.
    let quiet = options.drain_seconds.unwrap_or(if in_pod() { 5 } else { 0 });
    let limit = Duration::from_secs(quiet.max(options.drain_limit_seconds).into());
    tracing::info!(seconds = quiet, "draining");
    let drained = tokio::time::timeout(limit, server.drain(Duration::from_secs(quiet.into())));
    tokio::select! { _ = drained => {}, _ = interrupt.recv() => {} }
    server.phase.send_replace(Phase::Stopping);
    let _ = tokio::time::timeout(Duration::from_secs(15), serving).await;
    server.tls.remove_made_here();
    tracing::info!("stopped");
    Ok(())
}
