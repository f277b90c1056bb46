//! The `foghorn policy` subcommands, for authors of policies.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::output;
use crate::author::scaffold::{self, Language};
use crate::author::{build, cases, inspect, upgrade};
use crate::config::{Config, Flags};
use crate::engine::{Loading, Policy, builtin_components, read_component};
use crate::fetch::{self, Access};
use crate::text::{printable, shell_quoted};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Registries {
    /// The config file to read the `policies.registries` settings from [default: the nearest
    /// foghorn.yaml]
    #[arg(long, env = "FOGHORN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not look for a foghorn.yaml
    #[arg(long)]
    no_config: bool,
    #[command(flatten)]
    access: Access,
}

impl Registries {
    fn resolved(self) -> Result<Access> {
        let Self { config, no_config, access } = self;
        let config = Config::discover(Flags { config, no_config, access, ..Flags::default() })?;
        if let Some(place) = config.outside.first() {
            bail!(
                "{place} names a path outside its repository; if you trust the file, give it with --config"
            );
        }
        Ok(config.registry_access())
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a new folder with a policy project to start from
    #[command(after_help = "Examples:
  # Create a Rust policy in the folder my-policy
  foghorn policy new my-policy

  # Create a Go policy
  foghorn policy new my-policy --lang go")]
    New {
        /// The name of the policy, or the path of a new folder with that name
        name: PathBuf,
        /// The language to write the policy in
        #[arg(long, value_enum, default_value = "rust")]
        lang: Language,
    },
    /// Update a policy project's copies of the SDK and the WIT interface, and back up the old files
    #[command(after_help = "Examples:
  # Update the project in my-policy after installing a newer Foghorn
  foghorn policy upgrade my-policy")]
    Upgrade {
        /// The policy's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Compile a policy project to a Wasm module
    #[command(after_help = "Examples:
  # Compile the project in my-policy to my-policy/my-policy.wasm
  foghorn policy build my-policy")]
    Build {
        /// The policy's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The file to write the Wasm module to [default: NAME.wasm in the policy's folder]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Build a policy and run the YAML test cases in its `cases` folder
    #[command(after_help = "Examples:
  # Build and test the project in my-policy
  foghorn policy test my-policy

  # Test a YAML rule file, and also fail if a rule lacks test cases
  foghorn policy test rules.yaml --strict")]
    Test {
        /// The policy's folder, or a YAML rule file that has a `cases` folder next to it
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Skip the build, and test this Wasm module, rule file or built-in policy instead
        #[arg(long, value_name = "FILE|NAME")]
        component: Option<String>,
        /// Also fail unless every rule has a case with a finding, a case without one, and an
        /// expected level before and at each release in its timeline
        #[arg(long)]
        strict: bool,
    },
    /// Show the rules, imports, size and digest of a Wasm module or a rule file
    #[command(after_help = "Examples:
  # See what a policy contains before you load it
  foghorn policy inspect my-policy.wasm")]
    Inspect {
        /// The Wasm module or rule file to inspect
        file: PathBuf,
        /// The output format
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Save the built-in policies as Wasm modules, to load into a running server or push to a registry
    #[command(after_help = "Examples:
  # Write one .wasm file for each built-in policy into policies/
  foghorn policy export policies/")]
    Export {
        /// The folder to write to. It is created if it does not exist
        dir: PathBuf,
    },
    /// Upload a Wasm module or a rule file to an OCI registry, and print its reference by digest
    #[command(after_help = "Examples:
  # Publish version 1.0 of a policy
  foghorn policy push my-policy.wasm registry.example.com/policies/my-policy:1.0")]
    Push {
        /// The Wasm module or rule file to upload
        file: PathBuf,
        /// Where to upload the policy, such as registry.example.com/policies/mine:1.0
        #[arg(value_name = "REF")]
        reference: String,
        #[command(flatten)]
        access: Registries,
    },
    /// Download a Wasm module or a rule file from an OCI registry
    #[command(after_help = "Examples:
  # Download version 1.0 of a policy
  foghorn policy pull registry.example.com/policies/my-policy:1.0

  # Download it only if it was signed with your cosign key
  foghorn policy pull registry.example.com/policies/my-policy:1.0 --public-key cosign.pub")]
    Pull {
        /// The policy to download, by tag or by digest, such as
        /// registry.example.com/policies/mine:1.0
        #[arg(value_name = "REF")]
        reference: String,
        /// The file to write the policy to [default: NAME.wasm, or NAME.yaml for a rule file]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        access: Registries,
    },
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::New { name, lang } => {
            scaffold::create(&name, lang)?;
            let folder = shell_quoted(&name.display().to_string());
            output::print(|out| {
                writeln!(out, "Made {folder}. Next: foghorn policy test {folder}")
            })?;
        }
        Command::Upgrade { dir } => {
            let upgraded = upgrade::project(&dir)?;
            output::print(|out| upgraded.write(out))?;
        }
        Command::Build { dir, .. } if let Some(file) = scaffold::rule_file_of(&dir) => {
            open(&file)?;
            output::say(
                "A rule file needs no build. This one is valid, so you can pass it to --policy or push it as it is.",
            );
            output::print(|out| writeln!(out, "{}", file.display()))?;
        }
        Command::Build { dir, output } => save(&build_with_notice(&dir)?, &dir, output)?,
        Command::Test { dir, component, strict } => {
            return test(&dir, component.as_deref(), strict);
        }
        Command::Inspect { file, format } => {
            let (policy, wasm) = open(&file)?;
            let description = inspect::describe(&policy, wasm.len());
            output::print(|out| match format {
                Format::Text => inspect::write(&description, out),
                Format::Json => writeln!(out, "{description:#}"),
            })?;
        }
        Command::Export { dir } => export(&dir)?,
        Command::Push { file, reference, access } => {
            let (policy, wasm) = open(&file)?;
            let pinned = fetch::push(&reference, &access.resolved()?, &policy, &wasm)
                .with_context(|| format!("cannot push to {reference}"))?;
            output::print(|out| writeln!(out, "{pinned}"))?;
        }
        Command::Pull { reference, output, access } => {
            let pulled = fetch::pull(&reference, &access.resolved()?, None)
                .with_context(|| format!("cannot pull {reference}"))?;
            pulled.map_or(Ok(()), |pulled| save(&pulled.wasm, Path::new(""), output))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn build_with_notice(folder: &Path) -> Result<Vec<u8>> {
    let folder_name = printable(&folder.display().to_string()).into_owned();
    output::say(&format!("Building {folder_name}. The first time can take a few minutes."));
    build::component(folder)
}

fn load(wasm: &[u8], origin: &str) -> Result<Arc<Policy>> {
    Loading::default().component(wasm, origin, &Default::default())
}

fn open(path: &Path) -> Result<(Arc<Policy>, Vec<u8>)> {
    let file = &scaffold::rule_file_of(path).unwrap_or_else(|| path.into());
    read_component(file)
        .and_then(|wasm| Ok((load(&wasm, &file.display().to_string())?, wasm)))
        .with_context(|| format!("cannot load {}", file.display()))
}

/// Checks that the policy in `wasm` loads, writes it to `file`, and prints the path. By default the
/// file is in `folder` and is named after the policy.
fn save(wasm: &[u8], folder: &Path, file: Option<PathBuf>) -> Result<()> {
    let policy = load(wasm, "").context("the policy does not load")?;
    let file = file.unwrap_or_else(|| folder.join(policy.file_name()));
    crate::files::write_atomically(&file, wasm)?;
    output::print(|out| writeln!(out, "{}", file.display()))
}

fn export(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    builtin_components().try_for_each(|(name, wasm)| {
        let file = folder.join(format!("{name}.wasm"));
        crate::files::write_atomically(&file, &wasm)?;
        output::print(|out| writeln!(out, "{}", file.display()))
    })
}

fn test(dir: &Path, component: Option<&str>, strict: bool) -> Result<ExitCode> {
    let rule_file = scaffold::rule_file_of(dir).map(|file| file.display().to_string());
    let component = component.or(rule_file.as_deref());
    // If the argument is a rule file, its test cases are in the `cases` folder next to that file.
    let dir = if dir.is_file() { dir.parent().unwrap_or(dir) } else { dir };
    let wasm = match component {
        None => Some(build_with_notice(dir)?),
        Some(file) if file.contains(['.', '/']) => {
            Some(read_component(file.as_ref()).with_context(|| format!("cannot read {file}"))?)
        }
        Some(_) => None,
    };
    let name = component.unwrap_or_default();
    let load = |loading: Loading, settings: &_| match &wasm {
        Some(wasm) => loading.component(wasm, name, settings),
        None => loading
            .builtin_named(name, settings)
            .with_context(|| format!("no built-in policy is named `{name}`"))?,
    };
    let mut text = Vec::new();
    let passed = cases::run(dir, &load, strict, &mut text);
    output::print(|out| out.write_all(&text))?;
    Ok(ExitCode::from(u8::from(!passed?)))
}
