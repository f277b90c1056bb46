//! A program that runs in the background until it is dropped.

use std::fs::File;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

pub struct Process {
    child: Child,
    output: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::spawn(command, None)
    }

    /// The same, with its standard error going elsewhere.
    pub fn start_logging_to(command: &mut Command, log: impl Into<Stdio>) -> Self {
        Self::spawn(command, Some(log.into()))
    }

    fn spawn(command: &mut Command, log: Option<Stdio>) -> Self {
        let output = NamedTempFile::new().unwrap();
        let sink = || File::options().append(true).open(output.path()).unwrap();
        command.stdin(Stdio::null()).stdout(sink()).stderr(log.unwrap_or_else(|| sink().into()));
        Self { child: command.spawn().unwrap(), output }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The most memory that it has had resident, in MiB. None on a system without `/proc`.
    pub fn peak_memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).ok()?;
        let kib: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kib >> 10)
    }

    /// All that it has written to either stream.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.output.path()).unwrap()).into_owned()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Its exit code, once it has ended.
    pub fn exit_code(&mut self) -> Option<i32> {
        self.child.try_wait().unwrap().map(|status| status.code().unwrap_or(-1))
    }

    /// Polls until there is a value, failing if the program ends first.
    #[track_caller]
    pub fn wait_for<T>(&mut self, event: &str, mut poll: impl FnMut(&Self) -> Option<T>) -> T {
        super::eventually(event, || {
            assert!(self.exit_code().is_none(), "it ended before {event}:\n{}", self.output());
            poll(self)
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Loopback ports that were free a moment ago.
pub fn free_ports<const N: usize>() -> [u16; N] {
    let held: [_; N] = std::array::from_fn(|_| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    held.each_ref().map(|listener| listener.local_addr().unwrap().port())
}
