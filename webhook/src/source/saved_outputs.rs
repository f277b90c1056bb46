//! Saves what `helm` and `kustomize` write, keyed by everything that they read, so that a later run
//! renders only what has changed. The data of Secrets is never saved.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::renderer::without_private_text;
use super::secret_data::{NOT_SAVED, without_secret_data};
use crate::fetch::Cache;
use crate::process::{Failure, find_on_path, shows_messages};
use crate::text::sha256;

const OUTPUT_FILE: &str = "output.yaml";
const FAILURE_FILE: &str = "failure.txt";

#[derive(Default)]
pub struct SavedOutputs {
    /// Opened when something is first rendered. None if there is no folder to write to.
    store: OnceLock<Option<Store>>,
    /// Set once a release has asked for values from a Secret whose data was left out.
    needs_secrets: AtomicBool,
    /// Whether outputs that have Secrets are now rendered again in place of being read.
    renders_secrets: AtomicBool,
}

struct Store {
    cache: Cache,
    /// Describes the programs and their settings, which also decide an output.
    environment: String,
}

/// One run of a program that may be answered from the saved outputs.
pub struct Request<'r> {
    /// A text that differs whenever the program's arguments or files differ.
    pub inputs: String,
    /// Whether the files are still as `inputs` describes them, asked after the program has run.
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
        // Helm takes a release's default namespace from the kubeconfig.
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
        // With --verbose the user wants the program's whole message, which was not saved.
        let message =
            fs::read_to_string(folder.join(FAILURE_FILE)).ok().filter(|_| !shows_messages())?;
        Some(Err(Failure::Exited { status: ExitStatus::from_raw(1 << 8), message }))
    }

    /// An entry that cannot be written only means rendering again next time.
    fn write(&self, key: &str, file: &str, bytes: &[u8]) {
        let _ = self.cache.add_tree(key, |folder| Ok(fs::write(folder.join(file), bytes)?));
    }
}

impl SavedOutputs {
    /// The saved result of a request, or else the result of `run`, which is then saved.
    ///
    /// A fresh output loses its Secrets' data too, so the first run and later ones see the same.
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

    /// Records that a release takes values from a Secret whose data was left out.
    pub(super) fn record_need_for_secrets(&self) {
        self.needs_secrets.store(true, Relaxed);
    }

    /// If the run so far has lacked a Secret's data, makes later outputs keep such data, and
    /// returns true. The caller must then start again.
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
