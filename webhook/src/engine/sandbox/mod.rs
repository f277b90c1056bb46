//! Wasmtime, narrowed to what Foghorn needs. Nothing outside this folder imports it.

mod bindings;
mod cache;
mod codegen;
mod convert;
mod embedded;
mod limits;
mod recorder;
mod related;
mod snapshot;
mod snapshot_module;
mod state;
#[cfg(test)]
mod tests;
mod wasi;
mod wasi_context;
mod world;

use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Engine, PoolingAllocationConfig, Store, UpdateDeadline};

use super::related::Lookup;
use crate::contract::{Fact, Manifest, Remark, Subject};
pub use bindings::COMPONENT_TYPE;
use bindings::foghorn::policy as imports;
pub use embedded::MachineCode;
pub use limits::{CALL_TIME, Fault};
use recorder::OUTPUT;
pub use snapshot::{WASI_MODULE, preinitialize};
use state::State;
pub use state::Surroundings;
pub use world::OldContract;

/// How many instances may exist at once.
pub const INSTANCES: usize = 32;
/// The stack of a thread that runs policies: a policy's own, and room to walk the deepest JSON.
pub const STACK: usize = 8 << 20;
/// How often running policies look at the clock.
const TICK: Duration = Duration::from_millis(10);

struct Runtime {
    engine: Engine,
    linker: Linker<State>,
    /// The same with WASI, which takes a while to set up and which most policies do without.
    wasi_linker: OnceLock<Linker<State>>,
}

static RUNTIME: LazyLock<Result<Runtime>> = LazyLock::new(|| {
    // The pool reserves address space, which `ulimit -v` or a small machine may refuse.
    let mut config = codegen::config();
    embedded::configure(&mut config);
    let engine = Engine::new(config.clone().allocation_strategy(pool()))
        .or_else(|_| Engine::new(&config))?;
    let mut linker = Linker::new(&engine);
    add_contract(&mut linker, world::VERSION)?;
    let ticking = engine.clone();
    std::thread::Builder::new().name("epoch".into()).spawn(move || {
        loop {
            std::thread::sleep(TICK);
            ticking.increment_epoch();
        }
    })?;
    Ok(Runtime { engine, linker, wasi_linker: OnceLock::new() })
});

/// Defines the contract's imports under a version. Wasmtime also gives them to a component that was
/// built against another version with the same major number.
fn add_contract(linker: &mut Linker<State>, version: &str) -> wasmtime::Result<()> {
    use imports::{findings, host, manifests, related, types};
    let name = |interface: &str| format!("foghorn:policy/{interface}@{version}");
    let recorder: fn(&mut State) -> &mut _ = |state| &mut state.recorder;
    types::add_to_linker_instance::<_, HasSelf<_>>(
        &mut linker.instance(&name("types"))?,
        recorder,
    )?;
    manifests::add_to_linker_instance::<_, HasSelf<_>>(
        &mut linker.instance(&name("manifests"))?,
        recorder,
    )?;
    findings::add_to_linker_instance::<_, HasSelf<_>>(
        &mut linker.instance(&name("findings"))?,
        recorder,
    )?;
    related::add_to_linker_instance::<_, HasSelf<_>>(
        &mut linker.instance(&name("related"))?,
        |state| state,
    )?;
    host::add_to_linker_instance::<_, HasSelf<_>>(&mut linker.instance(&name("host"))?, |state| {
        state
    })
}

impl Runtime {
    fn wasi_linker(&self) -> Result<&Linker<State>> {
        if let Some(linker) = self.wasi_linker.get() {
            return Ok(linker);
        }
        let mut linker = self.linker.clone();
        wasi::add_to_linker(&mut linker)?;
        Ok(self.wasi_linker.get_or_init(|| linker))
    }
}

fn runtime() -> Result<&'static Runtime> {
    RUNTIME.as_ref().map_err(|error| anyhow!("the sandbox cannot start: {error:#}"))
}

