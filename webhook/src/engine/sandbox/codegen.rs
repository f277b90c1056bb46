//! The settings that shape machine code. The build script shares them, since code that was
//! compiled ahead of time loads only under the same ones.

/// A Wasmtime configuration with those settings.
pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true).native_unwind_info(false).generate_address_map(false);
    config
}
