//! Explains why `helm` or `kustomize` failed. The program's own message is not quoted, because it
//! may contain a secret.

use std::path::Path;

use super::paths::display;
use crate::process::Failure;

/// Phrases in the programs' error messages, each with the explanation that Foghorn shows.
const CAUSES: [(&str, &str); 12] = [
    ("execution error at", "a template calls `required` or `fail`, so a value is missing or wrong"),
    ("nil pointer evaluating", "a template reads a value that is not set"),
    ("YAML parse error on", "a template renders to malformed YAML"),
    ("parse error at", "a template has a syntax error"),
    ("no template ", "a template includes one that is not defined"),
    ("Chart.yaml file is missing", "a folder in charts/ is not a chart"),
    ("validation: chart", "Chart.yaml is not valid"),
    ("nothing selected by", "a replacement matches no object"),
    ("no such file or directory", "it lists a file that does not exist"),
    ("already registered id", "it lists the same object twice"),
    ("no matches for", "a patch matches no object"),
    ("yaml: ", "a file has malformed YAML"),
];

/// The reason why a folder was not rendered.
#[derive(Clone, Default)]
pub struct Explanation {
    /// A short phrase such as "helm failed".
    summary: String,
    /// The file and line of the failure, if the program named them.
    place: Option<String>,
    detail: Option<&'static str>,
}

impl From<String> for Explanation {
    fn from(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }
}

impl Explanation {
    pub fn at(summary: &str, place: String) -> Self {
        Self { summary: summary.into(), place: Some(place), detail: None }
    }

    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Returns the whole explanation, such as "helm failed at a.yaml:3: a template has a syntax
    /// error".
    pub fn with_place(&self) -> String {
        let at = self.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let detail = self.detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        format!("{}{at}{detail}", self.summary)
    }

    /// Returns the explanation without its location, for a failure in a downloaded file that the
    /// user does not have.
    pub fn cause(&self) -> String {
        self.detail
            .map_or_else(|| self.summary.clone(), |detail| format!("{}: {detail}", self.summary))
    }
}

/// Explains why a program failed, in Foghorn's own words. Each entry of `files` pairs the path
/// suffix that the program uses for a file with the path to show in the report.
pub fn explain<'f>(
    program: &str,
    failure: &Failure,
    files: impl IntoIterator<Item = (String, &'f Path)>,
) -> Explanation {
    // Skip any warnings before the error, because they name other files.
    let message = failure.private_message();
    let message = message.split_once("Error: ").map_or(message, |(_, error)| error);
    let place = |(inside, file): (String, &Path)| {
        let at = message.find(&inside)?;
        let after = message[at + inside.len()..].strip_prefix(':').unwrap_or_default();
        let line = after.split_once([':', ')']).and_then(|(line, _)| line.parse::<u16>().ok());
        Some((
            at,
            format!("{}{}", display(file), line.map(|n| format!(":{n}")).unwrap_or_default()),
        ))
    };
    let cause = CAUSES.iter().find(|(phrase, _)| message.contains(phrase));
    Explanation {
        summary: format!("{program} {failure}"),
        place: files.into_iter().filter_map(place).min().map(|(_, place)| place),
        detail: cause.map(|(_, cause)| *cause),
    }
}

/// Reduces an error message to the phrases, file names and line numbers that Foghorn reads from it,
/// so that it is safe to cache. The rest may quote a secret. Returns None if the failure may be
/// temporary.
pub fn without_private_text(message: &str, file_names: Vec<String>) -> Option<String> {
    let causes = CAUSES.iter().map(|(phrase, _)| *phrase);
    let mut lasting =
        causes.clone().chain(["Error: template: ", "error unmarshaling", "error converting"]);
    lasting.find(|phrase| message.contains(phrase) && !phrase.starts_with("no such file"))?;
    let phrases = causes.chain(["Error: ", "Capabilities", "execution error"]);
    let mut found = Vec::new();
    for phrase in phrases {
        found.extend(message.match_indices(phrase).map(|(at, _)| at..at + phrase.len()));
    }
    for name in &file_names {
        found.extend(message.match_indices(name).map(|(at, _)| {
            let after = &message[at + name.len()..];
            let line = after.strip_prefix(':').map_or(0, |rest| {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                1 + if rest[digits..].starts_with([':', ')']) { digits + 1 } else { 0 }
            });
            at..at + name.len() + line
        }));
    }
    found.sort_by_key(|range| (range.start, range.end));
    Some(Vec::from_iter(found.into_iter().map(|range| &message[range])).join("\n"))
}
