//! Caches the output of `helm` and `kustomize`, so that a later run renders only what has changed.
//! The key covers everything that the programs read. The data of Secrets is never saved.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::explanation::without_private_text;
use super::secret_data::{NOT_SAVED, without_secret_data};
use crate::fetch::Cache;
use crate::process::{Failure, find_on_path, shows_messages};
use crate::text::sha256;

const OUTPUT_FILE: &str = "output.yaml";
const FAILURE_FILE: &str = "failure.txt";

#[derive(Default)]
pub struct SavedOutputs {
    /// The cache, which is opened when something is first rendered. None if there is no folder to
    /// write to.
    store: OnceLock<Option<Store>>,
    /// Set when a Helm release has asked for values from a Secret whose data was removed.
    needs_secrets: AtomicBool,
    /// Whether outputs with Secrets are now rendered again, instead of being read from the cache.
    renders_secrets: AtomicBool,
}

struct Store {
    cache: Cache,
    /// Identifies the installed programs and their settings, which also affect the output.
    environment: String,
}

/// One run of a program, which may be answered from the cache.
pub struct Request<'r> {
    /// A string that changes whenever the program's arguments or input files change.
    pub inputs: String,
    /// Returns whether the files still match `inputs`. It is called after the program has run.
    pub is_unchanged: &'r dyn Fn() -> bool,
    /// The names of the files that an error message may mention.
    pub file_names: &'r dyn Fn() -> Vec<String>,
}

impl Store {
    fn open() -> Option<Self> {
        let programs = ["helm", "kustomize", "kubectl"].map(|name| {
            let file = find_on_path(name)?.metadata().ok()?;
            Some((file.len(), file.modified().ok()))
        });
        let is_setting = |name: &std::ffi::OsStr| {
            ["HELM_NAMESPACE", "HELM_KUBECONTEXT"].iter().any(|known| name == *known)
        };
        let mut settings = Vec::from_iter(std::env::vars_os().filter(|(name, _)| is_setting(name)));
        settings.sort();
        // Helm takes a release's default namespace from the kubeconfig, so that namespace must be
        // part of the cache key.
        let namespace = kube::config::Kubeconfig::read().ok().and_then(|config| {
            let current = std::env::var("HELM_KUBECONTEXT").ok().or(config.current_context)?;
            config.contexts.into_iter().find(|named| named.name == current)?.context?.namespace
        });
        let environment =
            format!("{:?}", (env!("CARGO_PKG_VERSION"), programs, settings, namespace));
        Some(Self { cache: Cache::open("renderings").ok()?, environment })
    }

    fn read(&self, key: &str) -> Option<Result<Vec<u8>, Failure>> {
        let folder = self.cache.tree(key)?;
        if let Ok(output) = fs::read(folder.join(OUTPUT_FILE)) {
            return Some(Ok(output));
        }
        // With --verbose the user wants the program's whole message, which is not in the cache.
        let message =
            fs::read_to_string(folder.join(FAILURE_FILE)).ok().filter(|_| !shows_messages())?;
        Some(Err(Failure::Exited { status: ExitStatus::from_raw(1 << 8), message }))
    }

    /// Writes a cache entry. Errors are ignored, because they only mean that the next run renders
    /// again.
    fn write(&self, key: &str, file: &str, bytes: &[u8]) {
        let _ = self.cache.add_tree(key, |folder| Ok(fs::write(folder.join(file), bytes)?));
    }
}

impl SavedOutputs {
    /// Returns the cached result of a request. If there is none, calls `run` and caches its result.
    ///
    /// Secret data is removed from a fresh output too, so that the first run and later runs give
    /// the same findings.
    pub(super) fn get_or_run(
        &self,
        request: Request,
        run: impl FnOnce() -> Result<Vec<u8>, Failure>,
    ) -> Result<Vec<u8>, Failure> {
        let Some(store) = self.store.get_or_init(Store::open) else { return run() };
        let key = sha256([&*store.environment, &request.inputs].join("\n").as_bytes());
        let renders_secrets = self.renders_secrets.load(Relaxed);
        match store.read(&key) {
            Some(Ok(output)) if renders_secrets && lacks_secret_data(&output) => return run(),
            Some(saved) => return saved,
            None => {}
        }
        let outcome = run();
        match &outcome {
            _ if !(request.is_unchanged)() => {}
            Ok(output) => {
                if let Some(harmless) = without_secret_data(output) {
                    store.write(&key, OUTPUT_FILE, &harmless);
                    if !renders_secrets {
                        return Ok(harmless);
                    }
                }
            }
            Err(Failure::Exited { status, message }) if status.code() == Some(1) => {
                if let Some(harmless) = without_private_text(message, (request.file_names)()) {
                    store.write(&key, FAILURE_FILE, harmless.as_bytes());
                }
            }
            Err(_) => {}
        }
        outcome
    }

    /// Records that a Helm release takes values from a Secret whose data was removed.
    pub(super) fn record_need_for_secrets(&self) {
        self.needs_secrets.store(true, Relaxed);
    }

    /// If this run needed a Secret's data, makes later outputs keep such data in memory, and
    /// returns true. The caller must then start the run again.
    pub fn switch_to_secrets_if_needed(&self) -> bool {
        self.needs_secrets.load(Relaxed) && !self.renders_secrets.swap(true, Relaxed)
    }

    pub fn remove_unused(&self) {
        self.store.get().into_iter().flatten().for_each(|store| store.cache.remove_unused_trees());
    }
}

fn lacks_secret_data(output: &[u8]) -> bool {
    memchr::memmem::find(output, NOT_SAVED.as_bytes()).is_some()
}
