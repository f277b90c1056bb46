//! What the test programs share: the binary, real components, and a real control plane.
#![allow(
    dead_code,
    unused_imports,
    clippy::unwrap_used,
    reason = "each program uses a part, and a failure here is a failed test"
)]

pub mod chart;
mod command;
mod control_plane;
pub mod guide;
pub mod images;
mod load;
mod probe;
mod process;
mod registry;
mod scripted;
mod server;
pub mod sources;
mod website;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use command::{Run, check, foghorn, run};
pub use control_plane::ControlPlane;
pub use load::under_load;
pub use probe::{probe, probe_file, probe_object, probe_variant};
pub use process::{Process, free_ports};
pub use registry::Registry;
pub use scripted::{Reply, Scripted};
pub use server::{Server, client, review, tls_config, tls_stream};
pub use website::Website;

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file under `tests/fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    root().join("tests/fixtures").join(name)
}

/// The rows of a tab-separated file, without its header.
pub fn rows(file: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// Prints that the running test is skipped, in a way that the test harness does not capture.
pub fn skip(why: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
}

/// A program from `KUBEBUILDER_ASSETS` or `PATH`. Without it the test is skipped, or fails if
/// `FOGHORN_REQUIRE_TOOLS` is set.
pub fn tool(name: &str) -> Option<PathBuf> {
    required(name, find("KUBEBUILDER_ASSETS", name).or_else(|| find("PATH", name)))
}

/// The same, from the folders that one variable lists.
pub fn tool_in(variable: &str, name: &str) -> Option<PathBuf> {
    required(&format!("{name} in ${variable}"), find(variable, name))
}

fn find(variable: &str, name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable)?)
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
}

fn required(name: &str, found: Option<PathBuf>) -> Option<PathBuf> {
    if found.is_none() {
        assert!(std::env::var_os("FOGHORN_REQUIRE_TOOLS").is_none(), "{name} is not installed");
        skip(&format!("{name} is not installed"));
    }
    found
}

/// Polls until there is a value. The time limit is only there to end a test that would hang.
#[track_caller]
pub fn eventually<T>(event: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {event}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// A scratch folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        self.root().join(name).display().to_string()
    }

    /// Writes a file atomically, creating any missing folders, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        let folder = Path::new(&path).parent().unwrap();
        std::fs::create_dir_all(folder).unwrap();
        let draft = folder.join(format!(".{:?}", std::thread::current().id()));
        std::fs::write(&draft, content).unwrap();
        std::fs::rename(draft, &path).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `foghorn` in this folder.
    pub fn foghorn(&self, args: &[&str]) -> Run {
        run(foghorn().current_dir(self.root()).args(args), "")
    }
}

/// Asserts that a text holds some words.
#[track_caller]
pub fn assert_has(text: impl std::fmt::Display, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected `{words}` in:\n{text}");
}

/// A new certificate authority, and a certificate and key that it has issued for a name, all in PEM.
pub fn issued(name: &str) -> (String, [String; 2]) {
    let mut params = rcgen::CertificateParams::default();
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    params.distinguished_name.push(rcgen::DnType::CommonName, "test authority");
    let authority =
        rcgen::CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap()).unwrap();
    let key = rcgen::KeyPair::generate().unwrap();
    let certificate =
        rcgen::CertificateParams::new([name.into()]).unwrap().signed_by(&key, &authority).unwrap();
    (authority.pem(), [certificate.pem(), key.serialize_pem()])
}

/// Returns random samples from a fixed seed, so that they are the same in every run.
pub fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}
