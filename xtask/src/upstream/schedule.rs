//! Reads a release's entry in `data/releases/schedule.yaml` of kubernetes/website.

use anyhow::{Context, Result};
use jiff::civil::Date;
use serde_json::Value;

use super::yaml;
use crate::release::Release;

pub const SOURCE: &str =
    "https://github.com/kubernetes/website/blob/main/data/releases/schedule.yaml";

pub struct Schedule {
    pub end_of_life: Date,
    /// The newest patch that has shipped.
    pub newest: Patch,
    /// The patch that is planned after it.
    pub next: Option<Patch>,
}

#[derive(Clone, Copy)]
pub struct Patch {
    pub number: u16,
    pub date: Date,
}

/// Parses the schedule. Returns None if it does not list the release; it lists only supported ones.
pub fn parse(text: &str, release: Release) -> Result<Option<Schedule>> {
    let document = yaml::document(text)?;
    let entries = document["schedules"].as_array().context("it has no list of `schedules`")?;
    let name = release.to_string();
    let Some(entry) = entries.iter().find(|entry| entry["release"] == *name) else {
        return Ok(None);
    };
    let mut newest = None::<Patch>;
    for item in entry["previousPatches"].as_array().into_iter().flatten() {
        let patch = patch(item, release)?;
        newest = newest.filter(|newest| newest.number > patch.number).or(Some(patch));
    }
    Ok(Some(Schedule {
        end_of_life: date(entry, "endOfLifeDate")?,
        newest: match newest {
            Some(patch) => patch,
            None => Patch { number: 0, date: date(entry, "releaseDate")? },
        },
        // The next patch may have no date yet.
        next: patch(&entry["next"], release).ok(),
    }))
}

fn patch(item: &Value, release: Release) -> Result<Patch> {
    let version = yaml::text(item, "release")?;
    let number = version.strip_prefix(&format!("{release}.")).and_then(|rest| rest.parse().ok());
    let number = number.with_context(|| format!("`{version}` is not a patch of {release}"))?;
    Ok(Patch { number, date: date(item, "targetDate")? })
}

fn date(item: &Value, key: &str) -> Result<Date> {
    let text = yaml::text(item, key)?;
    text.parse().ok().with_context(|| format!("`{key}` is `{text}`, which is not a date"))
}
