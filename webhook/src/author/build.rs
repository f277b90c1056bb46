//! Compiles a policy's source code to a Wasm component.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::go;
use super::scaffold::Language;

const WASM: &str = "wasm32-unknown-unknown";

/// Builds the policy in a folder. The compiler's messages go to standard error.
pub fn component(folder: &Path) -> Result<Vec<u8>> {
    let folder =
        &folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
    match Language::of_project(folder) {
        Some(Language::Rust) => rust(folder),
        Some(Language::Go) => go::component(folder),
        Some(Language::Python) => {
            let install = "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt";
            componentize(
                folder,
                ".venv/bin/componentize-py",
                install,
                "-d wit -w policy componentize policy -o",
            )
        }
        Some(Language::Js) => {
            let args = "componentize policy.js --wit wit --world-name policy --disable http fetch-event --out";
            componentize(folder, "node_modules/.bin/jco", "npm install", args)
        }
        Some(Language::Yaml) | None => bail!(
            "{} is not a policy: it has no policy.yaml, Cargo.toml, go.mod, policy.py or policy.js",
            folder.display()
        ),
    }
}

/// Runs the project's own copy of a tool, or else the one on PATH. The output path is appended to
/// `args`.
fn componentize(folder: &Path, tool: &str, install: &str, args: &str) -> Result<Vec<u8>> {
    let name = tool.rsplit('/').next().unwrap_or(tool);
    let program =
        Some(folder.join(tool)).filter(|local| local.is_file()).unwrap_or_else(|| name.into());
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("policy.wasm");
    let status = Command::new(program)
        .current_dir(folder)
        .args(args.split(' '))
        .arg(&output)
        .stdout(std::io::stderr())
        .status();
    let status = status
        .with_context(|| format!("cannot run {name}; in {}, run: {install}", folder.display()))?;
    ensure!(status.success(), "the policy in {} did not build", folder.display());
    Ok(fs::read(output)?)
}

fn rust(folder: &Path) -> Result<Vec<u8>> {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let libraries = Command::new(rustc)
        .current_dir(folder)
        .args(["--print", "target-libdir", "--target", WASM])
        .output();
    let libraries = libraries.context("cannot run rustc; install Rust from https://rustup.rs")?;
    if libraries.status.success()
        && !Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir()
    {
        bail!("the WebAssembly target is not installed. Add it with: rustup target add {WASM}");
    }
    let built = Command::new("cargo")
        .current_dir(folder)
        .args([
            "build",
            "--release",
            "--lib",
            "--target",
            WASM,
            "--message-format=json-render-diagnostics",
        ])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(built.status.success(), "the policy in {} did not compile", folder.display());
    let module = serde_json::Deserializer::from_slice(&built.stdout)
        .into_iter::<Value>()
        .map_while(Result::ok)
        .filter_map(|message| message["filenames"].as_array()?.iter().find_map(|file| file.as_str().filter(|file| file.ends_with(".wasm")).map(String::from)))
        .last()
        .context("the build made no WebAssembly; Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]")?;
    wit_component::ComponentEncoder::default().validate(true).module(&fs::read(module)?)?.encode()
}
