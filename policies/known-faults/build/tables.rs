//! Reads the tab-separated tables: the newest patches, the reviewed release notes (`ledger.tsv`),
//! and the names of platforms.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::version::Version;

pub const PLATFORMS: &str = "../platforms/data/platforms.tsv";
pub const PATCHES: &str = "data/patches.tsv";
pub const LEDGER: &str = "data/ledger.tsv";

/// Converts each row of a table whose header starts with these columns.
fn rows<const N: usize, T>(
    file: &str,
    columns: [&str; N],
    convert: impl Fn([&str; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let text = fs::read_to_string(file)?;
    let mut lines = text.lines().map(|line| Vec::from_iter(line.split('\t')));
    let header = lines.next().unwrap_or_default();
    ensure!(header.starts_with(&columns), "the columns must be: {}", columns.join(" "));
    let row = |cells: Vec<&str>| {
        ensure!(cells.len() == header.len(), "it must have {} cells", header.len());
        convert(cells[..N].try_into()?)
    };
    lines.zip(2..).map(|(cells, line)| row(cells).with_context(|| format!("line {line}"))).collect()
}

/// The title of each platform, by its name.
pub fn platforms() -> Result<BTreeMap<String, String>> {
    let titles =
        rows(PLATFORMS, ["name", "title"], |[name, title]| Ok((name.into(), title.into())));
    Ok(titles.context(PLATFORMS)?.into_iter().collect())
}

/// The version and the date of each release's newest patch.
pub fn patches() -> Result<Vec<(String, String)>> {
    let columns = ["release", "patch", "date", "as_of", "source"];
    let patches = rows(PATCHES, columns, |[release, patch, date, as_of, _]| {
        let version = parse_version(&format!("{release}.{patch}"))?;
        let is_date = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0") == "0000-00-00";
        ensure!(is_date(date) && is_date(as_of), "`date` and `as_of` must be YYYY-MM-DD");
        Ok((version, date.to_owned()))
    })?;
    let is_ordered = patches.is_sorted_by(|(a, _), (b, _)| a < b && !a.is_same_release(*b));
    ensure!(is_ordered, "it must have one row for each release, oldest first");
    Ok(patches.into_iter().map(|(version, date)| (version.to_string(), date)).collect())
}

/// Checks that each reviewed release note in `ledger.tsv` names one of these faults, or says why it
/// has none.
pub fn check_ledger(ids: &[String]) -> Result<()> {
    let columns = ["patch", "pull", "note", "fault", "why_not", "source"];
    rows(LEDGER, columns, |[patch, _, _, fault, why_not, _]| {
        parse_version(patch)?;
        ensure!((fault == "-") != (why_not == "-"), "it needs either `fault` or `why_not`");
        for id in fault.split([' ', ',']).filter(|id| !["", "-"].contains(id)) {
            ensure!(ids.iter().any(|known| known == id), "data/faults/{id}.toml does not exist");
        }
        Ok(())
    })?;
    Ok(())
}

fn parse_version(text: &str) -> Result<Version> {
    Version::try_from(text.to_owned()).map_err(anyhow::Error::msg)
}
