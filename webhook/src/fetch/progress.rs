//! Shows a count of finished downloads or renderings in the message of a progress bar.

use std::sync::Mutex;

use indicatif::ProgressBar;

use crate::threads::lock;

pub struct Progress {
    /// The text after the numbers, such as "downloads done" in "3 of 5 downloads done".
    label: &'static str,
    /// The progress bar, the number of finished tasks, and the number of started tasks.
    state: Mutex<(ProgressBar, usize, usize)>,
}

impl Progress {
    pub fn new(label: &'static str) -> Self {
        Self { label, state: (ProgressBar::hidden(), 0, 0).into() }
    }

    pub fn show_on(&self, bar: &ProgressBar) {
        lock(&self.state).0 = bar.clone();
    }

    pub fn count<T>(&self, task: impl FnOnce() -> T) -> T {
        let add = |more_ended, more_started| {
            let (bar, ended, started) = &mut *lock(&self.state);
            (*ended, *started) = (*ended + more_ended, *started + more_started);
            bar.set_message(format!("{ended} of {started} {}", self.label));
        };
        add(0, 1);
        let outcome = task();
        add(1, 0);
        outcome
    }
}
