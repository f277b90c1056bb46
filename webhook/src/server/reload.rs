//! Detects changes to the config, the baseline and the policies, and reloads them.
//!
//! Files are polled. Unlike change notifications, polling follows every chain of symbolic links,
//! including a mounted ConfigMap's. It also works on any file system, and for a folder that is
//! replaced.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::signal::unix::Signal;

use super::{Options, Server};
use crate::config::Config;
use crate::engine::{has_yaml_name, policy_files};

const POLL: Duration = Duration::from_millis(200);

/// How long a file that was written in place must stay unchanged before it is reloaded, if a
/// half-written version could deny requests or drop a policy.
const STILLNESS: Duration = Duration::from_secs(2);

/// The file metadata that is compared to detect a change.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    inode: u64,
    size: u64,
    times: [i64; 4],
}

/// Returns a file's stamp, or None if the file cannot be read.
fn stamp(path: &Path) -> Option<Stamp> {
    let file = std::fs::metadata(path).ok()?;
    let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    Some(Stamp { inode: file.ino(), size: file.size(), times })
}

#[derive(Clone, Default, PartialEq)]
struct Stamps {
    config: Option<Stamp>,
    others: Vec<(PathBuf, Option<Stamp>)>,
}

/// Watches the files that the configuration depends on.
pub struct Watch {
    options: Options,
    /// The files and policy folders to watch, apart from the config file.
    sources: Vec<PathBuf>,
    loaded: Stamps,
    seen: Stamps,
    /// When the config or a rule file last changed, if it was written in place and not replaced.
    written_in_place: Option<Instant>,
}

impl Watch {
    /// Starts watching, and then reads the config. That order ensures that no change is missed.
    pub fn start(options: &Options) -> Result<(Self, Config)> {
        let mut watch = Self {
            options: options.clone(),
            sources: Vec::new(),
            loaded: Stamps::default(),
            seen: Stamps::default(),
            written_in_place: None,
        };
        watch.seen = watch.stamps();
        let config = Config::read(&options.flags)?;
        watch.mark_loaded(Some(&config));
        Ok((watch, config))
    }

    fn stamps(&self) -> Stamps {
        let files = self
            .sources
            .iter()
            .flat_map(|source| policy_files(source).unwrap_or_else(|_| vec![source.clone()]));
        Stamps {
            config: self.options.flags.config.as_deref().and_then(stamp),
            others: files.map(|file| (file.clone(), stamp(&file))).collect(),
        }
    }

    /// Records the files as loaded, and watches the sources that the config now names. That
    /// includes sources that failed to load, because fixing one must trigger a reload.
    fn mark_loaded(&mut self, config: Option<&Config>) {
        if let Some(config) = config {
            let baseline = config.baseline(self.options.baseline.as_deref()).into_iter().collect();
            self.sources =
                [config.policy_paths(), config.registry_access().public_keys, baseline].concat();
        }
        self.loaded = Stamps { config: self.seen.config, ..self.stamps() };
        self.seen = self.loaded.clone();
    }

    /// Looks at the files again. Returns true if they have changed since the last load and stayed
    /// the same since the last poll, which suggests that writing has finished.
    fn poll_for_change(&mut self) -> bool {
        let now = self.stamps();
        if now.config != self.seen.config {
            let versions = now.config.zip(self.seen.config);
            let is_replaced = versions.is_some_and(|(new, old)| new.inode != old.inode);
            self.written_in_place = (!is_replaced).then(Instant::now);
        }
        // Treat rule files like the config. A half-written rule file can be valid too, and may have
        // a rule that matches more than was meant.
        for (file, stamp) in
            now.others.iter().filter(|(file, _)| has_yaml_name(&file.to_string_lossy()))
        {
            let before = self
                .seen
                .others
                .iter()
                .find(|(seen, _)| seen == file)
                .and_then(|(_, stamp)| *stamp);
            let is_replaced = stamp.zip(before).is_some_and(|(new, old)| new.inode != old.inode);
            if *stamp != before && !is_replaced {
                self.written_in_place = Some(Instant::now());
            }
        }
        let settled = now != self.loaded && now == self.seen;
        self.seen = now;
        settled
    }

    /// Reloads, unless the config may still be being written. Returns whether it did.
    fn reload(&mut self, server: &Server) -> bool {
        let config = Config::read(&self.options.flags);
        let is_fresh = self.written_in_place.is_some_and(|at| at.elapsed() < STILLNESS);
        if self.stamps().config != self.seen.config
            || (is_fresh && config.as_ref().is_ok_and(|config| server.is_risky(config)))
        {
            return false;
        }
        self.mark_loaded(config.as_ref().ok());
        server.reload(config);
        true
    }
}

/// Reloads whenever a file or a registry tag changes, and on SIGHUP, for as long as the server
/// runs.
pub async fn run(server: Arc<Server>, mut watch: Watch, mut hangup: Signal) {
    let mut is_asked = false;
    loop {
        is_asked |= tokio::select! {
            _ = hangup.recv() => true,
            () = tokio::time::sleep(POLL) => false,
        };
        tokio::task::block_in_place(|| {
            is_asked |= server.pulled.take_news();
            if watch.poll_for_change() || is_asked {
                is_asked &= !watch.reload(&server);
            }
        });
    }
}

/// Asks registries whether tags have moved. This is a separate task, so that a slow registry does
/// not delay file changes. It reads the current config, so that a source whose first pull failed is
/// retried.
pub async fn poll_registries(server: Arc<Server>) {
    loop {
        tokio::time::sleep(server.options.poll()).await;
        tokio::task::block_in_place(|| {
            let config = Config::read(&server.options.flags)
                .unwrap_or_else(|_| server.snapshot().setup.config.clone());
            let (sources, access, failing) =
                (config.policy_references(), config.registry_access(), server.pulled.errors());
            server.pulled.keep_only(
                &[sources.clone(), server.snapshot().setup.config.policy_references()].concat(),
            );
            for source in sources {
                let error =
                    server.pulled.refresh(&source, &access).err().map(|error| format!("{error:#}"));
                if let Some(error) = error.filter(|error| failing.get(&source) != Some(error)) {
                    tracing::error!(
                        source,
                        error,
                        "cannot pull; the last good copy, if any, goes on serving"
                    );
                }
            }
        });
    }
}

/// Reloads the certificate files when they change. While the certificate and key do not match, the
/// old pair is still served.
pub async fn follow_certificate_files(server: Arc<Server>) {
    let mut failing = None;
    loop {
        tokio::time::sleep(5 * POLL).await;
        let error = tokio::task::block_in_place(|| server.tls.read_files())
            .err()
            .map(|error| format!("{error:#}"));
        if let Some(error) = error.as_ref().filter(|error| failing.as_ref() != Some(*error)) {
            tracing::error!(
                error,
                "cannot load the new certificate; the old one goes on being served"
            );
        }
        failing = error;
    }
}
