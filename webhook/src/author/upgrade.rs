//! Brings a project's copy of the SDK and the contract up to date.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::scaffold::{self, CONTRACT, Language};
use crate::files::write_atomically;
use crate::text::{printable, shell_quoted};

/// The path at which Python and JavaScript projects kept version 1 of the contract.
const OLD_CONTRACT: &str = "wit/deps/policy.wit";

/// Files that an earlier `policy new` wrote, and that are no longer used.
const RETIRED: [&str; 4] =
    ["wit/1.1/additions.wit", "wit/world.wit", "wit/deps/additions.wit", OLD_CONTRACT];

/// A change to one file of the project.
enum Change {
    Add { path: String, text: String },
    Replace { path: String, text: String },
    Remove { path: &'static str },
}

/// The result of upgrading a project.
pub struct Upgraded {
    folder: PathBuf,
    language: Language,
    changes: Vec<Change>,
    /// The folder with copies of the files that were replaced or removed, if there were any.
    backup: Option<PathBuf>,
    had_contract_1: bool,
}

/// Upgrades the project in a folder. Every path is checked before any file is changed, and an
/// interrupted upgrade can be run again.
pub fn project(folder: &Path) -> Result<Upgraded> {
    fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let language = language(folder)?;
    let mut versions = Vec::new();
    for path in [CONTRACT, OLD_CONTRACT] {
        versions.extend(read(folder, path)?.and_then(|wit| contract_version(&wit)));
    }
    ensure!(
        language == Language::Rust || !versions.is_empty(),
        "{} is not a policy project: it has no copy of Foghorn's contract in wit/",
        folder.display()
    );
    let current = scaffold::copies(language)
        .find(|(path, _)| path == CONTRACT)
        .and_then(|(_, wit)| contract_version(wit.as_bytes()))
        .context("this build of Foghorn does not include the contract")?;
    ensure!(
        versions.iter().all(|version| *version <= current),
        "{} uses a newer contract than this Foghorn has; upgrade Foghorn instead",
        folder.display()
    );

    let changes = plan(folder, language)?;
    let only_adds = changes.iter().all(|change| matches!(change, Change::Add { .. }));
    let backup = if only_adds { None } else { Some(back_up(folder, &changes)?) };
    for change in &changes {
        apply(folder, change).with_context(|| match &backup {
            Some(backup) => format!("the upgrade stopped; {} has the old files", backup.display()),
            None => "the upgrade stopped".to_owned(),
        })?;
    }
    let had_contract_1 = versions.iter().any(|version| version.first() == Some(&1));
    Ok(Upgraded { folder: folder.to_owned(), language, changes, backup, had_contract_1 })
}

/// Detects the project's language. A Rust project must also have a copy of the SDK to upgrade.
fn language(folder: &Path) -> Result<Language> {
    match Language::of_project(folder) {
        Some(Language::Yaml) => {
            bail!("a rule file has no copy of the SDK, so there is nothing to upgrade")
        }
        Some(Language::Rust) => {
            let sdk = read(folder, "sdk/Cargo.toml")?.unwrap_or_default();
            ensure!(
                String::from_utf8_lossy(&sdk).contains("foghorn-sdk"),
                "{} is not a policy project as `foghorn policy new` makes it: it has no copy of the \
                 SDK in sdk/. If it takes foghorn-sdk from another place, update that dependency",
                folder.display()
            );
            Ok(Language::Rust)
        }
        Some(language) => Ok(language),
        None => bail!(
            "{} is not a policy project: it has no Cargo.toml, go.mod, policy.py or policy.js",
            folder.display()
        ),
    }
}

/// Reads the version numbers from a line such as `package foghorn:policy@2.0.0;`.
fn contract_version(wit: &[u8]) -> Option<Vec<u32>> {
    let wit = String::from_utf8_lossy(wit);
    let rest = wit.lines().find_map(|line| line.trim().strip_prefix("package foghorn:policy@"))?;
    rest.split_once(';')?.0.split('.').map(|number| number.parse().ok()).collect()
}

/// Reads a file of the project, if it exists. A path with a symbolic link is refused, because
/// writing through it could change another project.
fn read(folder: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let mut file = folder.to_owned();
    for part in path.split('/') {
        file.push(part);
        let metadata = match fs::symlink_metadata(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            found => found.with_context(|| format!("cannot read {}", file.display()))?,
        };
        ensure!(
            !metadata.is_symlink(),
            "{} is a link, so nothing was changed. Replace it with a copy of what it leads to, or \
             upgrade the project that it leads to",
            file.display()
        );
    }
    ensure!(file.is_file(), "{} is not a regular file, so nothing was changed", file.display());
    fs::read(&file).map(Some).with_context(|| format!("cannot read {}", file.display()))
}

/// Lists the changes to make. Removals come last, so that an interrupted upgrade leaves a WIT file
/// by which the project is still recognized.
fn plan(folder: &Path, language: Language) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (path, text) in scaffold::copies(language) {
        match read(folder, &path)? {
            None => changes.push(Change::Add { path, text }),
            Some(old) if old != text.as_bytes() => changes.push(Change::Replace { path, text }),
            Some(_) => {}
        }
    }
    for path in RETIRED {
        if read(folder, path)?.is_some() {
            changes.push(Change::Remove { path });
        }
    }
    Ok(changes)
}

