//! Downloads the files of one commit by running `git`, so that the user's git credentials apply.
//!
//! The commit is never checked out, so the remote repository cannot trigger hooks, filters or
//! submodule downloads.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::archive::{MAX_UNPACKED_MIB, unpack};
use super::cache::Cache;
use super::failure::{DENIED, NO_VERSION, NOT_FOUND, UNREACHABLE, UNTRUSTED};
use super::http::TIME_LIMIT;
use super::remote::{choose, has_version};
use crate::process::cleanup::Scratch;
use crate::process::{self, Limits};

/// Maps phrases in git's error output to the explanation that Foghorn shows instead.
const CAUSES: [(&str, &str); 14] = [
    ("could not read Username", DENIED),
    ("could not read Password", DENIED),
    ("Authentication failed", DENIED),
    ("Permission denied", DENIED),
    ("error: 403", DENIED),
    ("not found", NOT_FOUND),
    ("not our ref", NO_VERSION),
    ("certificate", UNTRUSTED),
    ("Host key verification", "the server's SSH key is not known"),
    ("not allowed", "its URL is not an HTTP, HTTPS, SSH or git URL"),
    ("Could not resolve", UNREACHABLE),
    ("connect to", UNREACHABLE),
    ("unable to connect", UNREACHABLE),
    ("index-pack", "it is damaged, or larger than the limit of 512 MiB"),
];

/// Environment variables that are removed before running git. When Foghorn runs inside a git hook,
/// they point at the user's repository and not at the temporary one.
const HOOK_VARIABLES: [&str; 5] = [
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
];

/// A git credential helper that can read from the user's configured helpers, but never stores or
/// erases credentials. git normally erases credentials that a server rejects, and the repository
/// being checked could trigger that by naming any URL.
const READ_ONLY_HELPER: &str = r#"credential.helper=!f() { test "$1" = get && env -u GIT_CONFIG_PARAMETERS git credential fill; }; f"#;

/// An empty temporary git repository to fetch into.
struct Repository(Scratch);

impl Repository {
    fn new() -> Result<Self> {
        let repository = Self(Scratch::new()?);
        repository.git(&["init", "--bare", "--quiet", "--template="])?;
        // Override the remote repository's `.gitattributes`, which could otherwise omit or change
        // files in the output of `git archive`.
        let info = repository.0.path().join("info");
        fs::create_dir_all(&info)?;
        fs::write(
            info.join("attributes"),
            "* -export-ignore -export-subst -filter -text -ident\n",
        )?;
        Ok(repository)
    }

    fn git(&self, args: &[&str]) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        // `fetch.unpackLimit=1` keeps the download in one pack file, so the file size limit below
        // also limits the size of the download.
        git.args(["-c", "fetch.unpackLimit=1", "-c", "maintenance.auto=false", "-c", "gc.auto=0"]);
        git.args(["-c", "credential.helper=", "-c", READ_ONLY_HELPER]);
        git.args(["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=30"]).args(args);
        HOOK_VARIABLES.iter().for_each(|name| _ = git.env_remove(name));
        git.current_dir(self.0.path()).env("GIT_DIR", self.0.path()).envs([
            ("GIT_ALLOW_PROTOCOL", "https:http:ssh:git"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("SSH_ASKPASS", "false"),
            ("SSH_ASKPASS_REQUIRE", "force"),
            ("LC_ALL", "C"),
        ]);
        process::limit_file_size(&mut git, MAX_UNPACKED_MIB);
        let limits =
            Limits { time: TIME_LIMIT, output_mib: MAX_UNPACKED_MIB, is_interactive: false };
        process::output(git, limits).map_err(|failure| {
            let cause =
                CAUSES.iter().find(|(phrase, _)| failure.private_message().contains(phrase));
            cause.map_or_else(|| anyhow!("git {failure}"), |(_, cause)| anyhow!(*cause))
        })
    }
}

pub struct Commit {
    pub id: String,
    /// Whether the revision is a commit id or a version tag. Both are assumed never to change.
    pub is_pinned: bool,
    /// The ref or commit id to give to `git fetch`.
    name: String,
}

pub fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Finds the commit for a revision in `listing`, the output of `git ls-remote`.
fn resolve(listing: &str, revision: &str) -> Option<Commit> {
    let refs = Vec::from_iter(listing.lines().filter_map(|line| line.split_once('\t')));
    let commit = |name: &str, is_pinned| {
        // An annotated tag has a second entry, `NAME^{}`, with the id of its commit. Prefer that
        // entry.
        let names = [format!("{name}^{{}}"), name.into()];
        let (id, _) =
            names.iter().find_map(|wanted| refs.iter().find(|(_, name)| name == wanted))?;
        is_commit(id).then(|| Commit { id: (*id).into(), is_pinned, name: name.into() })
    };
    let in_range = || {
        let tags =
            refs.iter().filter_map(|(_, name)| Some((name.strip_prefix("refs/tags/")?, name)));
        commit(choose(tags.filter(|(tag, _)| !tag.ends_with("^{}")), revision)?, false)
    };
    let abbreviated = || {
        let (_, name) =
            refs.iter().find(|(id, _)| revision.len() >= 7 && id.starts_with(revision))?;
        commit(name.trim_end_matches("^{}"), true)
    };
    commit(revision, revision.starts_with("refs/tags/") && has_version(revision))
        .or_else(|| commit(&format!("refs/tags/{revision}"), has_version(revision)))
        .or_else(|| commit(&format!("refs/heads/{revision}"), false))
        .or_else(in_range)
        .or_else(abbreviated)
}

/// Downloads the files of a revision into the cache, where they are stored under the commit id.
pub fn fetch(url: &str, revision: &str, cache: &Cache) -> Result<Commit> {
    let repository = Repository::new()?;
    let commit = if is_commit(revision) {
        Commit { id: revision.to_lowercase(), is_pinned: true, name: revision.into() }
    } else {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let refs = ["HEAD", "refs/heads/*", "refs/tags/*", revision];
        let listing = repository.git(&[&["ls-remote", "--", url], &refs[..]].concat())?;
        resolve(&String::from_utf8_lossy(&listing), revision).context(NO_VERSION)?
    };
    ensure!(!commit.name.contains(':'), NO_VERSION);
    cache.add_tree(&commit.id, |folder| {
        let fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--depth=1"];
        repository.git(&[&fetch[..], &["--", url, &commit.name]].concat())?;
        // git has verified every fetched object against its id, so the archive is either exactly
        // the requested commit or an error.
        unpack(&repository.git(&["archive", "--format=tar", &commit.id])?[..], folder)
    })?;
    Ok(commit)
}
