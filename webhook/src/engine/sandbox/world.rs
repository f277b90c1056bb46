//! Rejects a file that is not a policy, with an error that says what was found and what was
//! expected.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use wasmtime::component::Component;

/// The version of the contract that this host implements.
pub const VERSION: &str = "2.0.0";
const CONTRACT: &str = "foghorn:policy@2.0.0";
const GUEST: &str = "foghorn:policy/guest@";

/// The error for a Wasm component that was built against version 1 of the WIT contract, which is no
/// longer supported.
#[derive(Debug)]
pub struct OldContract;

impl std::fmt::Display for OldContract {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "it was built for contract 1, and this Foghorn runs {CONTRACT}. Run `foghorn policy upgrade DIR` \
             on its project, then `foghorn policy build DIR`. For a copy of a built-in policy, run `foghorn policy export` again"
        )
    }
}

impl std::error::Error for OldContract {}

pub fn require_component(wasm: &[u8]) -> Result<()> {
    let found = match wasm {
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => return Ok(()),
        [0, b'a', b's', b'm', _, _, 0, 0, ..] => {
            "a core WebAssembly module (`foghorn policy build` makes a component of one)"
        }
        [] => "an empty file",
        _ => "something that is not WebAssembly",
    };
    bail!("found {found}; expected a component of {CONTRACT}")
}

/// Returns the names of a component's imports and exports. They are sorted, because their order
/// differs from build to build.
pub fn interfaces(component: &Component) -> (Vec<String>, Vec<String>) {
    let (kind, engine) = (component.component_type(), component.engine());
    let imports = BTreeSet::from_iter(kind.imports(engine).map(|(name, _)| name.to_owned()));
    let exports = BTreeSet::from_iter(kind.exports(engine).map(|(name, _)| name.to_owned()));
    (Vec::from_iter(imports), Vec::from_iter(exports))
}

pub fn require_policy(exports: &[String]) -> Result<()> {
    match exports.iter().find_map(|name| name.strip_prefix(GUEST)) {
        Some(version) if version.starts_with("2.") => Ok(()),
        Some(version) if version.starts_with("1.") => Err(OldContract.into()),
        Some(version) => bail!(
            "found a policy of foghorn:policy@{version}; expected {CONTRACT}, the newest that this Foghorn runs"
        ),
        None if exports.is_empty() => {
            bail!("found a component that exports nothing; expected one of {CONTRACT}")
        }
        None => bail!(
            "found a component of another world, which exports {}; expected one of {CONTRACT}",
            exports.join(", ")
        ),
    }
}
