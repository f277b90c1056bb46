//! The optional export through which a policy gives the versions of add-ons.

use super::{Code, Fault, guarded};
use crate::contract::{Addon, AddonVersion};

#[allow(missing_docs, unsafe_code)]
mod bindings {
    wasmtime::component::bindgen!({ path: "../wit/addons", world: "addons" });
}

use bindings::exports::foghorn::addons::catalog;

const EXPORT: &str = "foghorn:addons/catalog@1.0.";

impl Code {
    /// Empty for a policy that has no catalog.
    pub fn catalog(&self) -> Result<Vec<Addon>, Fault> {
        let linked = self.linked()?.instance_pre();
        if !self.exports(EXPORT) {
            return Ok(Vec::new());
        }
        let addons = guarded(&mut self.store(None)?, |store| {
            let instance = linked.instantiate(&mut *store)?;
            bindings::Addons::new(&mut *store, &instance)?
                .foghorn_addons_catalog()
                .call_addons(store)
        })?;
        let addons: Result<_, String> = addons.into_iter().map(addon).collect();
        addons.map_err(|reason| format!("has an invalid catalog: {reason}").into())
    }
}

fn addon(catalog::Addon { rule, has_sidecars, versions }: catalog::Addon) -> Result<Addon, String> {
    let release = |text: Option<String>| text.map(|text| text.parse()).transpose();
    let version = |row: catalog::Version| {
        let (oldest, newest) = (release(row.oldest)?, release(row.newest)?);
        let name = crate::text::printable(&row.name).into_owned();
        Ok(AddonVersion { name, oldest, newest, is_advisable: row.advisable })
    };
    Ok(Addon {
        rule,
        has_sidecars,
        versions: versions.into_iter().map(version).collect::<Result<_, String>>()?,
    })
}
