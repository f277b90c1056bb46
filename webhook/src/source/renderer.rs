//! Runs `helm` or `kustomize`, and explains a failure. The program's own message is not quoted,
//! because it may contain a secret.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use super::paths::display;
use super::saved_outputs::Request;
use super::{Checkout, Gap, Item, SavedOutputs, Selection};
use crate::engine::PolicySet;
use crate::fetch::{Downloads, Progress, Remote};
use crate::judge::Target;
use crate::process::{self, Failure, Limits};
use crate::syntax::template::is_unfilled;
use crate::text::shell_quoted;
use crate::threads::Memo;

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

pub struct Renderer<'r> {
    pub selection: &'r Selection,
    pub set: &'r PolicySet,
    pub targets: &'r [Target],
    pub time_limit: Duration,
    /// The custom APIs that the cluster must serve, judging by the objects read so far.
    pub custom_apis: &'r Mutex<BTreeSet<String>>,
    /// The built-in APIs of each target, by the target's name.
    pub served_apis: &'r Memo<String, BTreeSet<String>>,
    /// The downloader. None without `--fetch`.
    pub downloads: Option<&'r Downloads>,
    pub saved_outputs: &'r SavedOutputs,
    pub progress: &'r Progress,
    /// While a newer chart version is being tried, the original chart and its replacement.
    pub trial: Option<(&'r Remote, Remote)>,
}

impl Renderer<'_> {
    /// Downloads an address. On failure, returns `gap` with the reason added.
    pub(super) fn download(&self, remote: Option<Remote>, gap: Gap) -> Result<Checkout, Gap> {
        let Some(downloads) = self.downloads else { return Err(gap) };
        let remote = remote.filter(|remote| !remote.texts().into_iter().any(is_unfilled));
        let Some(remote) = remote else { return Err(gap.at_unknown_address()) };
        let trial = self.trial.as_ref().filter(|(replaced, _)| **replaced == remote);
        match downloads.get(trial.map_or(&remote, |(_, other)| other)) {
            Ok(download) => Ok(Checkout::of_download(&remote, download)),
            Err(cause) => {
                Err(gap.because(&format!("the download from {} failed, as {cause}", remote.host())))
            }
        }
    }

    /// Returns the cached output for a request, or calls `run`. If `request` is None, the cache is
    /// not used.
    pub(super) fn render(
        &self,
        request: Option<Request>,
        run: impl FnOnce() -> Result<Vec<u8>, Failure>,
    ) -> Result<Vec<u8>, Failure> {
        self.progress.count(|| match request {
            Some(request) => self.saved_outputs.get_or_run(request, run),
            None => run(),
        })
    }

    pub(super) fn run(&self, command: Command) -> Result<Vec<u8>, Failure> {
        process::output(
            command,
            Limits { time: self.time_limit, output_mib: 64, is_interactive: false },
        )
    }
}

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

/// Returns a notice that a folder was not rendered, with a command that the user can run instead.
pub fn not_rendered<'a>(folder: &Path, command: &str, cause: &Explanation) -> Item<'a> {
    let (Explanation { summary, place, detail }, name) = (cause, display(folder));
    let quoted = shell_quoted(&Path::new(".").join(&name).display().to_string());
    let at = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
    let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
    Item::NotRendered {
        notice: format!(
            "{name} was not rendered: {summary}{at}{detail}; to check it, run: {command} {quoted} | foghorn check -"
        ),
        command: command.into(),
        cause: cause.cause(),
        place: place.clone().unwrap_or(name),
    }
}
