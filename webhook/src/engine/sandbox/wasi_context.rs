//! The WASI context of one policy instance, which gives it no files and no network.

use std::time::Instant;

use wasmtime::component::ResourceTable;
use wasmtime_wasi::WasiCtx;

/// The maximum number of streams and other handles that an instance may hold.
const HANDLES: usize = 1000;

pub struct Wasi {
    pub context: WasiCtx,
    pub table: ResourceTable,
    pub started: Instant,
}

impl Default for Wasi {
    fn default() -> Self {
        let context = WasiCtx::builder()
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(1 << 20)
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(HANDLES);
        Self { context, table, started: Instant::now() }
    }
}
