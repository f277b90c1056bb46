//! The command line. Parses the arguments, runs the command, and turns its result into an exit
//! status.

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

/// Find out what a Kubernetes upgrade will break, before you upgrade.
///
/// The exit status is 0 if nothing failed the check, 1 if a finding did, and 2 if Foghorn could not
/// run or could not read some of its input.
#[derive(Parser)]
#[command(name = "foghorn", version, long_version = long_version(), max_term_width = 110)]
#[command(after_help = "Examples:
  # Find what will break in the manifests under deploy/ on Kubernetes 1.35
  foghorn check deploy/ --target 1.35

  # Find out whether the cluster in your kubeconfig is ready for its next release
  foghorn audit")]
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
    /// Run the admission webhook, which warns about or denies objects that an upgrade will break
    #[command(after_help = "Examples:
  # Try the webhook on this machine, with a self-signed certificate
  foghorn serve --target 1.35

  # Use your own certificate, and warn without ever denying a request
  foghorn serve --target 1.35 --mode warn --tls-cert tls.crt --tls-key tls.key")]
    Serve(serve::Args),
    /// Check manifests, Helm charts, kustomizations and config files for what an upgrade will break
    #[command(after_help = "Examples:
  # Check the current folder against Kubernetes 1.35
  foghorn check . --target 1.35

  # Show the automatic fixes without changing any file
  foghorn check deploy/ --target 1.35 --diff")]
    Check(check::Args),
    /// Check a live cluster for what an upgrade will break, and list the work to do first
    #[command(after_help = "Examples:
  # Find out whether the cluster in your kubeconfig is ready for its next release
  foghorn audit

  # Save the plan for upgrading the cluster prod to 1.35 as a web page
  foghorn audit --context prod --target 1.35 --format html > plan.html")]
    Audit(audit::Args),
    /// Convert a saved JSON report to another format, or combine several reports into one
    #[command(after_help = "Examples:
  # Turn a report that was saved with --format json into a web page
  foghorn report plan.json --format html > plan.html

  # Show the audits of two clusters together
  foghorn report prod.json staging.json")]
    Report(report::Args),
    /// List the rules that Foghorn checks
    #[command(after_help = "Examples:
  # List every rule
  foghorn rules

  # List only the rules that can report a finding on Kubernetes 1.35
  foghorn rules --target 1.35")]
    Rules(rules::ListArgs),
    /// Explain a rule: what breaks, in which releases, and how to fix it
    #[command(after_help = "Examples:
  # Read about the rule that a finding names
  foghorn explain kube-proxy/ipvs-mode")]
    Explain(rules::ExplainArgs),
    /// Write, test and publish your own policies
    #[command(subcommand)]
    #[command(after_help = "Examples:
  # Create a policy project in the folder my-policy
  foghorn policy new my-policy

  # Build the policy and run its test cases
  foghorn policy test my-policy")]
    Policy(policy::Command),
    /// Print the JSON Schema of the config file, foghorn.yaml
    #[command(after_help = "Examples:
  # Save the schema, so that your editor can validate foghorn.yaml
  foghorn schema > foghorn.schema.json")]
    Schema,
    /// Print a script that adds tab completion for foghorn to your shell
    #[command(after_help = "Examples:
  # Install tab completion for bash
  foghorn completions bash > ~/.local/share/bash-completion/completions/foghorn")]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

/// Runs the command given on the command line, and returns the exit status.
pub fn run() -> ExitCode {
    // The allocator is tuned before the command line is parsed, because parsing already takes a huge
    // page and frees memory. `check` turns huge pages off itself, after it has loaded the policies.
    if std::env::args_os().nth(1).is_some_and(|command| command == "check") {
        crate::memory::return_freed_memory_promptly();
    } else {
        crate::memory::avoid_huge_pages();
    }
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
    match &command {
        Command::Serve(args) => log::init(args.log_format, || spool::Spool),
        _ => {
            log::init(Some(log::Format::Text), std::io::stderr);
            cleanup::enable_on_signals();
        }
    }
    // Installing fails only if rustls already has a default crypto provider, so the error is
    // ignored.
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
