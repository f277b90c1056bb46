//! The command line: it parses, delegates, and turns the outcome into an exit status.

mod audit;
mod check;
mod fetching;
mod log;
mod output;
mod policy;
mod report;
mod reporting;
mod rules;
mod runtime;
mod serve;
mod spool;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::process::cleanup;
use crate::text::{printable_lines, without_credentials};

/// Tells you what will break on the Kubernetes release you are heading for.
///
/// Exit status: 0 clean, 1 findings, 2 could not run or incomplete.
#[derive(Parser)]
#[command(name = "foghorn", version, long_version = long_version(), max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn long_version() -> &'static str {
    let (version, newest, day) =
        (env!("CARGO_PKG_VERSION"), foghorn_sdk::NEWEST, foghorn_sdk::AS_OF);
    format!("{version} (knows Kubernetes {newest}, as of {day})").leak()
}

#[derive(Subcommand)]
enum Command {
    /// Answer the API server's admission reviews over TLS
    Serve(serve::Args),
    /// Check manifests and component configs in files, folders or standard input
    Check(check::Args),
    /// Audit a live cluster, and plan its upgrade
    Audit(audit::Args),
    /// Show saved JSON reports in any format; of several, as a fleet
    Report(report::Args),
    /// List the rules
    Rules(rules::ListArgs),
    /// Print a rule's manual, timeline and sources
    Explain(rules::ExplainArgs),
    /// Write, test and publish policies
    #[command(subcommand)]
    Policy(policy::Command),
    /// Print the JSON Schema of foghorn.yaml
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::syntax::parser_is_running() {
            default_hook(panic);
        }
    }));
    let outcome = dispatch(Cli::parse().command);
    drop(cleanup::clean_up());
    outcome.unwrap_or_else(|error| {
        let message = without_credentials(&format!("{error:#}")).into_owned();
        output::say(&format!("foghorn: {}", printable_lines(&message)));
        ExitCode::from(2)
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    if !matches!(command, Command::Check(_)) {
        crate::memory::avoid_huge_pages();
    }
    match &command {
        Command::Serve(args) => log::init(args.log_format, || spool::Spool),
        _ => {
            log::init(Some(log::Format::Text), std::io::stderr);
            cleanup::enable_on_signals();
        }
    }
    // It fails only if a provider is installed already.
    let _ = crate::server::crypto().as_ref().clone().install_default();
    match command {
        Command::Serve(args) => serve::run(args),
        Command::Check(args) => check::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Report(args) => report::run(args),
        Command::Rules(args) => rules::list(args),
        Command::Explain(args) => rules::explain(args),
        Command::Policy(command) => policy::run(command),
        Command::Schema => {
            let schema = schemars::schema_for!(crate::config::File);
            output::print(|out| writeln!(out, "{:#}", schema.as_value()))
                .map(|()| ExitCode::SUCCESS)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "foghorn", &mut script);
            output::print(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
        }
    }
}
