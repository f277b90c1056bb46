//! Generates load over kept-alive HTTP/1.1 and TLS. Each connection sends its next request when the
//! last is answered. It uses one thread, because it shares the machine with the server.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use memchr::memmem;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::contenders::Contender;
use crate::measure::{cpu_seconds, median, memory};
use crate::support::tls_config;
use crate::workloads::{SERIAL, Workload};

static SENT: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy)]
pub struct Sample {
    pub per_second: f64,
    /// Latencies in milliseconds.
    pub p50: f64,
    pub p99: f64,
    pub longest: f64,
    /// Microseconds of the server's CPU for each review.
    pub cpu: f64,
    /// The server's resident memory at the end of the load, in MiB.
    pub resident: f64,
    /// The share of answers that say that the object was not fully checked.
    pub unchecked: f64,
}

impl Sample {
    pub fn median(samples: &[Self]) -> Self {
        let of = |field: fn(&Self) -> f64| median(samples.iter().map(field));
        Self {
            per_second: of(|sample| sample.per_second),
            p50: of(|sample| sample.p50),
            p99: of(|sample| sample.p99),
            longest: samples.iter().map(|sample| sample.longest).fold(0.0, f64::max),
            cpu: of(|sample| sample.cpu),
            resident: of(|sample| sample.resident),
            unchecked: samples.iter().map(|sample| sample.unchecked).fold(0.0, f64::max),
        }
    }
}

/// Reads one response, which must be a 200 that names the request.
async fn receive(stream: &mut TlsStream<TcpStream>, response: &mut Vec<u8>, serial: &str) {
    response.clear();
    loop {
        assert!(stream.read_buf(response).await.unwrap() > 0, "the server hung up");
        let Some(end) = memmem::find(response, b"\r\n\r\n") else { continue };
        let length =
            memmem::find(&response[..end], b"ength: ").map(|at| &response[at + 7..end]).unwrap();
        let length = length
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .fold(0, |total, digit| total * 10 + usize::from(digit - b'0'));
        if response.len() >= end + 4 + length {
            let is_answer = response.starts_with(b"HTTP/1.1 200")
                && memmem::find(response, serial.as_bytes()).is_some();
            return assert!(is_answer, "{}", String::from_utf8_lossy(response));
        }
    }
}

/// Sends requests until the deadline. Returns each one's milliseconds, and whether its object went
/// unchecked.
async fn send_until(
    stream: &mut TlsStream<TcpStream>,
    mut request: Vec<u8>,
    until: Instant,
) -> Vec<(f64, bool)> {
    let places: Vec<_> = memmem::find_iter(&request, SERIAL).collect();
    let (mut results, mut response) = (Vec::new(), Vec::with_capacity(4096));
    while results.is_empty() || Instant::now() < until {
        let serial = format!("{:012}", SENT.fetch_add(1, Ordering::Relaxed));
        places
            .iter()
            .for_each(|&at| request[at..at + SERIAL.len()].copy_from_slice(serial.as_bytes()));
        let started = Instant::now();
        stream.write_all(&request).await.unwrap();
        stream.flush().await.unwrap();
        receive(stream, &mut response, &serial).await;
        results.push((
            started.elapsed().as_secs_f64() * 1e3,
            memmem::find(&response, b"not fully checked").is_some(),
        ));
    }
    results
}

pub fn load(contender: &Contender, workload: &Workload, in_flight: usize, seconds: f64) -> Sample {
    let body = workload.review.to_string();
    let head = format!(
        "POST {} HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: {}",
        contender.path,
        body.len()
    );
    let (request, process) = (format!("{head}\r\n\r\n{body}").into_bytes(), contender.process.id());
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let (connector, mut streams) =
            (TlsConnector::from(tls_config(&contender.trusted)), Vec::new());
        for _ in 0..in_flight {
            let stream = TcpStream::connect(&contender.address).await.unwrap();
            stream.set_nodelay(true).unwrap();
            streams.push(connector.connect("127.0.0.1".try_into().unwrap(), stream).await.unwrap());
        }
        let (cpu, started) = (cpu_seconds(process), Instant::now());
        let mut tasks = tokio::task::JoinSet::new();
        for (mut stream, request) in streams.into_iter().zip(std::iter::repeat(request)) {
            tasks.spawn(async move {
                (
                    send_until(&mut stream, request, started + Duration::from_secs_f64(seconds))
                        .await,
                    stream,
                )
            });
        }
        let finished = tasks.join_all().await;
        let (elapsed, cpu, resident) = (
            started.elapsed().as_secs_f64(),
            cpu_seconds(process) - cpu,
            memory(process, "VmRSS").unwrap(),
        );
        let mut results: Vec<_> = finished.into_iter().flat_map(|(results, _)| results).collect();
        results.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = results.len() as f64;
        let unchecked = results.iter().filter(|result| result.1).count() as f64 / count;
        Sample {
            per_second: count / elapsed,
            p50: results[results.len() / 2].0,
            p99: results[results.len() * 99 / 100].0,
            longest: results[results.len() - 1].0,
            cpu: cpu * 1e6 / count,
            resident,
            unchecked,
        }
    })
}
