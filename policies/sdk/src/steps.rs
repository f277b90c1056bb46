//! Parses the histories in tables, such as `1.29 beta on, 1.35.4 beta off, 1.40 removed planned`.

use crate::Release;

/// How a milestone's start differs from the first patch of its release.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// It starts at this patch.
    Patch(u16),
    /// It starts on this day, such as `2027-03-01`, whatever the release.
    Date(String),
    /// It applies at every release.
    Always,
}

/// One comma-separated part of a history: when it starts, some words, and perhaps `planned`.
#[derive(Clone, Debug, PartialEq)]
pub struct Step<'t> {
    /// The release in which the step starts. For a date, or `always`, this is 1.0.
    pub release: Release,
    /// Says that this entry of a history starts at a later patch release or on a date, or that it
    /// has always applied. `None` means that it starts at patch 0 of `release`.
    pub start: Option<Start>,
    /// What follows the start, without `planned`. Each table gives these their meaning.
    pub words: Vec<&'t str>,
    /// Whether it has yet to ship.
    pub planned: bool,
}

/// Writes a start as a history has it: `1.35`, `1.35.4`, `2027-03-01` or `always`.
pub fn format_start(release: Release, start: Option<&Start>) -> String {
    match start {
        None => release.to_string(),
        Some(Start::Patch(patch)) => format!("{release}.{patch}"),
        Some(Start::Date(date)) => date.clone(),
        Some(Start::Always) => "always".into(),
    }
}

/// Reads `1.35`, `1.35.4`, `2027-03-01` or `always`.
pub(crate) fn start(text: &str) -> Result<(Release, Option<Start>), String> {
    const FIRST: Release = Release { major: 1, minor: 0 };
    let is_date = text.len() == 10 && text.split('-').map(str::len).eq([4, 2, 2]);
    let patched = text.rsplit_once('.').and_then(|(release, patch)| {
        Some((release.parse().ok()?, Some(Start::Patch(patch.parse().ok()?))))
    });
    match patched {
        Some(patched) => Ok(patched),
        None if text == "always" => Ok((FIRST, Some(Start::Always))),
        None if is_date => Ok((FIRST, Some(Start::Date(text.into())))),
        None => Ok((text.parse()?, None)),
    }
}

/// Splits a history into its steps, and checks that their releases are in order.
///
/// ```
/// let steps = foghorn_sdk::steps("1.35 beta on, 1.35.4 beta off, 1.40 removed planned")?;
/// assert_eq!(steps[1].start, Some(foghorn_sdk::Start::Patch(4)));
/// assert_eq!((&steps[2].words[..], steps[2].planned), (&["removed"][..], true));
/// assert!(foghorn_sdk::steps("1.35.4 beta off, 1.35 beta on").is_err());
/// # Ok::<(), String>(())
/// ```
pub fn steps(text: &str) -> Result<Vec<Step<'_>>, String> {
    let (mut steps, mut latest) = (Vec::new(), None);
    for part in text.split(',').filter(|part| !part.trim().is_empty()) {
        let mut words = Vec::from_iter(part.split_whitespace());
        let when = words.remove(0);
        let (release, start) = start(when)?;
        let position = match start {
            Some(Start::Date(_)) => latest,
            Some(Start::Patch(patch)) => Some((release, patch)),
            Some(Start::Always) | None => Some((release, 0)),
        };
        if position < std::mem::replace(&mut latest, position) {
            return Err(format!("{when} is out of order in `{text}`"));
        }
        let planned = words.contains(&"planned");
        words.retain(|word| *word != "planned");
        steps.push(Step { release, start, words, planned });
    }
    Ok(steps)
}
