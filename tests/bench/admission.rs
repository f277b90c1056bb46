//! Benchmarks of the admission server, against OPA and against itself in other configurations.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::contenders::Contender;
use crate::driver::{Sample, load};
use crate::measure::{alternate, median, memory};
use crate::support::{Folder, eventually, probe_variant};
use crate::workloads::{self, Workload, clean_pod, config_map, deployment, offending_pod};

const TARGET: &str = "--target=1.35";

fn peers(folder: &Folder) -> [Contender; 3] {
    [Contender::foghorn(&[TARGET]), Contender::empty(folder), Contender::opa(folder)]
}

fn race(
    peers: &[Contender; 3],
    workload: &Workload,
    in_flight: usize,
    rounds: usize,
    seconds: f64,
) {
    let verdict = peers[0].verdict(&workload.review);
    assert_eq!(
        verdict,
        peers[2].verdict(&workload.review),
        "Foghorn and OPA disagree on {}",
        workload.name
    );
    assert_eq!(verdict == (true, false), workload.name.starts_with("Clean"));
    let samples = alternate(rounds, |index| load(&peers[index], workload, in_flight, seconds))
        .map(|rounds| Sample::median(&rounds));
    let [foghorn, _, opa] = samples;
    assert_eq!(foghorn.unchecked, 0.0, "some of {} went unjudged", workload.name);
    let cells = |field: fn(&Sample) -> f64, digits: usize| {
        samples.each_ref().map(|sample| format!("{:.digits$}", field(sample))).join(" / ")
    };
    println!(
        "| {} | {in_flight} | {:.1} | {} | {} | {} |",
        workload.name,
        opa.cpu / foghorn.cpu,
        cells(|sample| sample.cpu, 0),
        cells(|sample| sample.p99, 2),
        cells(|sample| sample.resident, 0)
    );
}

/// Prints a row for each workload and number of requests in flight. Each row starts new servers, so
/// that their memory reflects only that workload.
fn table(rows: &[(Workload, usize)], rounds: usize, seconds: f64) {
    let folder = Folder::new();
    println!("A cell with three figures has those of Foghorn, the empty server and OPA.\n");
    println!(
        "| Review | In flight | Foghorn's reviews per CPU-second, divided by OPA's | CPU, µs | p99, ms | Resident, MiB |"
    );
    println!("|---|---|---|---|---|---|");
    for (workload, in_flight) in rows {
        race(&peers(&folder), workload, *in_flight, rounds, seconds);
    }
}

/// Measures three reviews that were captured from a real API server.
pub fn headline() {
    let rows = [1, 16].map(|in_flight| {
        [clean_pod(), deployment(true), config_map(true, 0)].map(|workload| (workload, in_flight))
    });
    table(rows.as_flattened(), 7, 1.0);
}

/// Measures other reviews and higher concurrency.
pub fn matrix() {
    let rows = [
        (clean_pod(), 256),
        (offending_pod(), 1),
        (offending_pod(), 16),
        (offending_pod(), 256),
        (deployment(false), 16),
        (config_map(false, 0), 16),
        (config_map(false, 1024), 1),
        (config_map(true, 1024), 16),
    ];
    table(&rows, 3, 1.0);
}

/// Measures whether large reviews are all checked in time, and how much memory they take.
pub fn large() {
    for (workload, in_flight) in [(config_map(true, 1024), 256), (workloads::dense_config_map(), 2)]
    {
        // The chart's timeout.
        let server = Contender { path: "/validate?timeout=5s", ..Contender::foghorn(&[TARGET]) };
        let Sample { unchecked, longest, .. } = load(&server, &workload, in_flight, 8.0);
        let peak = memory(server.process.id(), "VmHWM").unwrap();
        println!(
            "{}, {in_flight} in flight: {:.1}% unjudged; the slowest took {longest:.0} ms; at most {peak:.0} MiB",
            workload.name,
            unchecked * 100.0
        );
    }
}

/// Measures whether the server returns the memory that a flood of large reviews has taken.
pub fn flood() {
    let server = Contender::foghorn(&[TARGET]);
    let before = load(&server, &clean_pod(), 16, 2.0).resident;
    let during = load(&server, &config_map(true, 1024), 256, 5.0).resident;
    std::thread::sleep(Duration::from_secs(30));
    let after = memory(server.process.id(), "VmRSS").unwrap();
    println!(
        "{before:.0} MiB before the flood, {during:.0} at its end, and {after:.0} after 30 s ({:.2}×)",
        after / before
    );
}

/// Replaces the folder's Wasm component with one that has never been compiled.
fn replace(folder: &Folder) {
    let mark = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis().to_string();
    folder.write("swapped/p.wasm", probe_variant("probe", &mark));
}

/// Runs `work` while the component is replaced each second.
fn while_swapping<T>(folder: &Folder, work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                replace(folder);
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        let outcome = work();
        done.store(true, Ordering::Relaxed);
        outcome
    })
}

fn swappable(folder: &Folder) -> Contender {
    folder.write("swapped/p.wasm", probe_variant("probe", "first"));
    Contender::foghorn(&[TARGET, "--policy", &folder.path("swapped")])
}

