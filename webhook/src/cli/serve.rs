//! The `foghorn serve` command, which runs the admission webhook.

use std::process::ExitCode;

use anyhow::Result;

use super::spool::Spool;
use super::{log, output};
use crate::server;

#[derive(clap::Args)]
pub struct Args {
    /// The log format [default: text on a terminal, otherwise json]
    #[arg(long, env = "FOGHORN_LOG_FORMAT", value_name = "FORMAT")]
    pub log_format: Option<log::Format>,
    /// Check that the config, the baseline and the policies load, then exit without serving. The
    /// exit status is 2 if they do not load
    #[arg(long)]
    check_config: bool,
    /// Print the error messages of credential plugins to standard error. They may contain secrets
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    options: server::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.verbose {
        crate::process::show_messages();
    }
    if args.check_config {
        Spool::start()?;
        let outcome = server::check_config(&args.options);
        Spool::finish();
        outcome?;
        return output::print(|out| writeln!(out, "The config loads.")).map(|()| ExitCode::SUCCESS);
    }
    let announce = |command: &str| drop(output::print(|out| writeln!(out, "Try it:\n{command}")));
    let runtime = super::runtime::new()?;
    Spool::start()?;
    let outcome = runtime.block_on(server::run(args.options, announce));
    // Do not wait for background work, because a reload may still be compiling a policy.
    runtime.shutdown_background();
    Spool::finish();
    outcome.map(|()| ExitCode::SUCCESS)
}