/// Slots that are reset and reused. A Python component has dozens of core instances.
fn pool() -> PoolingAllocationConfig {
    // A reload describes policies while every evaluation slot is taken.
    let instances = INSTANCES as u32 + 2;
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(instances)
        .max_core_instances_per_component(256)
        .total_core_instances(instances * 256)
        .max_core_instance_size(8 << 20)
        .max_component_instance_size(64 << 20)
        .max_memories_per_component(2)
        .total_memories(instances * 2)
        .max_tables_per_component(8)
        .max_tables_per_module(4)
        .total_tables(instances * 8)
        .total_stacks(0)
        .table_elements(100_000)
        .linear_memory_keep_resident(512 << 10)
        .table_keep_resident(64 << 10)
        .pagemap_scan(wasmtime::Enabled::Auto);
    pool
}

/// A built-in policy's manifest, as the build stored it.
pub fn stored_manifest(bytes: &[u8]) -> Result<Manifest> {
    convert::manifest(postcard::from_bytes(bytes)?).map_err(anyhow::Error::msg)
}

/// A policy's machine code.
pub struct Code {
    /// What the build compiled, if it is a built-in. It is linked only when first needed.
    embedded: Option<&'static MachineCode>,
    linked: OnceLock<Result<Linked, Fault>>,
}

type Linked = bindings::PolicyPre<State>;

impl Code {
    /// Compiles a component, refusing one that is not a policy. `is_reload` if reviews may be running.
    pub fn compile(wasm: &[u8], digest: &str, is_reload: bool) -> Result<Self> {
        world::require_component(wasm)?;
        let engine = &runtime()?.engine;
        let entry = cache::Entry::of(engine, digest);
        if let Some(component) = entry.as_ref().and_then(|entry| entry.read(engine)) {
            return Self::link(&component).map(Self::ready);
        }
        let compile = || Component::new(engine, wasm);
        let component =
            if is_reload { low_priority_threads()?.install(compile) } else { compile() }
                .map_err(anyhow::Error::from)
                .context("it is corrupt or only partly written")?;
        let code = Self::link(&component)?;
        entry.and_then(|entry| entry.write(&component));
        Ok(Self::ready(code))
    }

    fn ready(linked: Linked) -> Self {
        Self { embedded: None, linked: Ok(linked).into() }
    }

    /// Code that the build compiled into this binary.
    pub fn embedded(code: &'static MachineCode) -> Self {
        Self { embedded: Some(code), linked: OnceLock::new() }
    }

    fn linked(&self) -> Result<&Linked, Fault> {
        let load =
            || Self::link(&self.embedded.context("it has no code")?.load(&runtime()?.engine)?);
        // A built-in was linked once during the build, so only the machine can be at fault.
        let blamed = |error| Fault::Host(format!("a built-in policy cannot be loaded: {error:#}"));
        self.linked.get_or_init(|| load().map_err(blamed)).as_ref().map_err(Clone::clone)
    }

    /// Does the work of a first call in advance, and gives back the memory that only that work needed.
    pub fn warm_up(&self) -> Result<(), Fault> {
        let outcome = self.instantiate(None).map(drop);
        self.embedded.into_iter().for_each(MachineCode::release_pages);
        outcome
    }

    /// The names of what it imports, and of what it exports.
    pub fn interfaces(&self) -> (Vec<String>, Vec<String>) {
        self.linked()
            .map(|linked| world::interfaces(linked.instance_pre().component()))
            .unwrap_or_default()
    }

    fn link(component: &Component) -> Result<Linked> {
        let runtime = runtime()?;
        let (imports, exports) = world::interfaces(component);
        world::require_policy(&exports)?;
        let linker = if imports.iter().any(|name| name.starts_with("wasi:")) {
            runtime.wasi_linker()?
        } else {
            &runtime.linker
        };
        let linked = linker.instantiate_pre(component).and_then(bindings::PolicyPre::new);
        linked.map_err(anyhow::Error::from).with_context(|| {
            format!(
                "it does not fit foghorn:policy@{}, and may need a newer Foghorn",
                world::VERSION
            )
        })
    }

