//! Notices that can repeat for many places, and are then shown as one.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::listed;

/// How many places are named when similar notices are merged into one.
const NAMED: usize = 3;

/// What several notices have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Theme {
    /// Folders that `command` did not render, for the same cause.
    NotRendered {
        command: String,
        cause: String,
    },
    StaleAnnotation,
    StaleEntry,
}

impl Theme {
    /// Returns one notice that replaces `count` notices at these places, or `None` if there are too
    /// few to merge.
    fn folded(&self, count: usize, places: &str) -> Option<String> {
        let hint = "--verbose lists each";
        match self {
            Self::NotRendered { command, cause } if count > 1 => Some(format!(
                "{count} folders were not rendered: {cause} ({places}); {hint}, and to check a folder, run: {command} FOLDER | foghorn check -"
            )),
            Self::StaleAnnotation if count > NAMED => {
                Some(format!("{count} stale foghorn.dev/ignore annotations: {places}; {hint}"))
            }
            Self::StaleEntry if count > NAMED => Some(format!(
                "{count} stale baseline entries: {places}; {hint}, and --update-baseline removes them"
            )),
            _ => None,
        }
    }
}

/// For each theme, the notices in full, each with a short name for its place.
#[derive(Default)]
pub struct SimilarNotices(BTreeMap<Theme, BTreeSet<(String, String)>>);

impl SimilarNotices {
    pub fn add(&mut self, theme: Theme, place: String, notice: String) {
        self.0.entry(theme).or_default().insert((place, notice));
    }

    pub fn merge(&mut self, other: Self) {
        for (theme, notices) in other.0 {
            self.0.entry(theme).or_default().extend(notices);
        }
    }

    /// Returns the notices to show. Similar notices are merged into one, unless `is_verbose`.
    pub fn into_lines(self, is_verbose: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (theme, notices) in self.0 {
            let places = listed(notices.iter().map(|(place, _)| place.clone()), NAMED, ", ");
            match theme.folded(notices.len(), &places).filter(|_| !is_verbose) {
                Some(line) => lines.push(line),
                None => lines.extend(notices.into_iter().map(|(_, notice)| notice)),
            }
        }
        lines
    }
}
