//! The component built from `tests/probe`.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

static COMPONENT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    // The folder in which the built-in policies' dependencies are compiled already.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("policies");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(super::root()).env("CARGO_ENCODED_RUSTFLAGS", "");
    cargo.args([
        "build",
        "--package=foghorn-probe",
        "--profile=policy",
        "--target=wasm32-unknown-unknown",
        "--target-dir",
    ]);
    super::run(cargo.arg(&target), "").exits(0);
    let module =
        std::fs::read(target.join("wasm32-unknown-unknown/policy/foghorn_probe.wasm")).unwrap();
    wit_component::ComponentEncoder::default().module(&module).unwrap().encode().unwrap()
});

static FILE: LazyLock<String> = LazyLock::new(|| {
    let (draft, file) = (
        tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        format!("{}/probe.wasm", env!("CARGO_TARGET_TMPDIR")),
    );
    std::fs::write(&draft, probe()).unwrap();
    draft.persist(&file).unwrap();
    file
});

pub fn probe() -> &'static [u8] {
    &COMPONENT
}

pub fn probe_file() -> &'static str {
    &FILE
}

/// The probe under another name, with another word in its findings.
pub fn probe_variant(name: &str, mark: &str) -> Vec<u8> {
    let mut component = probe().to_vec();
    for (old, new) in [
        (format!("{:#<24}", "probe"), format!("{name:#<24}")),
        (format!("{:#<16}", "mark"), format!("{mark:#<16}")),
    ] {
        let at = memchr::memmem::find(&component, old.as_bytes()).unwrap();
        component[at..at + old.len()].copy_from_slice(new.as_bytes());
    }
    component
}

/// An object that tells the probe what to do.
pub fn probe_object(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "p"}, "spec": spec})
}
