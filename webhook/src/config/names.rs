//! Rejects names that no loaded policy knows. Otherwise a misspelt name would silently do nothing.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use super::{File, Flags};
use crate::engine::PolicySet;
use crate::judge::ReleaseSpec;
use crate::syntax::pointer;
use crate::syntax::typed::Origin;
use crate::text::suggestion;

pub fn known(noun: &str, name: &str, names: &BTreeSet<&str>) -> Result<(), String> {
    if names.contains(name) {
        return Ok(());
    }
    Err(format!("unknown {noun} `{name}`{}", suggestion(name, names.iter().copied())))
}

/// The names that the loaded policies know.
struct Names<'s> {
    set: &'s PolicySet,
    gates: OnceCell<BTreeSet<&'s str>>,
    /// Whether a configured policy is missing from the set, for example because it failed to load.
    lacks_policy: bool,
}

impl<'s> Names<'s> {
    fn of(set: &'s PolicySet, lacks_policy: bool) -> Self {
        Self { set, gates: OnceCell::new(), lacks_policy }
    }

    /// Checks one name. Any name is accepted if it could belong to a missing policy.
    fn check(&self, noun: &str, name: &str, names: &BTreeSet<&str>) -> Result<(), String> {
        let is_of_loaded = name.split_once('/').is_some_and(|(owner, _)| {
            self.set.policies.iter().any(|policy| policy.name() == owner)
        });
        if self.lacks_policy && !is_of_loaded { Ok(()) } else { known(noun, name, names) }
    }

    fn gate(&self, name: &str) -> Result<(), String> {
        let gates = || self.set.policies.iter().flat_map(|policy| policy.gates()).collect();
        self.check("gate", name, self.gates.get_or_init(gates))
    }

    fn platform(&self, name: &str) -> Result<(), String> {
        let platforms =
            self.set.knowledge.platforms.iter().map(|platform| &*platform.name).collect();
        self.check("platform", name, &platforms).map_err(|message| {
            format!("{message} (the policies know {})", Vec::from_iter(platforms).join(", "))
        })
    }

    fn product(&self, spec: &ReleaseSpec) -> Result<(), String> {
        let ReleaseSpec::Product(name, _) = spec else { return Ok(()) };
        let products = self.set.policies.iter().flat_map(|policy| policy.products());
        self.check("product", name, &products.collect())
    }
}

pub fn check_flags(flags: &Flags, set: &PolicySet) -> Result<()> {
    let names = Names::of(set, set.broken.iter().any(|broken| !broken.is_kept));
    for (name, _) in &flags.feature {
        names.gate(name).map_err(|message| anyhow!("--feature: {message}"))?;
    }
    if let Some(name) = &flags.platform {
        names.platform(name).map_err(|message| anyhow!("--platform: {message}"))?;
    }
    for spec in &flags.target {
        names.product(spec).map_err(|message| anyhow!("--target: {message}"))?;
    }
    Ok(())
}

pub fn check_file(
    file: &File,
    origin: &Origin,
    set: &PolicySet,
    awaits_policy: bool,
) -> Result<()> {
    let is_left_out =
        set.broken.iter().any(|broken| !broken.is_kept && broken.source != origin.name);
    let names = Names::of(set, awaits_policy || is_left_out);
    let at = |keys: &[&str], outcome: Result<(), String>| {
        let mut at = String::new();
        keys.iter().for_each(|key| pointer::push(&mut at, key));
        outcome.map_err(|message| origin.error_at(0, &at, &message))
    };
    let policies = set.policies.iter().map(|policy| policy.name()).collect();
    for name in file.policies.settings.keys() {
        at(&["policies", "settings", name], names.check("policy", name, &policies))?;
    }

    let wildcards: Vec<_> = policies.iter().map(|policy| format!("{policy}/*")).collect();
    let rules = set.rule_ids().chain(wildcards.iter().map(String::as_str)).collect();
    for name in file.rules.keys() {
        at(&["rules", name], names.check("rule", name, &rules))?;
    }
    for (index, exception) in file.exceptions.iter().enumerate() {
        at(&["exceptions", &index.to_string()], exception.check())?;
        for name in &exception.rules {
            at(&["exceptions", &index.to_string(), "rules"], names.check("rule", name, &rules))?;
        }
    }

    if let Some(name) = &file.platform {
        at(&["platform"], names.platform(name))?;
    }
    for name in file.features.keys() {
        at(&["features", name], names.gate(name))?;
    }
    for (index, target) in file.targets.iter().enumerate() {
        let index = index.to_string();
        at(&["targets", &index, "release"], names.product(&target.release))?;
        for name in target.features.keys() {
            at(&["targets", &index, "features", name], names.gate(name))?;
        }
    }
    Ok(())
}
