//! Generates the WASI preview 1 adapter for a Go policy. It is a tiny Wasm module that never calls
//! the host.
//!
//! The standard adapter does not work for Go. Foghorn allocates arguments by calling into the
//! policy, an allocation may start Go's garbage collector, and the collector reads the clocks. A
//! component may not call the host at that point, so it would sometimes trap on large objects.
//!
//! In this adapter both clocks are variables. The SDK sets the wall clock at the start of each
//! call. The monotonic clock advances a little each time it is read, and a sleep advances it and
//! returns at once. Every other function fails, including random numbers, so that no secret can end
//! up in a snapshot.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use wasm_encoder::{
    CodeSection, ConstExpr, ExportKind, ExportSection, Function, FunctionSection, GlobalSection,
    GlobalType, ImportSection, InstructionSink, MemArg, MemoryType, Module, TypeSection, ValType,
};
use wasmparser::{Parser, Payload, TypeRef};

use crate::engine::WASI_MODULE;

/// The indexes of the globals that hold the clocks, in nanoseconds.
const WALL_CLOCK: u32 = 0;
const MONOTONIC_CLOCK: u32 = 1;
const TICK_NANOSECONDS: i64 = 1000;

/// WASI's error numbers.
const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;

/// Generates the adapter for a Go module. Its monotonic clock starts at `uptime`.
pub fn module(go: &[u8], uptime: Duration) -> Result<Vec<u8>> {
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    let (mut exports, mut code) = (ExportSection::new(), CodeSection::new());
    for (index, (name, signature)) in (0..).zip(wasi_imports(go)?) {
        types.ty().func_type(&signature.try_into()?);
        functions.function(index);
        exports.export(name, ExportKind::Func, index);
        let mut function = Function::new([]);
        write_body(name, &mut function.instructions()).end();
        code.function(&function);
    }

    let mut imports = ImportSection::new();
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    imports.import("env", "memory", memory);
    let mut globals = GlobalSection::new();
    let clock = GlobalType { val_type: ValType::I64, mutable: true, shared: false };
    globals.global(clock, &ConstExpr::i64_const(0));
    globals.global(clock, &ConstExpr::i64_const(uptime.as_nanos().try_into()?));

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&globals);
    module.section(&exports).section(&code);
    Ok(module.finish())
}

/// Returns the name and signature of each WASI function that a module imports.
fn wasi_imports(module: &[u8]) -> Result<BTreeMap<&str, wasmparser::FuncType>> {
    let (mut signatures, mut found) = (Vec::new(), BTreeMap::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::TypeSection(types) => {
                signatures = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    if let (WASI_MODULE, TypeRef::Func(index)) = (import.module, import.ty) {
                        let signature =
                            signatures.get(index as usize).context("a type is missing")?;
                        found.insert(import.name, signature.clone());
                    }
                }
            }
            _ => {}
        }
    }
    Ok(found)
}

fn write_body<'a, 'b>(
    name: &str,
    body: &'a mut InstructionSink<'b>,
) -> &'a mut InstructionSink<'b> {
    let offset = |offset| MemArg { offset, align: 0, memory_index: 0 };
    match name {
        "foghorn_set_wall_clock" => body.local_get(0).global_set(WALL_CLOCK),
        // The arguments are the clock's id (0 is the wall clock), a precision, and the address for
        // the result.
        "clock_time_get" => {
            body.global_get(MONOTONIC_CLOCK).i64_const(TICK_NANOSECONDS).i64_add();
            body.global_set(MONOTONIC_CLOCK);
            body.local_get(2);
            body.global_get(MONOTONIC_CLOCK).global_get(WALL_CLOCK).local_get(0).select();
            body.i64_store(offset(0)).i32_const(SUCCESS)
        }
        // With no open files, Go only waits for a timeout, which is at byte 24 of the first
        // subscription. The last argument is the address for the number of events.
        "poll_oneoff" => {
            body.global_get(MONOTONIC_CLOCK).local_get(0).i64_load(offset(24)).i64_add();
            body.global_set(MONOTONIC_CLOCK);
            body.local_get(3).i32_const(0).i32_store(offset(0)).i32_const(SUCCESS)
        }
        // Go has already set the sizes to zero.
        "args_sizes_get" | "environ_sizes_get" | "sched_yield" => body.i32_const(SUCCESS),
        "proc_exit" => body.unreachable(),
        _ => body.i32_const(BAD_DESCRIPTOR),
    }
}
