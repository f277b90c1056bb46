//! Compiles a Go project to a Wasm component, with no tool other than Go itself.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wasm_encoder::{CustomSection, Section};
use wit_component::ComponentEncoder;

use super::go_adapter;
use crate::engine::{COMPONENT_TYPE, WASI_MODULE, preinitialize};

/// The value of the monotonic clock when start-up begins. Go does not accept zero.
const UPTIME_AT_BUILD: Duration = Duration::from_secs(1);
/// The value of that clock in each new instance. It must be later than any time that is stored in
/// the snapshot.
const UPTIME_AT_REVIEW: Duration = Duration::from_secs(24 * 60 * 60);

pub fn component(folder: &Path) -> Result<Vec<u8>> {
    let module = compile(folder)?;
    let mut started = preinitialize(&module, &go_adapter::module(&module, UPTIME_AT_BUILD)?)
        .context("the policy's package variables and init functions failed during the build")?;
    embed_contract(&mut started);
    let adapter = go_adapter::module(&module, UPTIME_AT_REVIEW)?;
    ComponentEncoder::default()
        .validate(true)
        .module(&started)
        .and_then(|encoder| encoder.adapter(WASI_MODULE, &adapter)?.encode())
        .context("the policy does not fit the contract of this Foghorn; check that it imports sdk/foghorn, and run `foghorn policy upgrade`")
}

/// Compiles a core Wasm module. It contains no paths or git revision, so the same source always
/// gives the same digest.
fn compile(folder: &Path) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("policy.wasm");
    let status = Command::new("go")
        .current_dir(folder)
        .envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")])
        .args(["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o"])
        .arg(&output)
        .stdout(std::io::stderr())
        .status()
        .context("cannot run go; install Go from https://go.dev/dl")?;
    ensure!(status.success(), "the policy in {} did not compile", folder.display());
    Ok(fs::read(output)?)
}

/// Adds the type information that the component encoder needs for the module's imports and exports.
/// It is built into Foghorn, because parsing the project's own WIT file would add a WIT parser to
/// the binary.
fn embed_contract(module: &mut Vec<u8>) {
    CustomSection { name: "component-type".into(), data: COMPONENT_TYPE.into() }.append_to(module);
}
