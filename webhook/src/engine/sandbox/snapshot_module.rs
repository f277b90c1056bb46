//! Rewrites a core module for a snapshot: first so that its state can be read, and then so that it
//! starts in that state.
//!
//! Wizer does this for any module, but keeps an empty data segment for each of the original ones, and
//! Go's linker alone may use all 100,000 that are allowed. This handles only modules like Go's, which
//! have one memory, active data segments, no imported globals, and tables that never change.

use std::ops::Range;

use anyhow::Result;
use wasm_encoder::{
    ConstExpr, DataSection, ExportKind, ExportSection, GlobalSection, MemorySection, MemoryType,
    Module, RawSection,
};
use wasmparser::{ExportSectionReader, Parser, Payload};

/// The export that runs a module's start-up code.
pub const START_UP: &str = "_initialize";

const PAGE_BYTES: usize = 64 << 10;
/// Blocks of this size that contain only zeros are left out. The 64 MiB that a policy may use then
/// need at most 32,768 data segments.
const BLOCK_BYTES: usize = 1024;

/// Returns the name under which [`exposing_globals`] exports a global.
pub fn global_name(index: usize) -> String {
    format!("foghorn-global-{index}")
}

/// Returns the module with each of its globals exported.
pub fn exposing_globals(module: &[u8]) -> Result<Vec<u8>> {
    let (mut rewritten, mut global_count) = (Module::new(), 0);
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ExportSection(exports) => {
                let mut section = exports_except(exports, None)?;
                for index in 0..global_count {
                    section.export(&global_name(index as usize), ExportKind::Global, index);
                }
                rewritten.section(&section);
            }
            other => {
                if let Payload::GlobalSection(globals) = &other {
                    global_count = globals.count();
                }
                copy_section(&other, module, &mut rewritten);
            }
        }
    }
    Ok(rewritten.finish())
}

/// Returns the module with these initial globals and memory, and without its start-up function.
pub fn with_state(module: &[u8], values: &[ConstExpr], memory: &[u8]) -> Result<Vec<u8>> {
    let mut rewritten = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::MemorySection(memories) => {
                let (mut section, minimum) = (MemorySection::new(), memory.len() / PAGE_BYTES);
                for original in memories {
                    section.memory(MemoryType { minimum: minimum as u64, ..original?.into() });
                }
                rewritten.section(&section);
            }
            Payload::GlobalSection(globals) => {
                let mut section = GlobalSection::new();
                for (global, value) in globals.into_iter().zip(values) {
                    section.global(global?.ty.try_into()?, value);
                }
                rewritten.section(&section);
            }
            Payload::ExportSection(exports) => {
                rewritten.section(&exports_except(exports, Some(START_UP))?);
            }
            Payload::DataSection(_) => {
                let mut section = DataSection::new();
                for range in used_ranges(memory) {
                    let address = ConstExpr::i32_const(range.start.try_into()?);
                    section.active(0, &address, memory[range].iter().copied());
                }
                rewritten.section(&section);
            }
            // This optional section is dropped, because it would give the old number of segments.
            Payload::DataCountSection { .. } => {}
            other => copy_section(&other, module, &mut rewritten),
        }
    }
    Ok(rewritten.finish())
}

fn copy_section(payload: &Payload, module: &[u8], rewritten: &mut Module) {
    if let Some((id, range)) = payload.as_section() {
        rewritten.section(&RawSection { id, data: &module[range] });
    }
}

fn exports_except(exports: ExportSectionReader, unwanted: Option<&str>) -> Result<ExportSection> {
    let mut section = ExportSection::new();
    for export in exports {
        let export = export?;
        if Some(export.name) != unwanted {
            section.export(export.name, export.kind.into(), export.index);
        }
    }
    Ok(section)
}

/// Returns the ranges of memory blocks that are not all zeros.
fn used_ranges(memory: &[u8]) -> Vec<Range<usize>> {
    let mut ranges = Vec::<Range<usize>>::new();
    for (index, block) in memory.chunks(BLOCK_BYTES).enumerate() {
        if block.iter().all(|&byte| byte == 0) {
            continue;
        }
        let start = index * BLOCK_BYTES;
        match ranges.last_mut() {
            Some(last) if last.end == start => last.end += block.len(),
            _ => ranges.push(start..start + block.len()),
        }
    }
    ranges
}
