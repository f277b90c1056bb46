//! Runs a module's start-up code during `policy build`, and saves the resulting state as a new
//! module. Every review gets a fresh instance, and would otherwise run that code each time.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wasm_encoder::ConstExpr;
use wasmtime::{
    Caller, Engine, Extern, Instance, Linker, Module, OptLevel, Store, StoreLimits,
    StoreLimitsBuilder, Trap, Val,
};

use super::codegen;
use super::limits::MEMORY;
use super::snapshot_module::{self, START_UP};

/// The module from which a core module imports WASI.
pub const WASI_MODULE: &str = "wasi_snapshot_preview1";
const START_UP_TIME: Duration = Duration::from_secs(30);

struct StartUp {
    limits: StoreLimits,
    /// The adapter instance. It is created after the module, because it imports the module's
    /// memory.
    adapter: Option<Instance>,
}

/// Returns a core module in the state that it has after start-up. `adapter` is a module that
/// exports the WASI functions that it imports. Anything that it prints goes to standard error.
pub fn preinitialize(module: &[u8], adapter: &[u8]) -> Result<Vec<u8>> {
    let (mut store, instance) = start(&snapshot_module::exposing_globals(module)?, adapter)?;
    let mut globals = Vec::new();
    while let Some(global) =
        instance.get_global(&mut store, &snapshot_module::global_name(globals.len()))
    {
        globals.push(match global.get(&mut store) {
            Val::I32(value) => ConstExpr::i32_const(value),
            Val::I64(value) => ConstExpr::i64_const(value),
            _ => bail!("it has a global that is not an integer"),
        });
    }
    let memory = instance.get_memory(&mut store, "memory").context("it exports no memory")?;
    snapshot_module::with_state(module, &globals, memory.data(&store))
}

fn start(module: &[u8], adapter: &[u8]) -> Result<(Store<StartUp>, Instance)> {
    // The code runs once, so compiling quickly matters more than running quickly.
    let engine = Engine::new(codegen::config().cranelift_opt_level(OptLevel::None))?;
    let (module, adapter) = (Module::new(&engine, module)?, Module::new(&engine, adapter)?);
    let limits = StoreLimitsBuilder::new().memory_size(MEMORY).build();
    let mut store = Store::new(&engine, StartUp { limits, adapter: None });
    store.limiter(|state| &mut state.limits);
    store.set_epoch_deadline(1);

    let instance = linker(&module)?.instantiate(&mut store, &module)?;
    let memory = instance.get_export(&mut store, "memory").context("it exports no memory")?;
    store.data_mut().adapter = Some(Instance::new(&mut store, &adapter, &[memory])?);

    let (_running, finished) = mpsc::channel::<()>();
    std::thread::Builder::new().spawn(move || {
        if finished.recv_timeout(START_UP_TIME) == Err(RecvTimeoutError::Timeout) {
            engine.increment_epoch();
        }
    })?;
    let Err(error) = instance.get_typed_func::<(), ()>(&mut store, START_UP)?.call(&mut store, ())
    else {
        return Ok((store, instance));
    };
    match error.downcast_ref::<Trap>() {
        Some(Trap::Interrupt) => bail!("it ran for more than {} s", START_UP_TIME.as_secs()),
        Some(Trap::UnreachableCodeReached) => bail!("it crashed"),
        _ => bail!("{}", error.root_cause()),
    }
}

/// Creates a linker that forwards WASI calls to the adapter, and fails any other call.
fn linker(module: &Module) -> Result<Linker<StartUp>> {
    let mut linker = Linker::<StartUp>::new(module.engine());
    // Go imports some functions twice.
    linker.allow_shadowing(true);
    for import in module.imports() {
        let Some(signature) = import.ty().func().cloned() else { continue };
        let (is_wasi, name) = (import.module() == WASI_MODULE, import.name().to_owned());
        linker.func_new(
            import.module(),
            import.name(),
            signature,
            move |mut caller, args, results| {
                let adapter = caller.data().adapter.filter(|_| is_wasi);
                match adapter.and_then(|adapter| adapter.get_func(&mut caller, &name)) {
                    Some(function) => function.call(&mut caller, args, results),
                    None => {
                        wasmtime::bail!("it called Foghorn's `{name}`, which only a rule may do")
                    }
                }
            },
        )?;
    }
    linker.func_wrap(WASI_MODULE, "fd_write", print)?;
    Ok(linker)
}

/// Implements WASI's `fd_write`. It writes only the first buffer, which WASI allows, and returns an
/// error number.
fn print(mut caller: Caller<StartUp>, _: u32, buffers: u32, _: u32, written: u32) -> u32 {
    const BAD_ADDRESS: u32 = 21;
    let mut copy = || {
        let memory = caller.get_export("memory").and_then(Extern::into_memory)?;
        let bytes = memory.data_mut(&mut caller);
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let (address, length) = (word(buffers as usize)?, word(buffers as usize + 4)?);
        let _ = std::io::stderr().write_all(bytes.get(address as usize..)?.get(..length as usize)?);
        *bytes.get_mut(written as usize..)?.first_chunk_mut()? = length.to_le_bytes();
        Some(0)
    };
    copy().unwrap_or(BAD_ADDRESS)
}
