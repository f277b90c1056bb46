//! Expands the timelines in `data/` that name a feature gate into the gate's full history. Doing
//! this at build time avoids lookups at run time, and makes a gate that does not fit its row fail
//! the build.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use foghorn_sdk::Table;

#[path = "src/gate_history.rs"]
mod gate_history;

fn main() -> Result<(), Box<dyn Error>> {
    let gates = read("../components/data/gates.tsv")?;
    for name in ["new.tsv", "deprecated.tsv"] {
        let table = gate_history::expand_table(read(&format!("data/{name}"))?, gates)
            .map_err(|error| format!("data/{name}, {error}"))?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), table)?;
    }
    Ok(())
}

fn read(path: &str) -> Result<Table, String> {
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    Ok(Table::new(text.leak()))
}
