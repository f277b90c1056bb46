//! Loads the machine code of the built-in policies, which the build compiled into the binary.
//!
//! On x86-64 Linux the code runs in place, so only the pages that are used are ever loaded into
//! memory. On other systems Wasmtime copies it, because it must also flush the processor's
//! instruction cache.
#![allow(unsafe_code)]

use std::sync::Arc;

use rustix::mm::{MprotectFlags, mprotect};
use wasmtime::component::Component;
use wasmtime::{Config, CustomCodeMemory, Engine};

const RUNS_IN_PLACE: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));
const PAGE: usize = 4096;

/// The output of `precompile_component`, aligned to a memory page.
#[repr(C, align(4096))]
pub struct MachineCode<Bytes: ?Sized = [u8]>(pub Bytes);

struct MarkExecutable;

impl CustomCodeMemory for MarkExecutable {
    fn required_alignment(&self) -> usize {
        PAGE
    }

    fn publish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
        let flags = MprotectFlags::READ | MprotectFlags::EXEC;
        // SAFETY: Wasmtime passes whole pages of code, and nothing writes to those again.
        Ok(unsafe { mprotect(start.cast_mut().cast(), length, flags) }?)
    }

    /// Does nothing. Embedded code may still be in use by another policy, and other code is about
    /// to be unmapped anyway.
    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}

/// Lets an engine run code that Wasmtime has not mapped itself.
pub fn configure(config: &mut Config) {
    config.with_custom_code_memory(RUNS_IN_PLACE.then(|| Arc::new(MarkExecutable) as _));
}

impl MachineCode {
    /// Releases the memory pages that loading has touched. The kernel reads a page from the binary
    /// again when a call needs it.
    pub fn release_pages(&'static self) {
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        // SAFETY: these are whole pages of the binary's file, which are never written to.
        let _ = unsafe {
            let (start, length) = (self.0.as_ptr().cast_mut().cast(), self.0.len() / PAGE * PAGE);
            rustix::mm::madvise(start, length, rustix::mm::Advice::LinuxDontNeed)
        };
    }

    pub fn load(&'static self, engine: &Engine) -> wasmtime::Result<Component> {
        // SAFETY: only build.rs creates this type, and its bytes stay unchanged for the life of the
        // process.
        unsafe {
            match RUNS_IN_PLACE {
                true => Component::deserialize_raw(engine, (&self.0).into()),
                false => Component::deserialize(engine, &self.0),
            }
        }
    }
}
