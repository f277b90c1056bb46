//! The policies that are compiled into the binary.

use std::io::Read;
use std::sync::OnceLock;

use flate2::bufread::DeflateDecoder;

use super::sandbox::{MachineCode, stored_manifest};
use crate::contract::Manifest;

pub struct Builtin {
    pub name: &'static str,
    /// The policy's Wasm module, compressed with deflate.
    pub component: &'static [u8],
    pub code: &'static MachineCode,
    /// The policy's metadata with empty settings, as recorded during the build.
    pub manifest: &'static [u8],
}

pub static BUILTINS: &[Builtin] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// Returns the name and the decompressed Wasm module of each built-in policy.
pub fn builtin_components() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    BUILTINS.iter().map(|builtin| {
        let (mut reader, mut wasm) = (DeflateDecoder::new(builtin.component), Vec::new());
        reader.read_to_end(&mut wasm).expect("the build has written it");
        (builtin.name, wasm)
    })
}

pub fn is_builtin_name(name: &str) -> bool {
    BUILTINS.iter().any(|builtin| builtin.name == name)
}

/// Returns the metadata of the built-in policies for which `loaded` returns false. The metadata of
/// each is decoded on first use.
pub fn manifests_besides<'m>(loaded: impl Fn(&str) -> bool) -> impl Iterator<Item = &'m Manifest> {
    static MANIFESTS: [OnceLock<Manifest>; BUILTINS.len()] = [const { OnceLock::new() }; _];
    let others = BUILTINS.iter().zip(&MANIFESTS).filter(move |(builtin, _)| !loaded(builtin.name));
    others.map(|(builtin, cell)| {
        cell.get_or_init(|| stored_manifest(builtin.manifest).expect("the build has written it"))
    })
}