/// Copies every file that will be replaced or removed into a new folder, and returns that folder.
fn back_up(folder: &Path, changes: &[Change]) -> Result<PathBuf> {
    let mut number = 1;
    let backup = loop {
        let backup = folder.join(format!(".foghorn-backup-{number}"));
        match fs::create_dir(&backup) {
            Ok(()) => break backup,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => bail!("cannot make {}: {error}", backup.display()),
        }
    };
    for change in changes.iter().filter(|change| !matches!(change, Change::Add { .. })) {
        let (file, copy) = (folder.join(change.path()), backup.join(change.path()));
        make_parent(&copy)?;
        fs::copy(&file, &copy)
            .and_then(|_| fs::File::open(&copy)?.sync_all())
            .with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))?;
    }
    Ok(backup)
}

fn apply(folder: &Path, change: &Change) -> Result<()> {
    let file = folder.join(change.path());
    match change {
        Change::Add { text, .. } | Change::Replace { text, .. } => {
            make_parent(&file)?;
            write_atomically(&file, text.as_bytes())
        }
        Change::Remove { .. } => {
            fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
            // Remove the parent folder if it is now empty. Otherwise this fails, which is fine.
            let _ = file.parent().map(fs::remove_dir);
            Ok(())
        }
    }
}

fn make_parent(file: &Path) -> Result<()> {
    let Some(parent) = file.parent() else { return Ok(()) };
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))
}

impl Change {
    fn path(&self) -> &str {
        match self {
            Self::Add { path, .. } | Self::Replace { path, .. } => path,
            Self::Remove { path } => path,
        }
    }
}

impl Upgraded {
    /// Writes what changed, and what the author must do next.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let shown = |path: &Path| shell_quoted(&printable(&path.display().to_string()));
        let folder = shown(&self.folder);
        if self.changes.is_empty() {
            return writeln!(out, "{folder} is up to date. Nothing was changed.");
        }
        writeln!(out, "Upgraded {folder}:")?;
        for change in &self.changes {
            let verb = match change {
                Change::Add { .. } => "added",
                Change::Replace { .. } => "replaced",
                Change::Remove { .. } => "removed",
            };
            writeln!(out, "  {verb:8} {}", change.path())?;
        }
        if let Some(backup) = &self.backup {
            let backup = shown(backup);
            writeln!(out, "The old files, with any edits that you made to them, are in {backup}.")?;
        }
        let to_port = match self.language {
            Language::Rust | Language::Go | Language::Yaml => None,
            Language::Python => Some(("policy.py", "python")),
            Language::Js => Some(("policy.js", "js")),
        };
        if let Some((source, language)) = to_port.filter(|_| self.had_contract_1) {
            writeln!(
                out,
                "You must now port {source} to contract 2; it will not build until you do. The steps \
                 are in Foghorn's docs/writing-policies.md, under \"Upgrade a project\". For a ported \
                 example, run: foghorn policy new example --lang {language}"
            )?;
        }
        writeln!(out, "Next: foghorn policy test {folder} && foghorn policy build {folder}")
    }
}
