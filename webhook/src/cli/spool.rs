//! Standard error behind a buffer, so that a log reader that stalls holds up no review.
//!
//! Lines go out in batches: waking a thread for each would cost more than writing it.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::threads::lock;

/// Past this many bytes unwritten, lines are dropped.
const CAPACITY: usize = 1 << 20;
/// How long lines gather after a batch has gone out.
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

/// Takes each write as one whole line.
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
            tracing::warn!(lines, "log lines were dropped, as they were not read in time");
        }
        let _ = io::stderr().write_all(&batch);
        std::thread::sleep(PAUSE);
    }
}

impl Spool {
    pub fn start() -> io::Result<()> {
        std::thread::Builder::new().name("log".into()).spawn(write_batches).map(drop)
    }

    /// Waits, though not for long, until every line is out.
    pub fn finish() {
        drop(CHANGED.wait_timeout_while(state(), Duration::from_secs(2), |state| state.is_writing));
    }
}