fn reloads(contender: &Contender) -> usize {
    contender.process.output().matches(r#""message":"reloaded""#).count()
}

/// Measures the cost of a clean Pod with and without the `addons` policy.
pub fn addons() {
    let folder = Folder::new();
    folder.foghorn(&["policy", "export", "others"]).exits(0);
    std::fs::remove_file(folder.path("others/addons.wasm")).unwrap();
    let others = [TARGET, "--no-builtin", "--policy", &folder.path("others")];
    let (servers, pod) = ([&[TARGET][..], &others].map(Contender::foghorn), clean_pod());
    let [with, without] = alternate(45, |index| load(&servers[index], &pod, 16, 0.5).cpu);
    let ratio = median(with.iter().zip(without).map(|(with, without)| with / without));
    println!("{}: {ratio:.2}× the CPU that it takes without the addons policy", pod.name);
}

pub fn variants() {
    let folder = Folder::new();
    for index in 0..100 {
        folder
            .write(&format!("many/{index}.wasm"), probe_variant(&format!("probe-{index}"), "mark"));
    }
    let servers = [
        &[TARGET][..],
        &["--target=1.33,1.34,1.35,1.36,1.37"],
        &[TARGET, "--policy", &folder.path("many")],
    ]
    .map(Contender::foghorn);
    for workload in [clean_pod(), offending_pod()] {
        // Use many short rounds, because the machine's speed drifts by more than the differences
        // being measured.
        let [single, five, many] =
            alternate(45, |index| load(&servers[index], &workload, 16, 0.5).cpu);
        let ratio = |other: Vec<f64>| {
            median(other.iter().zip(&single).map(|(other, single)| other / single))
        };
        println!(
            "{}: five targets take {:.2}× the CPU of one; 100 more policies take {:.2}×",
            workload.name,
            ratio(five),
            ratio(many)
        );
    }
}

/// Measures review latency while a component is replaced each second.
pub fn swapping() {
    let folder = Folder::new();
    let (server, workload) = (swappable(&folder), clean_pod());
    let [steady, swapping] = alternate(9, |swaps| {
        // Any compiling that the last round left must end first.
        std::thread::sleep(Duration::from_secs(2));
        let run = || load(&server, &workload, 16, 5.0).p99;
        if swaps == 1 { while_swapping(&folder, run) } else { run() }
    })
    .map(median);
    println!(
        "p99 while swapping each second: {swapping:.2} ms, {:.2}× the steady {steady:.2} ms ({} reloads in 45 s)",
        swapping / steady,
        reloads(&server)
    );
}

/// Measures how long a new component takes to be in use, on idle cores and on busy ones.
pub fn swap() {
    let folder = Folder::new();
    let (server, workload) = (swappable(&folder), clean_pod());
    let swap = || {
        let (before, started) = (reloads(&server), Instant::now());
        replace(&folder);
        eventually("a reload", || (reloads(&server) > before).then_some(()));
        started.elapsed().as_secs_f64()
    };
    let under_load = || {
        std::thread::scope(|scope| {
            scope.spawn(|| load(&server, &workload, 16, 4.0));
            std::thread::sleep(Duration::from_secs(1));
            swap()
        })
    };
    let rounds: [_; 2] = alternate(7, |loaded| if loaded == 1 { under_load() } else { swap() });
    for (state, seconds) in ["Idle", "Saturated"].iter().zip(rounds) {
        let longest = seconds.iter().copied().fold(0.0, f64::max);
        println!("{state}: a swap takes {:.2} s, and at most {longest:.2} s", median(seconds));
    }
}

/// Measures each component in `FOGHORN_BENCH_COMPONENTS` on an object that its template flags.
pub fn components() {
    let mut workload = clean_pod();
    workload.review["request"]["object"]["metadata"]["annotations"]["example.com/legacy"] =
        json!("yes");
    println!(
        "| Component | MiB | First load, s | p50, ms | CPU, µs | Resident, MiB |\n|---|---|---|---|---|---|"
    );
    for file in std::env::split_paths(
        &std::env::var_os("FOGHORN_BENCH_COMPONENTS")
            .expect("FOGHORN_BENCH_COMPONENTS lists the files"),
    ) {
        let (name, cache) = (file.to_str().unwrap(), Folder::new());
        let (first, _) = crate::measure::finish(
            crate::support::foghorn()
                .env("FOGHORN_CACHE", cache.root())
                .args(["policy", "inspect", name]),
            0,
        );
        crate::support::run(crate::support::foghorn().args(["policy", "inspect", name]), "")
            .exits(0);
        let server = Contender::foghorn(&[TARGET, "--policy", name]);
        assert_eq!(server.verdict(&workload.review), (true, true));
        let Sample { p50, cpu, resident, .. } = load(&server, &workload, 1, 2.0);
        let size = file.metadata().unwrap().len() as f64 / f64::from(1 << 20);
        println!(
            "| {} | {size:.1} | {first:.1} | {p50:.2} | {cpu:.0} | {resident:.0} |",
            file.file_name().unwrap().display()
        );
    }
}

pub fn soak() {
    let folder = Folder::new();
    let (server, pods) = (swappable(&folder), [clean_pod(), offending_pod()]);
    let minutes = while_swapping(&folder, || {
        [(); 10].map(|()| {
            [(59.0, &pods[0]), (1.0, &pods[1])].map(|(seconds, pod)| load(&server, pod, 4, seconds))
        })
    });
    assert!(minutes.as_flattened().iter().all(|sample| sample.unchecked == 0.0));
    let peak =
        |minutes: &[[Sample; 2]]| minutes.iter().map(|[_, last]| last.resident).fold(0.0, f64::max);
    let (first, second) = (peak(&minutes[..5]), peak(&minutes[5..]));
    let reviews: f64 = minutes
        .iter()
        .map(|[clean, offending]| clean.per_second * 59.0 + offending.per_second)
        .sum();
    println!(
        "At most {first:.0} MiB in the first five minutes, and {second:.0} MiB in the last five ({reviews:.0} reviews, {} reloads)",
        reloads(&server)
    );
}
