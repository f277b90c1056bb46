//! Accepts connections, closes idle ones, and lets the rest finish at shutdown.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::Server;
use super::repoll::repolled;
use super::state::Phase;

const HANDSHAKE: Duration = Duration::from_secs(10);
/// How long a connection that is being closed may take to finish its current request.
const LINGER: Duration = Duration::from_secs(30);
/// The maximum number of open connections on one port. Further ones wait in the kernel's backlog.
const CONNECTIONS: usize = 4096;
/// The size of a connection's read buffer, which also limits the size of a request's headers.
const READ_BUFFER: usize = 32 << 10;
/// The buffer between the socket and rustls, which reads only 4 KiB at a time. With it, an ordinary
/// review is read in one system call.
const SOCKET_BUFFER: usize = 16 << 10;
/// The number of requests that one HTTP/2 connection carries at once. `STREAM_WINDOW` is the unread
/// data that each may have.
const STREAMS: u32 = 200;
const STREAM_WINDOW: u32 = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    /// The TLS port for admission reviews. It is closed at shutdown.
    Reviews,
    /// The plain HTTP port for probes and metrics. It stays open until the process exits.
    Admin,
}

async fn stopping(server: &Server, port: Port) {
    match port {
        Port::Reviews => {
            drop(server.phase.subscribe().wait_for(|phase| *phase == Phase::Stopping).await)
        }
        Port::Admin => std::future::pending().await,
    }
}

/// Serves a port. Returns when the server is stopping and every connection has ended.
pub async fn serve(listener: TcpListener, port: Port, routes: Router, server: Arc<Server>) {
    let mut connections = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept(), if connections.len() < CONNECTIONS => accepted,
            Some(_) = connections.join_next() => continue,
            () = stopping(&server, port) => break,
        };
        match accepted {
            Ok((stream, _)) => drop(connections.spawn(accept_connection(
                stream,
                port,
                routes.clone(),
                server.clone(),
            ))),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn accept_connection(stream: TcpStream, port: Port, routes: Router, server: Arc<Server>) {
    let _ = stream.set_nodelay(true);
    if port == Port::Admin {
        return serve_connection(Box::new(stream), false, port, routes, server).await;
    }
    server.record_call_while_draining();
    let Some(acceptor) = server.tls.acceptor() else { return };
    let handshake = tokio::select! {
        handshake = timeout(HANDSHAKE, acceptor.accept(BufReader::with_capacity(SOCKET_BUFFER, stream))) => handshake,
        () = stopping(&server, port) => return,
    };
    match handshake {
        Ok(Ok(stream)) => {
            let http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
            serve_connection(Box::new(stream), http2, port, routes, server).await;
        }
        _ => drop(server.metrics.failed_handshakes.inc()),
    }
}

/// A plain or TLS stream. It is used as a trait object, so that the HTTP server is compiled only
/// once.
trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

async fn serve_connection(
    stream: Box<dyn Stream>,
    http2: bool,
    port: Port,
    routes: Router,
    server: Arc<Server>,
) {
    let (routes, used) = (TowerToHyperService::new(routes), Arc::new(AtomicBool::new(false)));
    let idle = Duration::from_secs(server.options.idle_seconds.into());
    // A separate task watches for idleness, so that requests do not pay for a timer.
    let (mut end, ending) = oneshot::channel::<()>();
    let (watched, called) = (used.clone(), server.clone());
    let called_late = Arc::new(Notify::new());
    let closing = called_late.clone();
    tokio::spawn(async move {
        let fell_idle = async {
            sleep(idle).await;
            while watched.swap(false, Ordering::Relaxed) {
                sleep(idle).await;
            }
        };
        tokio::select! {
            () = fell_idle => {}
            () = stopping(&server, port) => {}
            () = closing.notified() => {}
            () = end.closed() => {}
        }
    });
    let service = service_fn(move |request| {
        used.store(true, Ordering::Relaxed);
        // While draining, close the connection so that the client's next request goes to another
        // replica. HTTP/1.1 does this with a response header instead.
        if port == Port::Reviews && called.record_call_while_draining() && http2 {
            called_late.notify_one();
        }
        routes.call(request)
    });
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().max_buf_size(READ_BUFFER);
    // Streams that wait for memory hold on to the data that they have received. The connection's
    // window is large enough that they cannot block the others.
    builder
        .http2()
        .max_concurrent_streams(STREAMS)
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(STREAMS * STREAM_WINDOW);
    let builder = if http2 { builder.http2_only() } else { builder.http1_only() };
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        biased;
        _ = repolled(connection.as_mut()) => return,
        _ = ending => connection.as_mut().graceful_shutdown(),
    }
    let _ = timeout(LINGER.min(idle), connection).await;
}
