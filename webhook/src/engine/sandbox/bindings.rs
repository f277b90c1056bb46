//! Rust bindings for the WIT contract. The build script uses them too, to record the metadata of
//! the built-in policies.
#![allow(missing_docs, unsafe_code)]

wasmtime::component::bindgen!({
    path: "../wit",
    world: "policy",
    include_component_type: true,
    imports: { default: trappable },
    additional_derives: [serde::Serialize, serde::Deserialize],
});
