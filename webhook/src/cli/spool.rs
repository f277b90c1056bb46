//! Buffers the server's log on its way to standard error, so that a stalled log reader cannot delay
//! admission requests.
//!
//! A background thread writes the lines in batches, because waking the thread for each line would
//! cost more than writing the line.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::threads::lock;

/// When this many bytes are waiting to be written, new log lines are dropped.
const CAPACITY: usize = 1 << 20;
/// How long the writer thread sleeps after each batch, to let more lines accumulate.
const PAUSE: Duration = Duration::from_millis(10);

struct State {
    bytes: Vec<u8>,
    dropped: usize,
    is_writing: bool,
}

static STATE: Mutex<State> = Mutex::new(State { bytes: Vec::new(), dropped: 0, is_writing: false });
static CHANGED: Condvar = Condvar::new();

fn state() -> MutexGuard<'static, State> {
    lock(&STATE)
}

/// A writer that appends to the log buffer. Each call of `write` must pass one whole line.
pub struct Spool;

impl Write for Spool {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut state = state();
        if state.bytes.len() >= CAPACITY {
            state.dropped += 1;
        } else {
            state.bytes.extend_from_slice(line);
        }
        if !std::mem::replace(&mut state.is_writing, true) {
            CHANGED.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_batches() {
    loop {
        let waited = CHANGED.wait_while(state(), |state| {
            state.is_writing = !state.bytes.is_empty();
            if !state.is_writing {
                CHANGED.notify_all();
            }
            !state.is_writing
        });
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let (batch, lines) = (std::mem::take(&mut state.bytes), std::mem::take(&mut state.dropped));
        drop(state);
        if lines > 0 {
            tracing::warn!(
                lines,
                "log lines were dropped, because standard error was not being read fast enough"
            );
        }
        let _ = io::stderr().write_all(&batch);
        std::thread::sleep(PAUSE);
    }
}

impl Spool {
    pub fn start() -> io::Result<()> {
        std::thread::Builder::new().name("log".into()).spawn(write_batches).map(drop)
    }

    /// Waits until every buffered line has been written, for at most 2 seconds.
    pub fn finish() {
        drop(CHANGED.wait_timeout_while(state(), Duration::from_secs(2), |state| state.is_writing));
    }
}
