//! The Wasmtime settings that affect machine code. The build script uses them too, because
//! precompiled code loads only with the same settings.

/// Returns a Wasmtime configuration with those settings.
pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true).native_unwind_info(false).generate_address_map(false);
    config
}
