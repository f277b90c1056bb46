//! The Go, Python and JavaScript templates. The last two install their tools from PyPI and npm, so they
//! run only where `FOGHORN_REQUIRE_TOOLS` asks for everything.

use serde_json::{Value, json};

use crate::shell;
use crate::support::{Folder, Run, assert_has, check, skip, tool};

fn may_install() -> bool {
    let asked = std::env::var_os("FOGHORN_REQUIRE_TOOLS").is_some();
    if !asked {
        skip("it installs packages; set FOGHORN_REQUIRE_TOOLS");
    }
    asked
}

/// Python code that is added to the template. It wraps `evaluate`, and tries to leave the sandbox
/// when an object asks it to.
const ESCAPES: &str = r#"
import os, socket, time
_evaluate = Guest.evaluate
def _escape(self, subject, settings):
    attempts = {"file": lambda: open("/etc/hostname"), "variable": lambda: os.environ["PATH"], "socket": socket.socket, "sleep": lambda: time.sleep(600)}
    if subject.identity.name in attempts:
        print("printing is harmless", time.time(), os.urandom(1))
        try:
            attempts[subject.identity.name]()
        except Exception as error:
            raise Err(f"refused with {type(error).__name__}")
    return _evaluate(self, subject, settings)
Guest.evaluate = _escape
"#;

#[test]
fn the_python_template_passes_its_checks_and_its_wasi_is_closed() {
    if !may_install() {
        return;
    }
    let folder = Folder::new();
    let script = "foghorn policy new snake --lang python; cd snake
        python3 -m venv .venv; .venv/bin/pip install --quiet -r requirements.txt -r requirements-dev.txt
        .venv/bin/componentize-py -d wit -w policy bindings bindings; .venv/bin/mypy; .venv/bin/ruff check";
    shell(&folder, script, &[]).exits(0);
    folder.write(
        "snake/policy.py",
        folder.read("snake/policy.py") + "from componentize_py_types import Err" + ESCAPES,
    );
    let tested = shell(
        &folder,
        "cd snake; foghorn policy build; foghorn policy test --strict --component snake.wasm",
        &[],
    )
    .exits(0);
    assert_has(tested.stdout, "snake: 6 cases passed");

    let object = |name| {
        format!(
            "{}\n",
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "annotations": {"example.com/legacy": "x"}}})
        )
    };
    let input = ["file", "variable", "socket", "sleep"].map(object).concat();
    let problems =
        check(input, &["--policy", &folder.path("snake/snake.wasm")]).exits(2).json()["problems"]
            .take();
    for (index, cause) in [
        "refused with FileNotFoundError",
        "refused with KeyError",
        "refused with PermissionError",
        "may not sleep",
    ]
    .iter()
    .enumerate()
    {
        assert_has(&problems[index]["message"], cause);
    }
}

#[test]
fn the_javascript_template_passes_its_checks() {
    if !may_install() {
        return;
    }
    let script = "foghorn policy new script --lang js; cd script; npm install --silent; npm run check; foghorn policy test --strict";
    assert_has(shell(&Folder::new(), script, &[]).exits(0).stdout, "script: 6 cases passed");
}

/// A new Go project in the folder `gopher`, if Go is installed.
fn go_project() -> Option<Folder> {
    tool("go")?;
    let folder = Folder::new();
    folder.foghorn(&["policy", "new", "gopher", "--lang", "go"]).exits(0);
    Some(folder)
}

/// Runs shell lines in that project. Go may download nothing.
fn in_go_project(folder: &Folder, script: &str) -> Run {
    shell(folder, &format!("cd gopher; {script}"), &[("GOPROXY", "off"), ("GOTOOLCHAIN", "local")])
}

/// The SDK has different files for the sandbox and for `go test`, so it is vetted for both.
const GO_CHECKS: &str = "gofmt -d . | diff - /dev/null; go vet ./...; GOOS=wasip1 GOARCH=wasm go vet ./...; go test ./...";

#[test]
fn the_go_template_passes_its_checks_and_builds_the_same_bytes_after_an_upgrade() {
    let Some(folder) = go_project() else { return };
    in_go_project(&folder, GO_CHECKS).exits(0);
    let script = "foghorn policy build; foghorn policy test --strict --component gopher.wasm";
    assert_has(in_go_project(&folder, script).exits(0).stdout, "gopher: 6 cases passed");

    folder.write("gopher/sdk/foghorn/value.go", "This is not Go.");
    assert_has(in_go_project(&folder, "foghorn policy build").exits(2).stderr, "did not compile");
    let script = "foghorn policy upgrade; foghorn policy build -o again.wasm; cmp *.wasm";
    assert_has(in_go_project(&folder, script).exits(0).stdout, "replaced sdk/foghorn/value.go");
}

