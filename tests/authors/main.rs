//! Tests a policy author's workflow, with real compilers and a real registry, outside the checkout.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed test")]

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod components;
mod guide;
mod languages;
mod registry;
mod upgrade;

use std::path::Path;
use std::process::Command;

use support::{Folder, Run};

/// Runs shell lines in a folder, with `foghorn` on the path. Rust projects share their dependencies.
fn shell(folder: &Folder, script: &str, variables: &[(&str, &str)]) -> Run {
    let (binary, scratch) =
        (Path::new(env!("CARGO_BIN_EXE_foghorn")), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let mut command = Command::new("bash");
    command
        .current_dir(folder.root())
        .args(["-euo", "pipefail", "-c", script])
        .envs(variables.iter().copied());
    command.env(
        "PATH",
        format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap()),
    );
    support::run(
        command
            .env("CARGO_TARGET_DIR", scratch.join("authors"))
            .env("FOGHORN_CACHE", scratch.join("cache")),
        "",
    )
}
