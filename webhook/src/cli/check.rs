//! `foghorn check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::output;
use crate::config::{Config, Flags, Situation};
use crate::engine::Loading;
use crate::report::{Format, Report};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The report's format
    #[arg(long, env = "FOGHORN_FORMAT", value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let setup = Config::read(&args.flags)?.load(Loading::default())?;
    let judge = setup.judge(Situation::default(), &[])?;
    let report = Report::new(&setup, &judge, crate::check::run(&setup, &judge, &args.paths));
    output::print(|out| report.write(args.format, out, output::wants_colour()))?;
    Ok(report.exit_code())
}
