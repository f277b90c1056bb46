//! Runs `helm`, `kustomize`, `git` and credential plugins, with limits on their time and their output.
//!
//! The error messages of these programs may contain secrets, so displaying a [`Failure`] never
//! includes them.

use std::fmt;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::process::Pid;
use tokio::io::{AsyncRead, AsyncReadExt};

use super::cleanup;
use crate::text::printable_lines;

/// The maximum number of bytes of a program's standard error that are kept.
const MESSAGE_BYTES: u64 = 1 << 20;

static SHOWS_MESSAGES: AtomicBool = AtomicBool::new(false);

/// Turns on `--verbose` behaviour: when a program fails, its error output is printed on Foghorn's
/// standard error.
pub fn show_messages() {
    SHOWS_MESSAGES.store(true, Ordering::Relaxed);
}

pub fn shows_messages() -> bool {
    SHOWS_MESSAGES.load(Ordering::Relaxed)
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub output_mib: u64,
    /// Whether the program can use the terminal, so that it can ask the user to log in.
    pub is_interactive: bool,
}

/// The reason why running a program failed. It displays as a phrase to put after the program's
/// name, such as "is not on PATH".
#[derive(Debug)]
pub enum Failure {
    Missing,
    CannotRun(io::Error),
    TooSlow(Duration),
    TooMuchOutput { mib: u64 },
    Exited { status: ExitStatus, message: String },
}

impl Failure {
    /// Returns the program's standard error. Callers may search it for known phrases, but must not
    /// print it, because it may contain secrets.
    pub fn private_message(&self) -> &str {
        match self {
            Self::Exited { message, .. } => message,
            _ => "",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("is not on PATH"),
            Self::CannotRun(error) => write!(f, "cannot be run: {error}"),
            Self::TooSlow(time) => write!(f, "ran past the time limit of {} s", time.as_secs()),
            Self::TooMuchOutput { mib } => write!(f, "wrote more than the limit of {mib} MiB"),
            Self::Exited { status, message } if message.is_empty() => {
                write!(f, "failed ({status})")
            }
            Self::Exited { status, .. } => {
                write!(f, "failed ({status}; --verbose prints its message)")
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::CannotRun(error) }
    }
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// Runs a program and returns its standard output. Blocks the calling thread until the program
/// exits.
pub fn output(mut command: Command, limits: Limits) -> Result<Vec<u8>, Failure> {
    let name = command.get_program().to_string_lossy().into_owned();
    command.stdout(Stdio::piped());
    // A separate process group lets Foghorn kill the program together with its children. An
    // interactive program must stay in Foghorn's group, or it could not read from the terminal.
    if !limits.is_interactive {
        command.stdin(Stdio::null()).stderr(Stdio::piped()).process_group(0);
    }
    #[cfg(target_os = "linux")]
    die_with_parent(&mut command);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(supervise(command.into(), limits));
    if let Err(Failure::Exited { message, .. }) = &outcome
        && shows_messages()
    {
        let _ = writeln!(io::stderr(), "{}", printable_lines(&format!("{name} says:\n{message}")));
    }
    outcome
}

/// Asks the kernel to kill the program when Foghorn dies, even if Foghorn has no chance to clean
/// up.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn die_with_parent(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

/// Asks the kernel to stop the program if it writes a file larger than `mib` MiB.
#[allow(unsafe_code)]
pub fn limit_file_size(command: &mut Command, mib: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let limit = Rlimit { current: Some(mib << 20), maximum: Some(mib << 20) };
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Fsize, limit)?)) };
}

async fn supervise(
    mut command: tokio::process::Command,
    limits: Limits,
) -> Result<Vec<u8>, Failure> {
    let (mut child, pid) = {
        let mut leftovers = cleanup::hold_signals()?;
        let child = command.spawn()?;
        let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let pid = pid.expect("a child has an id until it is waited for");
        leftovers.add_child(pid);
        (child, pid)
    };
    let (mut stdout, mut stderr) = (child.stdout.take(), child.stderr.take());
    let read_output = async {
        let output = read_up_to(stdout.as_mut(), (limits.output_mib << 20) + 1).await?;
        match output.len() as u64 > limits.output_mib << 20 {
            true => Err(Failure::TooMuchOutput { mib: limits.output_mib }),
            false => Ok(output),
        }
    };
    let read_message = async {
        let message = read_up_to(stderr.as_mut(), MESSAGE_BYTES).await?;
        while !read_up_to(stderr.as_mut(), MESSAGE_BYTES).await?.is_empty() {}
        Ok(String::from_utf8_lossy(&message).into_owned())
    };
    let finish = async {
        let (output, message) = tokio::try_join!(read_output, read_message)?;
        Ok((child.wait().await?, output, message))
    };
    let finished = tokio::time::timeout(limits.time, finish).await;
    let finished = finished.unwrap_or(Err(Failure::TooSlow(limits.time)));
    cleanup::end_child(pid, finished.is_ok());
    child.wait().await?;
    let (status, output, message) = finished?;
    if status.success() { Ok(output) } else { Err(Failure::Exited { status, message }) }
}

async fn read_up_to(pipe: Option<impl AsyncRead + Unpin>, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(max_bytes).read_to_end(&mut bytes).await?;
    }
    Ok(bytes)
}
