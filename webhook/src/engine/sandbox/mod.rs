//! Wraps Wasmtime in the small API that Foghorn needs. No code outside this folder imports
//! Wasmtime.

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

/// The maximum number of policy instances that may exist at once.
pub const INSTANCES: usize = 32;
/// The stack size of a thread that runs policies. It covers the policy's own stack, plus room to
/// walk the most deeply nested JSON.
pub const STACK: usize = 8 << 20;
/// How often a running policy is interrupted to check its time limit.
const TICK: Duration = Duration::from_millis(10);

struct Runtime {
    engine: Engine,
    linker: Linker<State>,
    /// A linker that also has WASI. It is built on demand, because that is slow and most policies
    /// do not use WASI.
    wasi_linker: OnceLock<Linker<State>>,
}

static RUNTIME: LazyLock<Result<Runtime>> = LazyLock::new(|| {
    // The instance pool reserves address space, which `ulimit -v` or a small machine may refuse. In
    // that case, do without the pool.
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

/// Defines the contract's imports under one version. Wasmtime also provides them to a component
/// that was built against another version with the same major number.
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

/// Configures the pool of instance slots, which are reset and reused. The limits are high because a
/// Python component has dozens of core instances.
fn pool() -> PoolingAllocationConfig {
    // The extra slots let a reload read new policies while every other slot is in use.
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

/// Decodes the metadata of a built-in policy, which the build script stored.
pub fn stored_manifest(bytes: &[u8]) -> Result<Manifest> {
    convert::manifest(postcard::from_bytes(bytes)?).map_err(anyhow::Error::msg)
}

/// A policy's machine code.
pub struct Code {
    /// The precompiled code of a built-in policy. It is linked when it is first needed.
    embedded: Option<&'static MachineCode>,
    linked: OnceLock<Result<Linked, Fault>>,
}

type Linked = bindings::PolicyPre<State>;

impl Code {
    /// Compiles a Wasm component, and fails if it is not a policy. Set `is_reload` if reviews may
    /// be running, so that compiling uses low-priority threads.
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

    /// Wraps code that the build compiled into this binary.
    pub fn embedded(code: &'static MachineCode) -> Self {
        Self { embedded: Some(code), linked: OnceLock::new() }
    }

    fn linked(&self) -> Result<&Linked, Fault> {
        let load =
            || Self::link(&self.embedded.context("it has no code")?.load(&runtime()?.engine)?);
        // The build has already linked every built-in policy once, so a failure here must come from
        // the machine.
        let blamed = |error| Fault::Host(format!("a built-in policy cannot be loaded: {error:#}"));
        self.linked.get_or_init(|| load().map_err(blamed)).as_ref().map_err(Clone::clone)
    }

    /// Does the one-time work of the first call in advance, and then releases the memory that only
    /// that work needed.
    pub fn warm_up(&self) -> Result<(), Fault> {
        let outcome = self.instantiate(None).map(drop);
        self.embedded.into_iter().for_each(MachineCode::release_pages);
        outcome
    }

    /// Returns the names of the component's imports and exports.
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

    /// Creates a fresh instance. Its calls are interrupted at `deadline`.
    pub fn instantiate(&self, deadline: Option<Instant>) -> Result<Instance, Fault> {
        let (linked, mut store) = (self.linked()?, self.store(deadline)?);
        let policy = guarded(&mut store, |store| linked.instantiate(store))?;
        Ok(Instance { store, policy })
    }

    /// Asks the policy for its metadata. The outer error is a sandbox failure, and the inner error
    /// means that the policy rejected its settings.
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
            Ok(if store.data_mut().check_time_limit() {
                UpdateDeadline::Interrupt
            } else {
                UpdateDeadline::Continue(1)
            })
        });
        Ok(store)
    }
}

/// Creates low-priority threads, so that compiling delays reviews less. At an even lower priority,
/// a busy server would take too long to reload.
fn low_priority_threads() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    let lower = |_| {
        // Only Linux has a priority for each thread. Elsewhere this would slow the whole process.
        if cfg!(target_os = "linux") {
            let _ = rustix::process::nice(15);
        }
    };
    rayon::ThreadPoolBuilder::new().start_handler(lower).build()
}

/// Runs policy code under the time limit, and converts any failure to a message.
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

/// A running instance of a policy. It is used for one object only.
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

    /// Returns the lines that the policy has logged.
    pub fn into_log(self) -> Vec<String> {
        self.store.into_data().log
    }
}
