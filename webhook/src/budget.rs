//! A shared limit on the time, bytes and values spent on reading one document.
//!
//! Formats can nest: base64 may contain gzip, which contains YAML, whose aliases repeat more
//! base64. Separate limits for each layer would multiply, so every reader, decoder and evaluator
//! draws on the same [`Budget`].

use std::cell::Cell;
use std::fmt;
use std::time::{Duration, Instant};

use crate::threads::processor_time;

/// The clock is checked once per this many bytes of work. Each JSON value counts as [`VALUE_BYTES`]
/// bytes.
const CLOCK_INTERVAL: usize = 1 << 20;
/// The approximate memory that one parsed JSON value takes.
const VALUE_BYTES: usize = 64;

/// A limit that some input has exceeded. It prints as a full clause, ready for an error message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Values(usize),
    Bytes(usize),
    Time(Duration),
    /// The time that the API server allows for the review has run out.
    Deadline,
    /// Lists and mappings are nested more deeply than this.
    Nesting(usize),
    /// Documents are embedded in strings of other documents more deeply than this.
    Embedding(usize),
    /// The YAML has more than this many of the mistakes that kubectl accepts and libyaml rejects.
    Slips(usize),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values(most) => {
                write!(f, "reading it takes more values than the limit of {most} for its size")
            }
            Self::Bytes(most) => {
                write!(f, "it expands past the limit of {} MiB for its size", most >> 20)
            }
            Self::Time(most) => {
                write!(f, "reading it takes longer than the limit of {} s", most.as_secs())
            }
            Self::Deadline => f.write_str("reading it ran past the request's time limit"),
            Self::Nesting(most) => write!(f, "nesting is deeper than the limit of {most}"),
            Self::Slips(most) => write!(
                f,
                "it uses the escape \\' or a key with no value more often than the limit of {most}"
            ),
            Self::Embedding(most) => {
                write!(f, "text within text is deeper than the limit of {most}")
            }
        }
    }
}

/// The remaining allowance for reading one document. Once any of its limits is exceeded, every
/// further attempt to spend fails. A budget cannot be shared between threads.
pub struct Budget {
    most_values: usize,
    most_bytes: usize,
    most_time: Duration,
    deadline: Option<Instant>,
    values: Cell<usize>,
    bytes: Cell<usize>,
    /// The total amount of work, in bytes, at which the clock is next checked.
    next_clock: Cell<usize>,
    /// The thread's CPU time when the clock was first checked.
    started: Cell<Option<Duration>>,
    refusal: Cell<Option<Limit>>,
}

impl Budget {
    /// Returns the full budget for a document or an admission review of `size` bytes.
    ///
    /// An API server accepts at most 3 MiB, which cannot contain more than 1.6 million values. Real
    /// documents that are larger have far fewer than one value per 8 bytes.
    pub fn for_size(size: usize) -> Self {
        let values = (400_000 + size).min((size / 8).max(1_600_000));
        let time = Duration::from_secs(10 + 2 * (size as u64 >> 20));
        Self::new(values, (40 << 20) + 8 * size, time)
    }

    /// Returns a small budget that keeps the work proportional to `size`. It is enough for an
    /// admission review unless its content expands, for example through gzip or YAML aliases.
    pub fn modest(size: usize) -> Self {
        let full = Self::for_size(size);
        Self::new((8_000 + size / 2).min(full.most_values), (128 << 10) + 8 * size, full.most_time)
    }

    fn new(most_values: usize, most_bytes: usize, most_time: Duration) -> Self {
        Self {
            most_values,
            most_bytes,
            most_time,
            deadline: None,
            values: Cell::new(0),
            bytes: Cell::new(0),
            next_clock: Cell::new(CLOCK_INTERVAL),
            started: Cell::new(None),
            refusal: Cell::new(None),
        }
    }

    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Resets the time limit before the next object of a list, so that the time which policies
    /// spent on earlier objects does not count against it.
    pub fn restart_clock(&self) {
        self.started.set(None);
    }

    /// Returns the limit that has been exceeded, if any.
    pub fn refusal(&self) -> Option<Limit> {
        self.refusal.get()
    }

    pub fn values_left(&self) -> usize {
        self.most_values.saturating_sub(self.values.get())
    }

    /// Charges the budget for values that are about to be created or copied.
    pub fn spend_values(&self, count: usize) -> Result<(), Limit> {
        self.spend(count, 0)
    }

    /// Charges the budget for bytes that are about to be parsed, decoded or copied.
    pub fn spend_bytes(&self, count: usize) -> Result<(), Limit> {
        self.spend(0, count)
    }

    pub fn spend(&self, values: usize, bytes: usize) -> Result<(), Limit> {
        self.values.set(self.values.get().saturating_add(values));
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        if self.refusal().is_none() {
            self.refusal.set(self.limit_reached());
        }
        self.refusal().map_or(Ok(()), Err)
    }

    fn limit_reached(&self) -> Option<Limit> {
        if self.values.get() > self.most_values {
            return Some(Limit::Values(self.most_values));
        } else if self.bytes.get() > self.most_bytes {
            return Some(Limit::Bytes(self.most_bytes));
        }
        let work = self.bytes.get() + self.values.get() * VALUE_BYTES;
        if work < self.next_clock.get() {
            return None;
        }
        self.next_clock.set(work + CLOCK_INTERVAL);
        let now = processor_time();
        self.started.set(self.started.get().or(Some(now)));
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Some(Limit::Deadline);
        }
        let used = now.saturating_sub(self.started.get().unwrap_or(now));
        (used > self.most_time).then_some(Limit::Time(self.most_time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_one_limit_is_reached_every_request_is_refused() {
        let budget = Budget::for_size(1000);
        assert_eq!(budget.spend_values(401_000), Ok(()));
        assert_eq!(budget.spend_values(1), Err(Limit::Values(401_000)));
        assert_eq!(budget.spend_bytes(1), Err(Limit::Values(401_000)));
    }

    #[test]
    fn work_stops_at_the_deadline_and_at_the_time_limit() {
        let late = Budget::for_size(0).until(Instant::now());
        assert_eq!(late.spend_bytes(CLOCK_INTERVAL), Err(Limit::Deadline));

        let slow = Budget::new(0, usize::MAX / 2, Duration::ZERO);
        let refusal = std::iter::repeat_with(|| slow.spend_bytes(CLOCK_INTERVAL)).take(1 << 20);
        assert_eq!(refusal.filter_map(Result::err).next(), Some(Limit::Time(Duration::ZERO)));
    }
}
