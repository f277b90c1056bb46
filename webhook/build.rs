//! Compiles every policy under `policies/` to a Wasm component and then to machine code, which the
//! `foghorn` binary embeds.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Engine, Store};

#[path = "src/engine/sandbox/bindings.rs"]
mod bindings;
#[path = "src/engine/sandbox/codegen.rs"]
mod codegen;
#[path = "src/contract"]
mod contract {
    pub mod declared;
}
#[path = "src/engine/sandbox/recorder.rs"]
mod recorder;

const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace folder")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let names = policy_names(root)?;
    require_wasm_target()?;
    let modules = build_modules(root, &out, &names)?;

    // Setting the target explicitly limits the code to that architecture's baseline instructions,
    // so it also runs on CPUs other than the build machine's.
    let (target, host) = (env::var("TARGET")?, env::var("HOST")?);
    let engine = codegen::config().target(&target).and_then(|config| Engine::new(config));
    let engine = engine.map_err(anyhow::Error::from).with_context(|| {
        format!("cannot compile for {target}; for another architecture, add `--features cross`")
    })?;
    let local = Engine::new(&codegen::config())?;
    let mut table = String::from("&[\n");
    for name in &names {
        let module = modules.join(format!("foghorn_policy_{}.wasm", name.replace('-', "_")));
        let component =
            wit_component::ComponentEncoder::default().module(&fs::read(module)?)?.encode()?;
        let [plain, source, code, manifest] = ["wasm", "wasm.z", "cwasm", "manifest"]
            .map(|extension| out.join(format!("{name}.{extension}")));
        // Regenerate the outputs if this script was rebuilt, because it may now store the metadata
        // or the code in another format.
        let is_stale = modified(&plain) < modified(&env::current_exe()?);
        if is_stale || fs::read(&plain).ok().as_ref() != Some(&component) {
            let compiled = engine.precompile_component(&component)?;
            #[allow(unsafe_code)]
            // SAFETY: the bytes come straight from `precompile_component`.
            let runnable = if target == host {
                unsafe { Component::deserialize(&local, &compiled) }
            } else {
                Component::new(&local, &component)
            };
            fs::write(
                &manifest,
                describe(&local, &runnable?)
                    .with_context(|| format!("{name} cannot describe itself"))?,
            )?;
            fs::write(&code, &compiled)?;
            fs::write(&source, compressed(&component)?)?;
            fs::write(&plain, &component)?;
        }
        writeln!(
            table,
            "Builtin {{ name: {name:?}, component: include_bytes!({source:?}), code: &MachineCode(*include_bytes!({code:?})), manifest: include_bytes!({manifest:?}) }},"
        )?;
    }
    fs::write(out.join("builtins.rs"), table + "]")?;

    let mut files = String::from("&[\n");
    ["templates", "wit", "policies/sdk/src"]
        .iter()
        .try_for_each(|folder| list_files(root, &root.join(folder), &mut files))?;
    fs::write(out.join("scaffold.rs"), files + "]")?;
    for folder in ["templates", "wit", "policies"] {
        println!("cargo::rerun-if-changed={}", root.join(folder).display());
    }
    Ok(())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// Compresses a Wasm module for embedding. Only `foghorn policy export` needs the module itself, so
/// its size matters more than the time to unpack it.
fn compressed(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    flate2::bufread::DeflateEncoder::new(bytes, Default::default()).read_to_end(&mut out)?;
    Ok(out)
}

/// Runs a policy's `describe` with empty settings, and returns the serialized metadata. The binary
/// embeds the result, so that it can start without running any policy.
fn describe(engine: &Engine, component: &Component) -> Result<Vec<u8>> {
    use bindings::foghorn::policy::{findings, manifests};
    let (mut linker, mut store) =
        (Linker::new(engine), Store::new(engine, recorder::Recorder::default()));
    manifests::add_to_linker::<_, HasSelf<_>>(&mut linker, |recorder| recorder)?;
    findings::add_to_linker::<_, HasSelf<_>>(&mut linker, |recorder| recorder)?;
    linker.allow_shadowing(true).define_unknown_imports_as_traps(component)?;
    store.set_epoch_deadline(1);
    store.data_mut().start_call();
    let policy = bindings::Policy::instantiate(&mut store, component, &linker)?;
    let answer = policy.foghorn_policy_guest().call_describe(&mut store, "{}")?;
    let manifest = store.data_mut().manifests.take(&answer.map_err(anyhow::Error::msg)?)?;
    Ok(postcard::to_stdvec(&manifest)?)
}

/// Appends a Rust tuple to `table` for each file under `folder`, with the file's path relative to
/// `root` and its text. `foghorn policy new` copies these files into a new project.
fn list_files(root: &Path, folder: &Path, table: &mut String) -> Result<()> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    for path in paths {
        if path.is_dir() {
            list_files(root, &path, table)?;
        } else {
            writeln!(table, "({:?}, include_str!({path:?})),", path.strip_prefix(root)?)?;
        }
    }
    Ok(())
}

/// Returns the names of the folders under `policies/` that contain a policy (a `cdylib` crate)
/// rather than a shared library.
fn policy_names(root: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root.join("policies"))? {
        let entry = entry?;
        if fs::read_to_string(entry.path().join("Cargo.toml"))
            .is_ok_and(|toml| toml.contains("cdylib"))
        {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

fn require_wasm_target() -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", WASM])
        .output()?;
    ensure!(
        Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir(),
        "the built-in policies need the WebAssembly target. Add it with: rustup target add {WASM}"
    );
    Ok(())
}

/// Builds the policies with Cargo, and returns the folder that contains their Wasm modules.
fn build_modules(root: &Path, out: &Path, names: &[String]) -> Result<PathBuf> {
    // The outer Cargo has locked its build folder, so use a separate `policies` folder in the
    // target directory. All profiles share that folder.
    let target = out
        .ancestors()
        .find(|dir| dir.join("CACHEDIR.TAG").exists())
        .unwrap_or(out)
        .join("policies");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--profile", "policy", "--target", WASM]);
    cargo.arg("--target-dir").arg(&target).env("CARGO_BUILD_BUILD_DIR", &target);
    cargo.args(names.iter().map(|name| format!("--package=foghorn-policy-{name}")));
    // Clear the outer build's compiler flags and Clippy wrapper, which are not meant for the
    // WebAssembly build.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !names.is_empty() {
        ensure!(cargo.status()?.success(), "the built-in policies did not compile");
    }
    Ok(target.join(WASM).join("policy"))
}
