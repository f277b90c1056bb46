//! Compares the paths in the `containerd` policy's table with containerd 1.x, which has all the old
//! keys. `config dump` prints the keys that it understood, and starts no daemon.

use std::process::Command;

use crate::support::{self, Folder};
use crate::table::{self, Row};

/// Keys outside any plugin, plugins that Debian's containerd 1.6 lacks, and keys that came later.
const UNCHECKED: [&str; 5] =
    ["-", "otlp", "tracing", "enable_cdi", "enable_experimental_restore_via_create"];

/// A key inside each table, and a value for it. Other settings are scalars.
const INSIDE_TABLES: [(&str, &str); 5] = [
    ("_runtime.*", r#"_runtime.runtime_type = "marker""#),
    ("auth.*", r#"auth.username = "marker""#),
    ("auths.*", r#"auths.example.username = "marker""#),
    ("mirrors.*", r#"mirrors.example.endpoint = ["marker"]"#),
    ("tls.*", r#"tls.ca_file = "marker""#),
];

/// A line of TOML that uses a setting, relative to its plugin's section.
fn assignment(setting: &Row) -> String {
    let path = &setting["path"];
    let in_table = INSIDE_TABLES
        .iter()
        .find_map(|(ending, inside)| Some(format!("{}{inside}", path.strip_suffix(ending)?)));
    let value = if setting["when"] == "is true" { "true" } else { r#""marker""# };
    in_table.unwrap_or_else(|| format!("{path} = {value}")).replace('*', "example")
}

#[test]
fn containerd_1_reads_the_settings_at_the_paths_in_the_table() {
    let Some(containerd) = support::tool("containerd") else { return };
    if support::run(Command::new(&containerd).arg("--version"), "").stdout.contains(" 2.") {
        return support::skip("this is containerd 2, which no longer reads the old settings");
    }
    let folder = Folder::new();
    let dump = |config: &str| {
        let file = folder.write("config.toml", config);
        let output = Command::new(&containerd).args(["--config", &file, "config", "dump"]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    if !dump("version = 2").lines().any(|line| line == "version = 2") {
        return support::skip("containerd is not version 1.x");
    }
    let (plugins, mut unread) = (table::read("containerd", "plugins"), Vec::new());
    for setting in table::read("containerd", "settings") {
        if UNCHECKED.iter().any(|name| *name == setting["plugin"] || *name == setting["path"]) {
            continue;
        }
        let names = plugins.iter().find(|row| row["plugin"] == setting["plugin"]).unwrap();
        for version in [1, 2] {
            let name = &names[&format!("version {version}")];
            let section = format!("version = {version}\n[plugins.\"{name}\"]\n");
            let changed = dump(&format!("{section}{}\n", assignment(&setting)));
            let sign = if setting["when"] == "is true" { "= true" } else { "marker" };
            if changed.matches(sign).count() <= dump(&section).matches(sign).count() {
                unread.push(format!("{} in version {version}", setting["path"]));
            }
        }
    }
    assert!(unread.is_empty(), "containerd does not read {unread:#?}");
}
