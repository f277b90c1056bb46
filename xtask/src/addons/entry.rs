//! Reads the entry for each version in a maintainers' compatibility table.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::cell::{self, Range, Version};
use super::checkout::Checkout;
use super::layout::{Format, Layout};
use super::{Record, markdown, yaml};
use crate::release::Release;

/// The content of a maintainers' table, with the date of its checkout.
pub struct Published {
    pub date: String,
    pub entries: BTreeMap<Version, Entry>,
}

pub struct Entry {
    pub range: Option<Range>,
    /// Whether the range starts at the oldest Kubernetes release that the table has a column for.
    /// The version may then support earlier releases too.
    pub is_cut_off: bool,
    pub is_released: bool,
    pub end_of_life: Option<String>,
}

pub fn read(layout: &Layout, checkout: &Checkout, path: &str) -> Result<Published> {
    let mut text = checkout.read(path)?;
    if let Some((placeholder, path)) = &layout.placeholder {
        text = text.replace(placeholder, checkout.read(path)?.trim());
    }
    let records = match &layout.format {
        Format::Markdown { tables } => markdown::records(&text, &layout.columns(), *tables)?,
        Format::Yaml { list } => yaml::records(&text, list.as_deref(), &layout.columns())?,
    };
    let date = checkout.date(path)?;
    let mut entries = BTreeMap::<Version, Entry>::new();
    for record in &records {
        let name = record.get(&layout.version);
        let name = name.with_context(|| format!("a row has no `{}`", layout.version))?;
        let Some(version) = cell::version(name)? else { continue };
        let entry = Entry::read(layout, record, &date);
        let mut entry = entry.with_context(|| format!("the row of {version}"))?;
        // Karpenter lists a version a second time when it gains support for another Kubernetes
        // release.
        let earlier = entries.get(&version).and_then(|earlier| earlier.range);
        entry.range = entry.range.into_iter().chain(earlier).reduce(Range::union);
        entries.insert(version, entry);
    }
    ensure!(!entries.is_empty(), "no row has a version in `{}`", layout.version);
    ensure!(
        !layout.has_ranges() || entries.values().any(|entry| entry.range.is_some()),
        "no row gives a Kubernetes release"
    );
    Ok(Published { date, entries })
}

impl Entry {
    fn read(layout: &Layout, record: &Record, today: &str) -> Result<Self> {
        let date = |column: &String| cell::date(record.get(column)?);
        let (range, is_cut_off) = match layout.marks.is_empty() {
            true => (written_range(layout, record)?, false),
            false => marked_range(layout, record)?,
        };
        Ok(Self {
            range,
            is_cut_off,
            is_released: (layout.released.as_ref())
                .is_none_or(|column| date(column).is_some_and(|day| day.as_str() <= today)),
            end_of_life: layout.end_of_life.as_ref().and_then(date),
        })
    }
}

/// Returns the range of a row whose cells name Kubernetes releases.
fn written_range(layout: &Layout, record: &Record) -> Result<Option<Range>> {
    let read = |column: &String| record.get(column).map_or(Ok(None), |text| cell::range(text));
    let bound = |column: &Option<String>| column.as_ref().map_or(Ok(None), read);
    let mut ranges = Vec::new();
    for column in &layout.releases {
        ranges.extend(read(column)?);
    }
    let min = bound(&layout.min)?.and_then(|range| range.min);
    let max = bound(&layout.max)?.and_then(|range| range.max);
    ensure!(max.is_none() || min <= max, "its minimum is above its maximum");
    ranges.extend(min.or(max).map(|_| Range { min, max }));
    let lower = |min: Release| Release(min.0.saturating_sub(layout.earlier_releases));
    let range = ranges.into_iter().reduce(Range::union);
    Ok(range.map(|range| Range { min: range.min.map(lower), ..range }))
}

/// Returns the range of a row in a matrix with a column for each Kubernetes release, and whether
/// that range reaches the oldest column.
fn marked_range(layout: &Layout, record: &Record) -> Result<(Option<Range>, bool)> {
    let columns = Vec::from_iter(record.iter().filter_map(|(heading, mark)| {
        Some((heading.split(' ').find_map(|word| cell::release(word).ok())?, mark))
    }));
    let marked = columns.iter().filter(|(_, mark)| layout.marks.contains(mark));
    let range = marked.map(|&(release, _)| Range::only(release)).reduce(Range::union);
    let range =
        range.with_context(|| format!("no release has `{}`", layout.marks.join("` or `")))?;
    Ok((Some(range), range.min == columns.iter().map(|&(release, _)| release).min()))
}
