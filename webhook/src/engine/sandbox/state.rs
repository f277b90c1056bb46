//! The host's state for one policy instance: its limits, and the output that it has produced.

use std::time::{Duration, Instant};

use wasmtime::{ResourceLimiter, Trap};

use super::bindings::foghorn::policy::host;
use super::limits::{CALL_TIME, Fault, MEMORY, NO_ADDRESS_SPACE};
use super::recorder::{Recorder, TooMuchOutput};
use super::wasi_context::Wasi;
use crate::contract::Prepared;
use crate::engine::related::Lookup;
use crate::text::{printable, shortened};

/// The maximum number of lines that one instance may log.
const LOG_LINES: usize = 20;
/// A logged line or a panic message is cut to this many bytes.
const LINE_BYTES: usize = 1000;

/// The data that a policy can request from the host, apart from other objects.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// The name and JSON of each CEL variable that is known, and that a rule of this job reads.
    pub variables: Vec<(&'static str, String)>,
    pub prepared: Option<Prepared>,
    pub is_explaining: bool,
}

pub struct State {
    /// The time by which the whole review must end.
    deadline: Option<Instant>,
    /// The thread's CPU time at which the current call must end. It is set at the first tick, so
    /// that the many calls which end sooner never read the clock.
    call_limit: Option<Duration>,
    memory: usize,
    out_of_memory: bool,
    panic: Option<String>,
    pub log: Vec<String>,
    pub recorder: Recorder,
    /// The objects that the current call may query. If None, every query finds nothing.
    pub lookup: Option<Lookup>,
    pub surroundings: Surroundings,
    /// The WASI context, which is created when the policy first uses WASI.
    pub wasi: Option<Box<Wasi>>,
}

impl State {
    pub fn new(deadline: Option<Instant>) -> Self {
        Self {
            deadline,
            call_limit: None,
            memory: 0,
            out_of_memory: false,
            panic: None,
            log: Vec::new(),
            recorder: Recorder::default(),
            lookup: None,
            surroundings: Surroundings::default(),
            wasi: None,
        }
    }

    pub fn start_call(&mut self) {
        self.call_limit = None;
        self.recorder.start_call();
    }

    /// Extends the current call's time limit, to make up for time that the host spent.
    pub fn extend_call(&mut self, time: Duration) {
        self.call_limit.iter_mut().for_each(|limit| *limit += time);
    }

    fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns whether the call has run out of time. The first use in a call starts its clock. Only
    /// CPU time counts, so a busy machine does not make a policy fail.
    pub fn check_time_limit(&mut self) -> bool {
        let used = crate::threads::processor_time();
        used >= *self.call_limit.get_or_insert(used + CALL_TIME) || self.is_past_deadline()
    }

    /// Converts a Wasmtime error to a message that says why the call failed.
    pub fn explain(&mut self, error: &wasmtime::Error) -> Fault {
        if error.root_cause().downcast_ref() == Some(&rustix::io::Errno::NOMEM) {
            return Fault::Host(NO_ADDRESS_SPACE.into());
        }
        let cause = error.root_cause().to_string();
        Fault::Policy(match (error.downcast_ref::<Trap>(), self.panic.take()) {
            (Some(Trap::Interrupt), _) if self.is_past_deadline() => {
                "ran past the request's time limit".into()
            }
            (Some(Trap::Interrupt), _) => {
                format!("ran past the time limit of {} s", CALL_TIME.as_secs())
            }
            _ if self.out_of_memory => format!("ran past the memory limit of {} MiB", MEMORY >> 20),
            (_, Some(panic)) => panic,
            (Some(Trap::StackOverflow), _) => "overflowed its stack".into(),
            (Some(_), _) => format!("trapped: {}", cause.trim_start_matches("wasm trap: ")),
            _ if cause.contains("fuel") || error.root_cause().is::<TooMuchOutput>() => {
                TooMuchOutput.to_string()
            }
            _ => format!("broke the contract: {cause}"),
        })
    }

    fn grow(&mut self, bytes: usize) -> bool {
        let fits = self.memory.saturating_add(bytes) <= MEMORY;
        self.memory += if fits { bytes } else { 0 };
        self.out_of_memory |= !fits;
        fits
    }
}

impl ResourceLimiter for State {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(desired.saturating_sub(current)))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(desired.saturating_sub(current).saturating_mul(size_of::<usize>())))
    }
}

fn one_line(message: &str) -> String {
    printable(&shortened(message, LINE_BYTES)).into_owned()
}

impl host::Host for State {
    fn log(&mut self, message: String) -> wasmtime::Result<()> {
        if self.log.len() < LOG_LINES {
            self.log.push(one_line(&message));
        } else if self.log.len() == LOG_LINES {
            self.log.push(format!("lines past the limit of {LOG_LINES} are dropped"));
        }
        Ok(())
    }

    fn panicked(&mut self, message: String) -> wasmtime::Result<()> {
        self.panic = Some(one_line(&message));
        Ok(())
    }

    fn now(&mut self) -> wasmtime::Result<u64> {
        Ok(crate::contract::now().as_second().try_into()?)
    }

    fn variable(&mut self, name: String) -> wasmtime::Result<Option<String>> {
        let mut variables = self.surroundings.variables.iter();
        Ok(variables.find(|(known, _)| *known == name).map(|(_, json)| json.clone()))
    }

    fn prepared(&mut self, rule: u32) -> wasmtime::Result<Vec<u8>> {
        let stored = self.surroundings.prepared.as_ref().and_then(|rules| rules.get(rule as usize));
        Ok(stored.cloned().flatten().unwrap_or_default())
    }

    fn is_explaining(&mut self) -> wasmtime::Result<bool> {
        Ok(self.surroundings.is_explaining)
    }
}