#[test]
fn the_guide_quotes_the_go_template() {
    let (_, rest) = include_str!("../../docs/writing-policies.md").split_once("```go\n").unwrap();
    assert_has(include_str!("../../templates/go/policy.go"), rest.split_once("```").unwrap().0);
}

#[test]
fn a_go_policy_that_panics_in_init_does_not_build() {
    let Some(folder) = go_project() else { return };
    folder.write("gopher/table.go", "package main\n\nfunc init() { panic(\"a bad table\") }\n");
    let stderr = in_go_project(&folder, "foghorn policy build").exits(2).stderr;
    for part in ["panic: a bad table", "table.go:3", "init functions failed"] {
        assert_has(&stderr, part);
    }
}

#[test]
fn building_a_go_policy_without_go_says_what_to_install() {
    let folder = Folder::new();
    folder.foghorn(&["policy", "new", "gopher", "--lang", "go"]).exits(0);
    let script = r#"PATH=$(dirname "$(command -v foghorn)") foghorn policy build"#;
    assert_has(in_go_project(&folder, script).exits(2).stderr, "install Go");
}

#[test]
fn the_go_sdk_covers_the_contract_and_reports_crashes() {
    let Some(folder) = go_project() else { return };
    let source = include_str!("go/policy.go");
    folder.write("gopher/policy.go", source);
    folder.write("gopher/sdk/foghorn/value_test.go", include_str!("go/value_test.go"));
    in_go_project(&folder, "rm policy_test.go cases/*").exits(0);
    folder.write("gopher/cases/all.yaml", include_str!("go/cases.yaml"));
    in_go_project(&folder, GO_CHECKS).exits(0);
    let script = "foghorn policy build; foghorn policy test --component gopher.wasm";
    assert_has(in_go_project(&folder, script).exits(0).stdout, "12 cases passed, 0 failed");

    let module = folder.path("gopher/gopher.wasm");
    let run = |input: String| check(input, &["--policy", &module, "--target", "1.35"]);
    let object = |kind: &str, name: &str, spec: Value| {
        let metadata = json!({"name": name});
        let object = json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": metadata, "spec": spec});
        format!("{object}\n")
    };
    let line = source.lines().position(|line| line.contains("The test looks for")).unwrap() + 1;
    let place = format!("panicked at policy.go:{line}, called from");
    let crashes = [
        ("panic", [place.as_str(), "index out of range"]),
        ("goroutine", ["crashed with panic: in a goroutine", "policy.go:"]),
        ("deadlock", ["deadlock", "policy.go:"]),
        ("error", ["returned an error", "trouble: it cannot go on"]),
        ("file", ["returned an error", "open policy.go"]),
        ("random", ["crashed", "crypto/rand"]),
        ("hoard", ["memory limit", "64 MiB"]),
    ];
    let input = crashes.map(|(name, _)| object("Trouble", name, Value::Null)).concat();
    let problems = run(input).exits(2).json()["problems"].take();
    for (index, (_, parts)) in crashes.iter().enumerate() {
        parts.iter().for_each(|part| assert_has(&problems[index]["message"], part));
    }

    let slept = run(object("Trouble", "sleep", Value::Null)).exits(1);
    assert_has(&slept.findings()[0]["message"], "slept 1h0m0s");
    assert_has(&slept.stderr, "logging works in Go");

    // This allocates more than the sandbox has, so it passes only if the garbage collector runs.
    let items = vec![json!({"name": "item", "value": "x".repeat(200)}); 5000];
    let peer = |index| object("Peer", &format!("peer-{index}"), json!("x".repeat(10_000)));
    let input = object("Trouble", "large", items.into()) + &String::from_iter((0..100).map(peer));
    let found = run(input).exits(1).findings();
    assert_has(&found[0]["message"], "decoded 5000 items and copied over 64 MiB: true");

    for (settings, refusal) in [("word: bad", "is not allowed"), ("wrod: x", "unknown field")] {
        let config = format!("policies:\n  settings:\n    gopher:\n      {settings}\n");
        folder.write("foghorn.yaml", config);
        let refused = check("", &["--policy", &module, "--config", &folder.path("foghorn.yaml")]);
        assert_has(refused.exits(2).stderr, refusal);
    }
}