    /// A fresh instance. None of its calls runs past `deadline`.
    pub fn instantiate(&self, deadline: Option<Instant>) -> Result<Instance, Fault> {
        let (linked, mut store) = (self.linked()?, self.store(deadline)?);
        let policy = guarded(&mut store, |store| linked.instantiate(store))?;
        Ok(Instance { store, policy })
    }

    /// The policy's manifest. The outer error is the sandbox's; the inner one is the policy's
    /// refusal of its settings.
    pub fn describe(&self, settings: &str) -> Result<Result<Manifest, String>, Fault> {
        let Instance { mut store, policy } = self.instantiate(None)?;
        let answer = guarded(&mut store, |store| {
            match policy.foghorn_policy_guest().call_describe(&mut *store, settings)? {
                Ok(handle) => store.data_mut().recorder.manifests.take(&handle).map(Ok),
                Err(refusal) => Ok(Err(refusal)),
            }
        })?;
        match answer {
            Ok(manifest) => Ok(Ok(convert::manifest(manifest).map_err(invalid)?)),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    fn store(&self, deadline: Option<Instant>) -> Result<Store<State>, Fault> {
        let mut store = Store::new(self.linked()?.engine(), State::new(deadline));
        store.limiter(|state| state);
        store.set_hostcall_fuel(OUTPUT);
        store.epoch_deadline_callback(|mut store| {
            Ok(if store.data_mut().is_late() {
                UpdateDeadline::Interrupt
            } else {
                UpdateDeadline::Continue(1)
            })
        });
        Ok(store)
    }
}

/// Threads on which compiling delays reviews less. At a lower priority still, a busy server would
/// take too long to reload.
fn low_priority_threads() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    let lower = |_| {
        // Only on Linux is the priority a thread's own.
        if cfg!(target_os = "linux") {
            let _ = rustix::process::nice(15);
        }
    };
    rayon::ThreadPoolBuilder::new().start_handler(lower).build()
}

/// Runs guest code on the clock, and puts any failure into words.
fn guarded<T>(
    store: &mut Store<State>,
    run: impl FnOnce(&mut Store<State>) -> wasmtime::Result<T>,
) -> Result<T, Fault> {
    store.data_mut().start_call();
    store.set_epoch_deadline(1);
    run(store).map_err(|error| store.data_mut().explain(&error))
}

pub fn invalid(reason: String) -> Fault {
    format!("returned invalid output: {reason}").into()
}

/// A running policy, which sees one object.
pub struct Instance {
    store: Store<State>,
    policy: bindings::Policy,
}

impl Instance {
    pub fn surround(&mut self, surroundings: Surroundings) {
        self.store.data_mut().surroundings = surroundings;
    }

    pub fn evaluate(
        &mut self,
        subject: Subject,
        lookup: Option<Lookup>,
        settings: &str,
        manifest: &Manifest,
    ) -> Result<(Vec<Fact>, Vec<Remark>), Fault> {
        let subject = convert::subject(subject);
        self.store.data_mut().lookup = lookup;
        let handles = guarded(&mut self.store, |store| {
            self.policy.foghorn_policy_guest().call_evaluate(store, &subject, settings)
        })?
        .map_err(|error| format!("returned an error: {error}"))?;
        let recorder = &mut self.store.data_mut().recorder;
        let facts = handles.iter().map(|handle| {
            let finding = recorder.findings.take(handle).map_err(|error| error.to_string())?;
            convert::fact(finding, manifest)
        });
        let facts = facts.collect::<Result<_, _>>().map_err(invalid)?;
        let remarks = recorder.remarks.drain(..).map(|remark| convert::remark(remark, manifest));
        Ok((facts, remarks.collect::<Result<_, _>>().map_err(invalid)?))
    }

    /// The lines that it has logged.
    pub fn into_log(self) -> Vec<String> {
        self.store.into_data().log
    }
}
