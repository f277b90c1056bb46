//! Works out whether a set of time windows covers a whole week. Each window is a cron schedule with
//! a duration, as in Karpenter's disruption budgets.

const DAY: usize = 24 * 60;
const WEEK: usize = 7 * DAY;
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The time windows in a week. The index is a minute, counted from 00:00 on Sunday, and the value
/// is the length in minutes of the longest window that starts at that minute.
pub struct Week(Vec<usize>);

impl Default for Week {
    fn default() -> Self {
        Self(vec![0; WEEK])
    }
}

impl Week {
    /// Adds the windows of a cron schedule. Does nothing if the schedule or duration cannot be
    /// parsed, or if the schedule does not repeat every week.
    pub fn cover(&mut self, schedule: &str, duration: &str) {
        let Some((starts, length)) = starts(schedule).zip(minutes(duration)) else { return };
        for start in starts {
            self.0[start] = self.0[start].max(length.min(WEEK));
        }
    }

    /// Returns true if every minute of the week is inside some window.
    pub fn is_covered(&self) -> bool {
        // Walk through two weeks but test only the second, so that a window which starts late in
        // one week also covers the start of the next.
        let mut covered_until = 0;
        (0..2 * WEEK).all(|minute| {
            covered_until = covered_until.max(minute + self.0[minute % WEEK]);
            minute < WEEK || minute < covered_until
        })
    }
}

/// Converts a duration such as `8h`, `90m` or `1h30m0s` to minutes.
fn minutes(duration: &str) -> Option<usize> {
    let duration = duration.strip_suffix("0s").unwrap_or(duration);
    let (hours, rest) = duration.split_once('h').unwrap_or(("0", duration));
    let minutes = if rest.is_empty() { "0" } else { rest.strip_suffix('m')? };
    hours.parse::<usize>().ok()?.checked_mul(60)?.checked_add(minutes.parse().ok()?)
}

/// Returns the minutes of the week at which a cron schedule fires. Returns `None` if the schedule
/// is invalid, or names a month or a day of the month.
fn starts(schedule: &str) -> Option<Vec<usize>> {
    let schedule = match schedule {
        "@hourly" => "0 * * * *",
        "@daily" | "@midnight" => "0 0 * * *",
        "@weekly" => "0 0 * * 0",
        fields => fields,
    };
    let [minutes, hours, "*", "*", days] = Vec::from_iter(schedule.split_whitespace())[..] else {
        return None;
    };
    let (minutes, hours, days) = (values(minutes, 59)?, values(hours, 23)?, values(days, 6)?);
    let is_start =
        |start: &usize| minutes[start % 60] && hours[start % DAY / 60] && days[start / DAY];
    Some((0..WEEK).filter(is_start).collect())
}

/// Parses a cron field, such as `*/15` or `mon-fri,sun`. Returns a flag for each value from 0 to
/// `last`, which is true if the field includes that value.
fn values(field: &str, last: usize) -> Option<Vec<bool>> {
    let number = |text: &str| {
        let weekday = || WEEKDAYS.iter().position(|day| day.eq_ignore_ascii_case(text));
        text.parse().ok().or_else(weekday)
    };
    let mut included = vec![false; last + 1];
    for part in field.split(',') {
        let (range, step) = part.split_once('/').unwrap_or((part, "1"));
        let (from, to) = match range.split_once('-') {
            Some((from, to)) => (number(from)?, number(to)?),
            None if range == "*" => (0, last),
            None if part.contains('/') => (number(range)?, last),
            None => (number(range)?, number(range)?),
        };
        let step = step.parse().ok().filter(|step| *step > 0)?;
        included.get_mut(from..=to)?.iter_mut().step_by(step).for_each(|value| *value = true);
    }
    Some(included)
}
