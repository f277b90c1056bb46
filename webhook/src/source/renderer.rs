//! Runs `helm` or `kustomize`, and downloads the sources that they need.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use super::explanation::Explanation;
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
    /// Downloads a remote chart, repository or file. If that fails or `--fetch` is off, returns
    /// `gap`, the "not judged" reason to report, with the cause of any failure added.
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

/// Returns a notice that a folder was not rendered, with a command that the user can run instead.
pub fn not_rendered<'a>(folder: &Path, command: &str, cause: &Explanation) -> Item<'a> {
    let (name, reason) = (display(folder), cause.with_place());
    let quoted = shell_quoted(&Path::new(".").join(&name).display().to_string());
    Item::NotRendered {
        notice: format!(
            "{name} was not rendered: {reason}; to check it, run: {command} {quoted} | foghorn check -"
        ),
        command: command.into(),
        cause: cause.cause(),
        place: cause.place().map_or(name, String::from),
    }
}
