//! Runs programs to completion.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The exit code and output of a program.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Its standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    /// The findings of its JSON report.
    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

/// Returns a command for the `foghorn` binary, isolated from the developer's own settings and
/// cluster.
pub fn foghorn() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foghorn"));
    for (name, _) in std::env::vars_os() {
        if ["FOGHORN_", "KUBERNETES_", "CLICOLOR"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    command
        .env("KUBECONFIG", scratch.join("no-kubeconfig"))
        .env("FOGHORN_CACHE", scratch.join("cache"));
    command
}

/// Runs a command with this standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A program may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Run {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// `foghorn check - --format json` with more arguments.
pub fn check(input: impl AsRef<[u8]>, args: &[&str]) -> Run {
    run(foghorn().args(["check", "-", "--format", "json"]).args(args), input)
}
