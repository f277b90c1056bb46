//! Refusing names that no loaded policy knows: a misspelt one would otherwise do nothing, silently.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use super::Config;
use crate::engine::PolicySet;
use crate::judge::ReleaseSpec;
use crate::text::suggestion;

fn known(what: &str, name: &str, names: &BTreeSet<&str>) -> Result<(), String> {
    if names.contains(name) {
        return Ok(());
    }
    Err(format!("unknown {what} `{name}`{}", suggestion(name, names.iter().copied())))
}

pub fn check(config: &Config, set: &PolicySet) -> Result<()> {
    let (flags, file) = (&config.flags, &config.file);
    let policies = set.policies.iter().map(|policy| policy.name()).collect();
    for name in file.policies.settings.keys() {
        known("policy", name, &policies)
            .map_err(|message| config.error_at(&["policies", "settings", name], &message))?;
    }

    let wildcards: Vec<_> = policies.iter().map(|policy| format!("{policy}/*")).collect();
    let rules =
        set.rules().map(|(_, id, _)| id).chain(wildcards.iter().map(String::as_str)).collect();
    for name in file.rules.keys() {
        known("rule", name, &rules)
            .map_err(|message| config.error_at(&["rules", name], &message))?;
    }

    let gates = std::cell::LazyCell::new(|| {
        set.policies.iter().flat_map(|policy| policy.gates()).collect()
    });
    let products = std::cell::LazyCell::new(|| {
        set.policies.iter().flat_map(|policy| policy.products()).collect()
    });
    let product = |spec: &ReleaseSpec| match spec {
        ReleaseSpec::Product(name, _) => known("product", name, &products),
        _ => Ok(()),
    };
    for (name, _) in &flags.feature {
        known("gate", name, &gates).map_err(|message| anyhow!("--feature: {message}"))?;
    }
    for spec in &flags.target {
        product(spec).map_err(|message| anyhow!("--target: {message}"))?;
    }
    for name in file.features.keys() {
        known("gate", name, &gates)
            .map_err(|message| config.error_at(&["features", name], &message))?;
    }
    for (index, target) in file.targets.iter().enumerate() {
        let index = index.to_string();
        product(&target.release)
            .map_err(|message| config.error_at(&["targets", &index, "release"], &message))?;
        for name in target.features.keys() {
            known("gate", name, &gates).map_err(|message| {
                config.error_at(&["targets", &index, "features", name], &message)
            })?;
        }
    }
    Ok(())
}
