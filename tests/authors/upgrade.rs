//! `foghorn policy upgrade`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::shell;
use crate::support::{Folder, assert_has};

const CONTRACT_1: &str = "package foghorn:policy@1.0.0;\n";
const ADDITIONS: &str = "package foghorn:policy@1.1.0;\n";
const BACKUP: &str = "project/.foghorn-backup-1";

/// The text of every file under a path in a scratch folder, and the target of every link.
fn contents(folder: &Folder, path: &str) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder.path(path)).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let child = format!("{path}/{name}");
        if let Ok(target) = fs::read_link(entry.path()) {
            found.insert(name, target.display().to_string());
        } else if entry.path().is_dir() {
            let inner = contents(folder, &child).into_iter();
            found.extend(inner.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else {
            found.insert(name, folder.read(&child));
        }
    }
    found
}

/// A new project in the folder `project`.
fn new_project(language: &str) -> Folder {
    let folder = Folder::new();
    folder.foghorn(&["policy", "new", "project", "--lang", language]).exits(0);
    folder
}

/// Writes files into the project, and returns them in the form that `contents` has.
fn write_all(folder: &Folder, files: &[(&str, &str)]) -> BTreeMap<String, String> {
    for (path, text) in files {
        folder.write(&format!("project/{path}"), text);
    }
    files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn without_backups(mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    files.retain(|path, _| !path.starts_with(".foghorn-backup-"));
    files
}

#[test]
fn a_rust_project_gets_the_new_sdk_and_keeps_its_old_files_in_a_backup() {
    let folder = new_project("rust");
    let source = folder.read("project/src/lib.rs") + "// The author's comment.\n";
    write_all(&folder, &[("src/lib.rs", &source), ("sdk/NOTES.md", "The author's notes.")]);
    let expected = contents(&folder, "project");
    fs::remove_file(folder.path("project/sdk/src/guest.rs")).unwrap();
    let old = write_all(
        &folder,
        &[
            ("wit/policy.wit", CONTRACT_1),
            ("wit/1.1/additions.wit", ADDITIONS),
            ("sdk/Cargo.toml", "[package]\nname = \"foghorn-sdk\"\n"),
            ("sdk/src/node.rs", "// The author's change to the SDK.\n"),
        ],
    );

    let stdout = folder.foghorn(&["policy", "upgrade", "project"]).exits(0).stdout;
    for words in [
        "added    sdk/src/guest.rs",
        "replaced sdk/src/node.rs",
        "removed  wit/1.1/additions.wit",
        BACKUP,
        "Next: foghorn policy test",
    ] {
        assert_has(&stdout, words);
    }
    assert!(!stdout.contains("must now port"), "{stdout}");
    assert_eq!(without_backups(contents(&folder, "project")), expected);
    assert_eq!(contents(&folder, BACKUP), old);
    assert!(!Path::new(&folder.path("project/wit/1.1")).exists());

    let upgraded = contents(&folder, "project");
    assert_has(folder.foghorn(&["policy", "upgrade", "project"]).exits(0).stdout, "is up to date");
    assert_eq!(contents(&folder, "project"), upgraded);
    let tested = shell(&folder, "foghorn policy test project --strict", &[]).exits(0);
    assert_has(tested.stdout, "6 cases passed, 0 failed");
}

#[test]
fn python_and_javascript_projects_get_the_new_contract_and_are_told_to_port() {
    for (language, source) in [("python", "policy.py"), ("js", "policy.js")] {
        let folder = new_project(language);
        write_all(&folder, &[(source, "The author's rules.")]);
        let expected = contents(&folder, "project");
        fs::remove_file(folder.path("project/wit/policy.wit")).unwrap();
        let old = write_all(
            &folder,
            &[
                ("wit/world.wit", "package local:project;\n"),
                ("wit/deps/policy.wit", CONTRACT_1),
                ("wit/deps/additions.wit", ADDITIONS),
            ],
        );

        let stdout = folder.foghorn(&["policy", "upgrade", "project"]).exits(0).stdout;
        assert_has(&stdout, &format!("port {source}"));
        assert_has(&stdout, "docs/writing-policies.md");
        assert_eq!(without_backups(contents(&folder, "project")), expected);
        assert_eq!(contents(&folder, BACKUP), old);
        let again = folder.foghorn(&["policy", "upgrade", "project"]).exits(0);
        assert_has(again.stdout, "is up to date");
    }
}

#[test]
fn a_later_upgrade_does_not_overwrite_an_earlier_backup() {
    let folder = new_project("rust");
    for edit in ["// first", "// second"] {
        folder.write("project/sdk/src/node.rs", edit);
        folder.foghorn(&["policy", "upgrade", "project"]).exits(0);
    }
    assert_eq!(folder.read("project/.foghorn-backup-1/sdk/src/node.rs"), "// first");
    assert_eq!(folder.read("project/.foghorn-backup-2/sdk/src/node.rs"), "// second");
}

#[test]
fn a_link_out_of_the_project_is_refused_before_anything_changes() {
    for linked in ["sdk", "sdk/src/node.rs", "wit", "wit/1.1"] {
        let folder = new_project("rust");
        write_all(
            &folder,
            &[
                ("wit/policy.wit", CONTRACT_1),
                ("wit/1.1/additions.wit", ADDITIONS),
                ("sdk/src/node.rs", "// old"),
            ],
        );
        let (link, outside) = (folder.path(&format!("project/{linked}")), folder.path("outside"));
        fs::rename(&link, &outside).unwrap();
        symlink(&outside, &link).unwrap();

        let before = contents(&folder, ".");
        let refused = folder.foghorn(&["policy", "upgrade", "project"]).exits(2);
        assert_has(refused.stderr, &format!("project/{linked} is a link"));
        assert_eq!(contents(&folder, "."), before);
    }
}

#[test]
fn other_folders_are_refused_and_left_alone() {
    for (files, cause) in [
        (&[("README.md", "")][..], "it has no Cargo.toml, go.mod, policy.py or policy.js"),
        (&[("Cargo.toml", ""), ("sdk/Cargo.toml", "name = \"other\"")], "no copy of the SDK"),
        (&[("policy.py", ""), ("wit/world.wit", "package a:b;")], "no copy of Foghorn's contract"),
        (&[("policy.js", ""), ("wit/policy.wit", "package foghorn:policy@2.99.0;")], "newer"),
    ] {
        let folder = Folder::new();
        let before = write_all(&folder, files);
        assert_has(folder.foghorn(&["policy", "upgrade", "project"]).exits(2).stderr, cause);
        assert_eq!(contents(&folder, "project"), before);
    }
    let missing = Folder::new().foghorn(&["policy", "upgrade", "missing"]).exits(2);
    assert_has(missing.stderr, "cannot read missing");
}
