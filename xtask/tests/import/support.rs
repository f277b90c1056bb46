//! A test folder with tables and inputs, in which the program is run. In a table, `|` is written
//! for a tab.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::RwLock;

use serde_json::{Value, json};
use tempfile::TempDir;

const FIELD: &str = "scope|path|when|timeline|confidence|effect|remedy|source";

const TABLES: [(&str, &str, &str); 13] = [
    (
        "api-versions",
        "apis",
        "apiVersion|kind|resource|timeline|replacements|migration|advice|source",
    ),
    ("components", "flags", "flag|component|timeline|builds|remedy|source"),
    ("components", "gates", "gate|component|life|source"),
    ("components", "plugins", "plugin|timeline|remedy|source"),
    ("fields", "deprecated", FIELD),
    ("fields", "new", FIELD),
    ("fields", "places", "scope|within|path"),
    ("fields", "volumes", FIELD),
    ("known-faults", "ledger", "patch|pull|note|fault|why_not|source"),
    ("known-faults", "patches", "release|patch|date|as_of|source"),
    ("metrics", "labels", "metric|label|values|type|life|advice|source"),
    ("metrics", "names", "metric|type|life|successor|source"),
    ("platforms", "support", "platform|release|until|extended|as_of|source"),
];

/// Prevents writing files while a program is started. A script cannot be run while another thread's
/// child process has inherited it open for writing.
static FILES: RwLock<()> = RwLock::new(());

pub struct Folder(TempDir);

fn table(name: &str) -> (String, &'static str) {
    let (policy, _, header) = TABLES.iter().find(|table| table.1 == name).unwrap();
    (format!("policies/{policy}/data/{name}.tsv"), header)
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (_, name, _) in TABLES {
            folder.table(name, &[]);
        }
        folder
    }

    pub fn write(&self, path: &str, text: impl ToString) {
        let _alone = FILES.write().unwrap();
        let file = self.0.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text.to_string()).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o700)).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    pub fn table(&self, name: &str, rows: &[&str]) {
        let (path, header) = table(name);
        self.write(&path, ([&[header], rows].concat().join("\n") + "\n").replace('|', "\t"));
    }

    pub fn rows(&self, name: &str) -> Vec<String> {
        self.read(&table(name).0).lines().skip(1).map(|row| row.replace('\t', "|")).collect()
    }

    fn output(&self, arguments: &str) -> Output {
        xtask(self.0.path(), &format!("{arguments} --policies=policies"))
    }

    pub fn run(&self, arguments: &str) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Imports 1.40, and returns what was printed. A second import must change nothing.
    pub fn import(&self, inputs: &str) -> String {
        let command = format!("import-release 1.40 {inputs}");
        let printed = self.run(&command);
        let tables = TABLES.map(|(_, name, _)| self.rows(name));
        assert_says(&self.run(&command), "Rows changed: 0\n");
        assert_eq!(TABLES.map(|(_, name, _)| self.rows(name)), tables);
        printed
    }

    /// Runs an import of 1.40 that must fail, and returns its error.
    pub fn error(&self, inputs: &str) -> String {
        let output = self.output(&format!("import-release 1.40 {inputs}"));
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// Runs the program in a folder.
pub fn xtask(folder: &Path, arguments: &str) -> Output {
    let _no_writer = FILES.read().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap()
}

#[track_caller]
pub fn assert_says(printed: &str, words: &str) {
    assert!(printed.contains(words), "no {words:?} in:\n{printed}");
}

/// An OpenAPI document that serves pods and each `(group, version, kind)`.
pub fn openapi(kinds: &[(&str, &str, &str)]) -> Value {
    let mut document = json!({"definitions": {}});
    for (group, version, kind) in [&[("", "v1", "Pod")], kinds].concat() {
        let path = format!("/apis/{group}/{version}/{}s", kind.to_lowercase());
        let gvk = json!({"group": group, "version": version, "kind": kind});
        let operation = json!({"get": {"x-kubernetes-group-version-kind": gvk}});
        document["paths"][format!("{path}/{{name}}/status")] = operation.clone();
        document["paths"][path] = operation;
    }
    document
}

/// A `versioned_feature_list.yaml`, from each gate's `(release, stage, default, locked)`.
pub fn feature_list(gates: &[(&str, &[Spec])]) -> String {
    let mut text = String::new();
    for (name, specs) in gates {
        text += &format!("- name: {name}\n  versionedSpecs:\n");
        for (version, stage, on, locked) in *specs {
            text += &format!("  - default: {on}\n    lockToDefault: {locked}\n");
            text += &format!("    preRelease: {stage}\n    version: \"{version}\"\n");
        }
    }
    text
}

type Spec = (&'static str, &'static str, bool, bool);
