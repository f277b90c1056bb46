//! Maintenance commands that keep the policies' tables in step with Kubernetes. See
//! `docs/adding-a-release.md`.

mod addons;
mod drop;
mod import;
mod release;
mod table;
mod tables;
mod timeline;
mod upstream;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};

use crate::release::Release;
use crate::tables::Tables;
use crate::upstream::{Inputs, Upstream};

/// Keeps the policies' tables in step with Kubernetes. Nothing is fetched.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Write the facts about a released Kubernetes version into the tables, and print the questions
    /// that you must decide
    ImportRelease {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        inputs: Box<Inputs>,
    },
    /// Remove a release and all later ones from a copy of the tables, to test an import on it
    #[command(mut_arg("policies", |policies| policies.required(true).default_value(None)))]
    DropRelease(Target),
    /// Update the add-ons' tables from local checkouts of their repositories
    RefreshAddons(addons::Args),
}

#[derive(Args)]
struct Target {
    /// The release, such as 1.34
    release: Release,
    /// The folder of policies whose tables are changed
    #[arg(long, value_name = "DIR", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../policies"))]
    policies: PathBuf,
    /// Print the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::ImportRelease { target, inputs } => edit_tables(&target, |tables| {
            import::run(tables, target.release, &Upstream::read(&inputs, target.release)?)
        }),
        Command::DropRelease(target) => edit_tables(&target, |tables| {
            drop::run(tables, target.release);
            Ok(Vec::new())
        }),
        Command::RefreshAddons(args) => addons::run(&args),
    }
}

/// Applies `edit` to the tables, then prints the changes and the questions that it returns.
fn edit_tables(
    target: &Target,
    edit: impl FnOnce(&mut Tables) -> Result<Vec<String>>,
) -> Result<()> {
    let mut tables = Tables::read(&target.policies)?;
    let questions = edit(&mut tables)?;

    let mut count = 0;
    for table in tables.all() {
        let changes = table.changes();
        if changes.is_empty() {
            continue;
        }
        if !target.dry_run {
            table.write()?;
        }
        count += changes.len();
        println!("{}\n  {}\n", table.name, changes.join("\n  "));
    }
    if !questions.is_empty() {
        println!("For your judgement\n  {}\n", questions.join("\n  "));
    }
    println!("Rows {}: {count}", if target.dry_run { "that would change" } else { "changed" });
    Ok(())
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
