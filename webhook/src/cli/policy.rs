//! `foghorn policy`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::output;
use crate::author::{build, cases};
use crate::engine::Loading;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile a policy to a component
    Build {
        /// The policy's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where to put the component [default: NAME.wasm in the folder]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Build a policy and run the YAML cases in its `cases` folder
    Test {
        /// The policy's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Test this component, or the built-in policy of this name, instead of building
        #[arg(long, value_name = "FILE|NAME")]
        component: Option<String>,
        /// Fail unless every rule has a flagged case, a clean case, and levels around each milestone
        #[arg(long)]
        strict: bool,
    },
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build { dir, output } => {
            let wasm = build::component(&dir)?;
            let policy = Loading::default()
                .component(&wasm, "", &Default::default())
                .context("what was built does not load")?;
            let file = output.unwrap_or_else(|| dir.join(format!("{}.wasm", policy.name())));
            crate::files::write_atomically(&file, &wasm)?;
            output::print(|out| writeln!(out, "{}", file.display()))?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Test { dir, component, strict } => test(&dir, component.as_deref(), strict),
    }
}

fn test(dir: &Path, component: Option<&str>, strict: bool) -> Result<ExitCode> {
    let wasm = match component {
        None => Some(build::component(dir)?),
        Some(file) if file.contains(['.', '/']) => {
            Some(fs::read(file).with_context(|| format!("cannot read {file}"))?)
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
