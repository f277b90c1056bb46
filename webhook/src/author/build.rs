//! From a policy's source to its component.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const WASM: &str = "wasm32-unknown-unknown";

/// Builds the policy in a folder. The compiler's messages go to standard error.
pub fn component(folder: &Path) -> Result<Vec<u8>> {
    ensure!(
        folder.join("Cargo.toml").is_file(),
        "{} is not a policy: it has no Cargo.toml",
        folder.display()
    );
    rust(folder)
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
            "--quiet",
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
