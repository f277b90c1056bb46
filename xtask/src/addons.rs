//! Implements `cargo xtask refresh-addons`, which updates the add-ons' `support` rows from their
//! maintainers' compatibility tables. See `policies/addons/data/REFRESH.md`.

mod cell;
mod checkout;
mod entry;
mod file;
mod layout;
mod markdown;
mod merge;
#[cfg(test)]
mod tests;
mod yaml;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::checkout::Checkout;
use self::file::AddonFile;
use self::layout::Layout;
use self::merge::Outcome;

/// One row of a maintainers' table: the text of each cell, by the name of its column.
type Record = BTreeMap<String, String>;

/// The command line of `refresh-addons`.
#[derive(clap::Args)]
pub struct Args {
    /// Checkouts of the maintainers' repositories, or folders that hold them
    #[arg(value_name = "CHECKOUTS")]
    checkouts: Vec<PathBuf>,
    /// The folder of policies whose tables are changed
    #[arg(long, value_name = "DIR", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../policies"))]
    policies: PathBuf,
    /// Print the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// Updates each add-on's table of supported Kubernetes versions from its project's own
/// documentation, and prints what changed.
pub fn run(args: &Args) -> Result<()> {
    print!("{}", refresh(args, &Layout::parse_all(layout::BUILT_IN)?)?);
    Ok(())
}

/// Updates each add-on's file from the compatibility tables in the checkouts, and returns the
/// report to print. No file is written unless every table could be read.
fn refresh(args: &Args, layouts: &[Layout]) -> Result<String> {
    let checkouts = checkout::find(&args.checkouts, layouts)?;
    let mut addons = Vec::new();
    let mut errors = Vec::new();
    for mut file in AddonFile::read_all(&args.policies.join("addons/data"))? {
        let mut outcome = Outcome::default();
        for layout in layouts {
            if layout.addon == file.name
                && let Some(checkout) = checkouts.get(&layout.repository)
                && let Err(error) = apply(layout, checkout, &mut file, &mut outcome)
            {
                errors.push(format!("{error:#}"));
            }
        }
        addons.push((file, outcome));
    }
    errors.dedup();
    ensure!(errors.is_empty(), "nothing was changed, because:\n  {}", errors.join("\n  "));
    if !args.dry_run {
        addons.iter().try_for_each(|(file, _)| file.write_if_changed())?;
    }
    Ok(report(&addons, layouts, args.dry_run))
}

fn apply(
    layout: &Layout,
    checkout: &Checkout,
    file: &mut AddonFile,
    outcome: &mut Outcome,
) -> Result<()> {
    let path = checkout.locate(&layout.path)?;
    let table = entry::read(layout, checkout, &path).with_context(|| {
        format!("cannot read the table of {} in {}", layout.addon, checkout.join(&path).display())
    })?;
    merge::merge(&mut file.rows, layout, &table, outcome);
    file.cite(layout, &path)
}

fn report(addons: &[(AddonFile, Outcome)], layouts: &[Layout], dry_run: bool) -> String {
    let mut text = String::new();
    let mut section = |title: &str, lines: &[String]| {
        if !lines.is_empty() {
            text += &format!("{title}\n  {}\n\n", lines.join("\n  "));
        }
    };
    let (mut count, mut current, mut questions, mut others) = (0, vec![], vec![], vec![]);
    for (file, outcome) in addons {
        let changes = file.changes();
        section(&format!("addons/data/{}.toml", file.name), &changes);
        count += changes.len();
        questions.extend(outcome.questions.iter().map(|text| format!("{}: {text}", file.name)));
        if !outcome.has_read_ranges {
            others.push(age_line(file, layouts));
        } else if changes.is_empty() {
            current.push(file.name.clone());
        }
    }
    // Each line starts with its date, so this puts the oldest first.
    others.sort();
    section("Read, with nothing to change", &current);
    section("For your judgement", &questions);
    section("Not refreshed, by the date of the newest row", &others);
    text + &format!("Rows {}: {count}\n", if dry_run { "that would change" } else { "changed" })
}

/// Returns a line that says how old an add-on's data is, and where to find newer data.
fn age_line(file: &AddonFile, layouts: &[Layout]) -> String {
    let layout = layouts.iter().find(|layout| layout.addon == file.name && layout.has_ranges());
    let (date, detail) = match file.rows.last() {
        Some(row) => {
            let hint = match layout {
                Some(layout) => format!("check out {}", layout.repository),
                None => format!("read {}", file.url(&row.source).unwrap_or("its sources")),
            };
            (Some(row.as_of.as_str()), format!(" {}: {hint}", row.version))
        }
        None => (file.newest_date(), ": no support rows".to_owned()),
    };
    format!("{:10}  {}{detail}", date.unwrap_or("no date"), file.name)
}
