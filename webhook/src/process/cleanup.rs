//! Kills child processes and removes temporary folders when SIGINT, SIGTERM or SIGHUP interrupts a
//! command.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::signal::unix::{SignalKind, signal};

use crate::threads::lock;

/// The child processes and scratch folders to clean up before Foghorn exits.
pub struct Leftovers {
    /// Whether the thread that waits for signals has yet to be started. It is started on first use,
    /// because most runs have nothing to clean up.
    needs_listener: bool,
    folders: Vec<PathBuf>,
    children: Vec<Pid>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { needs_listener: false, folders: Vec::new(), children: Vec::new() });

/// Turns on cleanup when a signal ends the process. `foghorn serve` does not call this function,
/// because the server has its own signal handling.
pub fn enable_on_signals() {
    lock(&LEFTOVERS).needs_listener = true;
}

/// Locks the list of things to clean up. If a signal arrives, the cleanup and the exit wait until
/// the returned guard is dropped.
pub fn hold_signals() -> io::Result<MutexGuard<'static, Leftovers>> {
    let mut leftovers = lock(&LEFTOVERS);
    if std::mem::take(&mut leftovers.needs_listener) {
        listen()?;
    }
    Ok(leftovers)
}

/// Kills the child processes that are still running, and removes the remaining temporary folders.
pub fn clean_up() -> MutexGuard<'static, Leftovers> {
    let mut leftovers = lock(&LEFTOVERS);
    leftovers.children.drain(..).for_each(kill);
    for folder in leftovers.folders.drain(..) {
        // Retry while the folder is not empty, because another thread may still be adding files.
        while std::fs::remove_dir_all(&folder)
            .is_err_and(|error| error.kind() == io::ErrorKind::DirectoryNotEmpty)
        {}
    }
    leftovers
}

/// Returns whether Foghorn was started with SIGHUP ignored, as it is under `nohup`.
#[allow(unsafe_code)]
fn ignores_hangup() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`. The new action is null, so the call only writes
    // the current action into `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

fn listen() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    kinds.extend((!ignores_hangup()).then(SignalKind::hangup));
    let mut arrivals = Vec::new();
    for kind in kinds {
        let _inside_runtime = runtime.enter();
        let mut stream = signal(kind)?;
        arrivals.push(Box::pin(async move { stream.recv().await.map(|()| kind.as_raw_value()) }));
    }
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        let (number, ..) = runtime.block_on(futures::future::select_all(arrivals));
        // Keep the lock until the process exits. Other threads block on it, so they cannot report
        // the killed child processes as failures.
        let _held = clean_up();
        std::process::exit(128 + number.unwrap_or_default())
    })?;
    Ok(())
}

/// Kills a child process. If the child leads a process group, the whole group is killed.
fn kill(child: Pid) {
    let _ = kill_process_group(child, Signal::KILL).or_else(|_| kill_process(child, Signal::KILL));
}

impl Leftovers {
    pub(super) fn add_child(&mut self, child: Pid) {
        self.children.push(child);
    }
}

/// Removes a child process from the cleanup list, and kills it unless it has finished.
pub(super) fn end_child(child: Pid, has_finished: bool) {
    lock(&LEFTOVERS).children.retain(|other| *other != child);
    if !has_finished {
        kill(child);
    }
}

/// A temporary folder that only the current user can access. It is removed when dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut leftovers = hold_signals()?;
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("foghorn-").permissions(private).tempdir()?;
        leftovers.folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.path());
        lock(&LEFTOVERS).folders.retain(|folder| folder != self.0.path());
    }
}
