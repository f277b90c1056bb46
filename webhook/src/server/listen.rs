//! Accepting connections, ending idle ones, and letting the rest finish at shutdown.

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
/// How long a connection that is being closed may take over the request that it has.
const LINGER: Duration = Duration::from_secs(30);
/// Past this many on one port, new connections wait in the kernel's backlog.
const CONNECTIONS: usize = 4096;
/// What a connection keeps for reading, and so the most that a request's headers may take.
const READ_BUFFER: usize = 32 << 10;
/// rustls asks for 4 KiB at a time. With this buffer, an everyday review takes one system call.
const SOCKET_BUFFER: usize = 16 << 10;
/// How many requests an HTTP/2 connection carries at once, and how much of each may be unread.
const STREAMS: u32 = 200;
const STREAM_WINDOW: u32 = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    /// TLS, and closed at shutdown.
    Reviews,
    /// Plain, and open for as long as the process lives.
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

/// Returns once the server is stopping and every connection has ended.
pub async fn serve(listener: TcpListener, port: Port, routes: Router, server: Arc<Server>) {
    let mut connections = JoinSet::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept(), if connections.len() < CONNECTIONS => accepted,
            Some(_) = connections.join_next() => continue,
            () = stopping(&server, port) => break,
        };
        match accepted {
            Ok((stream, _)) => {
                drop(connections.spawn(greet(stream, port, routes.clone(), server.clone())))
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn greet(stream: TcpStream, port: Port, routes: Router, server: Arc<Server>) {
    let _ = stream.set_nodelay(true);
    if port == Port::Admin {
        return converse(Box::new(stream), false, port, routes, server).await;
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
            converse(Box::new(stream), http2, port, routes, server).await;
        }
        _ => drop(server.metrics.failed_handshakes.inc()),
    }
}

/// Plain or TLS. Behind a pointer, so that the HTTP server is compiled once.
trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

async fn converse(
    stream: Box<dyn Stream>,
    http2: bool,
    port: Port,
    routes: Router,
    server: Arc<Server>,
) {
    let (routes, used) = (TowerToHyperService::new(routes), Arc::new(AtomicBool::new(false)));
    let idle = Duration::from_secs(server.options.idle_seconds.into());
    // A task of its own watches the clock, so that a request pays for no timer.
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
        // So that the client's next request finds another replica. HTTP/1.1 says so in its response.
        if port == Port::Reviews && called.record_call_while_draining() && http2 {
            called_late.notify_one();
        }
        routes.call(request)
    });
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().max_buf_size(READ_BUFFER);
    // Streams that wait for room keep what they were sent, and must not use up the others' window.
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
