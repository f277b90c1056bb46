//! Logs the outcome of reviews. The messages of findings can quote an object, so they are never
//! logged.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::admission::{Answer, Request};
use crate::text::shortened;
use crate::threads::lock;

/// The maximum number of lines of one sort that are written each second.
const LINES_A_SECOND: usize = 20;

static FAILURES: RateLimit = RateLimit(Mutex::new(None));
static SHED: RateLimit = RateLimit(Mutex::new(None));

struct RateLimit(Mutex<Option<Window>>);

struct Window {
    start: Instant,
    lines: usize,
}

impl RateLimit {
    /// Counts a line. Returns None if it must be dropped, and otherwise the number of lines that
    /// were dropped just before it.
    fn admit(&self, now: Instant) -> Option<usize> {
        let mut window = lock(&self.0);
        let ended = window.take_if(|window| now - window.start >= Duration::from_secs(1));
        let window = window.get_or_insert(Window { start: now, lines: 0 });
        window.lines += 1;
        let left_out = ended.map_or(0, |ended| ended.lines.saturating_sub(LINES_A_SECOND));
        (window.lines <= LINES_A_SECOND).then_some(left_out)
    }
}

/// Logs an event with fields that identify a request and its object.
macro_rules! about {
    ($level:ident, $request:expr, $($rest:tt)*) => {
        tracing::$level!(
            uid = $request.uid(),
            operation = $request.operation(),
            kind = $request.kind(),
            namespace = $request.namespace(),
            name = &*shortened($request.name(), 300),
            user = $request.user(),
            $($rest)*
        )
    };
}

pub fn answered(request: &Request, answer: &Answer) {
    if !answer.failures.is_empty()
        && let Some(left_out) = FAILURES.admit(Instant::now())
    {
        about!(
            warn,
            request,
            policies = answer.failed_policies.join(","),
            cause = answer.failures.join("; "),
            allowed = answer.is_allowed(),
            left_out,
            "not fully checked"
        );
    }
    let threat = answer.items.iter().find_map(|item| Some((item, *item.would_deny.first()?)));
    let worst = answer.items.first().map(|item| (item, item.at));
    let shown = if answer.is_allowed() { threat.or(worst) } else { worst };
    if let Some(result) = shown.map(|(item, at)| &item.finding.results()[at]) {
        about!(
            info,
            request,
            rules = answer.rules(),
            target = result.target.to_string(),
            finding_level = result.level.name(),
            would_deny = threat.is_some() || !answer.is_allowed(),
            allowed = answer.is_allowed(),
            "findings"
        );
    }
}

/// Logs a review that was answered without being read. `answered` is None if not even its start
/// could be parsed.
pub fn shed(answered: Option<(&Request, &Answer)>) {
    const MESSAGE: &str = "a review was shed: the server had no memory or no time to read it";
    match (SHED.admit(Instant::now()), answered) {
        (Some(left_out), Some((request, answer))) => {
            about!(warn, request, allowed = answer.is_allowed(), left_out, "{MESSAGE}")
        }
        (Some(left_out), None) => tracing::warn!(left_out, "{MESSAGE}"),
        (None, _) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_limit_are_left_out_and_counted_by_the_next() {
        let (limit, start) = (RateLimit(Mutex::new(None)), Instant::now());
        let written = (0..LINES_A_SECOND + 7).filter_map(|_| limit.admit(start)).count();
        assert_eq!(written, LINES_A_SECOND);
        let later = start + Duration::from_secs(1);
        assert_eq!([limit.admit(later), limit.admit(later)], [Some(7), Some(0)]);
    }
}
