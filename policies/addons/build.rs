//! Compiles `data/*.toml` into static data, so that the policy parses nothing when it runs. An
//! invalid file fails the build.

#![allow(
    dead_code,
    reason = "it shares these modules with the policy, and uses only a part of them"
)]

#[path = "src/data.rs"]
mod data;
#[path = "src/entry/mod.rs"]
mod entry;
#[path = "src/version.rs"]
mod version;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value};

use data::Addon;
use entry::{Author, Entry};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut files: Vec<_> = fs::read_dir("data")?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let addons: String = files.iter().map(|file| compile(file) + ",\n").collect();
    let autoscaler = compile(Path::new("data/components/cluster-autoscaler.toml"));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("addons.rs"), format!("&[\n{addons}]"))?;
    Ok(fs::write(out.join("cluster_autoscaler.rs"), autoscaler)?)
}

/// Returns the Rust code for a file's `Addon`. If the file is invalid, it reports the error to
/// Cargo, which fails the build.
fn compile(file: &Path) -> String {
    read(file).map(|addon| code(&addon)).unwrap_or_else(|fault| {
        println!("cargo::error={}: {}", file.display(), fault.to_string().replace('\n', " "));
        String::new()
    })
}

fn read(file: &Path) -> Result<Addon, Box<dyn Error>> {
    let mut keys: Map<String, Value> = toml_edit::de::from_str(&fs::read_to_string(file)?)?;
    if keys.values().any(has_fraction) {
        return Err("put each version in quotes, because TOML reads 1.30 as 1.3".into());
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    if keys.insert("name".into(), name.into()).is_some() {
        return Err("leave out `name`, which is the name of the file".into());
    }
    let entry: Entry = foghorn_sdk::parse_settings(&Value::from(keys).to_string())?;
    Ok(entry.into_addon(Author::Foghorn)?)
}

fn has_fraction(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_fraction),
        Value::Object(keys) => keys.values().any(has_fraction),
        scalar => scalar.is_f64(),
    }
}

/// Writes an `Addon` as Rust code. The derived `Debug` output is already valid Rust, except that
/// slices need an `&`. The replacements cannot match inside a string, because `Debug` escapes line
/// breaks there.
fn code(addon: &Addon) -> String {
    format!("{addon:#?}").replace(": [\n", ": &[\n").replace(": [],\n", ": &[],\n")
}
