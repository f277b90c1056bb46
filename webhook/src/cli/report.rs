//! The `foghorn report` command, which prints saved JSON reports in any format.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::reporting::Showing;
use crate::assess::{Fleet, Member, saved};
use crate::config::Config;
use crate::judge::FailOn;

#[derive(clap::Args)]
pub struct Args {
    /// Reports that `foghorn check` or `foghorn audit` wrote with --format json
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit with status 1 if a finding is at this level or a more serious one
    #[arg(long, env = "FOGHORN_FAIL_ON", value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    #[command(flatten)]
    showing: Showing,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let set = Config::default().load()?.set;
    let mut members = Vec::new();
    for file in &args.files {
        members.append(&mut saved::read(file, &set, args.fail_on)?);
    }
    for report in members.iter_mut().flat_map(|member| &mut member.report) {
        report.required = args.showing.require_verdict;
    }
    match <[Member; 1]>::try_from(members) {
        Ok([Member { report: Ok(report), .. }]) => args.showing.print(report),
        Ok(unreachable_cluster) => args.showing.print_fleet(Fleet(unreachable_cluster.into())),
        Err(members) => args.showing.print_fleet(Fleet(members)),
    }
}
