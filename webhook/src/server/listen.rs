//! Accepting connections, and letting them finish at shutdown.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use super::state::Phase;

const HANDSHAKE: Duration = Duration::from_secs(10);
/// Longer than the 90 s after which the API server drops an idle connection, so that it never
/// sends a request down one that is being closed.
const IDLE: Duration = Duration::from_secs(120);

/// None for a listener that lasts as long as the process.
type Life = Option<watch::Receiver<Phase>>;

async fn stopping(life: &mut Life) {
    match life {
        Some(phase) => drop(phase.wait_for(|phase| *phase == Phase::Stopping).await),
        None => std::future::pending().await,
    }
}

/// Returns once the server is stopping and every connection has ended.
pub async fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    routes: Router,
    mut life: Life,
) {
    let mut connections = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            Some(_) = connections.join_next() => continue,
            () = stopping(&mut life) => break,
        };
        let stream = match accepted {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let _ = stream.set_nodelay(true);
        let (tls, routes, mut life) = (tls.clone(), routes.clone(), life.clone());
        connections.spawn(async move {
            let Some(tls) = tls else { return converse(stream, false, routes, life).await };
            let handshake = tokio::select! {
                handshake = tokio::time::timeout(HANDSHAKE, tls.accept(stream)) => handshake,
                () = stopping(&mut life) => return,
            };
            if let Ok(Ok(stream)) = handshake {
                let http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
                converse(stream, http2, routes, life).await;
            }
        });
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    http2: bool,
    routes: Router,
    mut life: Life,
) {
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(IDLE);
    builder.http2().timer(TokioTimer::new()).keep_alive_interval(IDLE);
    let builder = if http2 { builder.http2_only() } else { builder.http1_only() };
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    tokio::select! {
        _ = connection.as_mut() => return,
        () = stopping(&mut life) => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
