//! Measures the time and memory that a process uses.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs `N` contenders in turn for some rounds, and returns the results of each.
pub fn alternate<const N: usize, T>(rounds: usize, mut run: impl FnMut(usize) -> T) -> [Vec<T>; N] {
    let mut results = std::array::from_fn(|_| Vec::new());
    for round in 0..rounds {
        for contender in (0..N).map(|turn| (turn + round) % N) {
            Vec::push(&mut results[contender], run(contender));
        }
    }
    results
}

/// Returns the sum of two adjacent fields of `/proc/PID/stat`, in seconds. The field after the name
/// is number 1.
fn clock_seconds(process: u32, first: usize) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split(' ').skip(first).take(2);
    fields.map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// Returns a process's user and system time so far.
pub fn cpu_seconds(process: u32) -> f64 {
    clock_seconds(process, 12)
}

/// Returns the user and system time of this process's finished children.
fn children_cpu_seconds() -> f64 {
    clock_seconds(std::process::id(), 14)
}

/// Returns a field of `/proc/PID/status`, such as `VmRSS`, in MiB.
pub fn memory(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .split_once(&format!("{field}:"))?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()?
            / 1024.0,
    )
}

/// Runs a command that must exit with `code`, and returns its seconds and its peak MiB.
pub fn finish(command: &mut Command, code: i32) -> (f64, f64) {
    let (started, done) = (Instant::now(), AtomicBool::new(false));
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    let id = child.id();
    std::thread::scope(|scope| {
        let peak = scope.spawn(|| {
            let sample = || (std::thread::sleep(Duration::from_millis(10)), memory(id, "VmHWM")).1;
            std::iter::repeat_with(sample)
                .take_while(|_| !done.load(Ordering::Relaxed))
                .flatten()
                .fold(0.0, f64::max)
        });
        let (status, seconds) = (child.wait().unwrap(), started.elapsed().as_secs_f64());
        done.store(true, Ordering::Relaxed);
        assert_eq!(status.code(), Some(code), "{command:?}");
        (seconds, peak.join().unwrap())
    })
}

/// The seconds that a command takes, which must exit with `code`.
pub fn wall_time(command: &mut Command, code: i32) -> f64 {
    let started = Instant::now();
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(code), "{command:?}");
    started.elapsed().as_secs_f64()
}

/// The CPU seconds of a command and of the programs that it runs.
pub fn cpu_of(command: &mut Command, code: i32) -> f64 {
    let before = children_cpu_seconds();
    wall_time(command, code);
    children_cpu_seconds() - before
}

/// The median seconds and the highest peak of some runs.
pub fn summarize(runs: &[(f64, f64)]) -> (f64, f64) {
    (median(runs.iter().map(|run| run.0)), runs.iter().map(|run| run.1).fold(0.0, f64::max))
}
