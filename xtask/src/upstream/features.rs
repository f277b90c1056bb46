//! Reads feature gates from `versioned_feature_list.yaml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::yaml;
use crate::release::Release;

/// The list names each gate by its Go constant. These gates have a different name on the command
/// line.
const SPELLINGS: [(&str, &str); 2] = [
    ("CPUCFSQuotaPeriod", "CustomCPUCFSQuotaPeriod"),
    ("RuntimeClassInImageCriAPI", "RuntimeClassInImageCriApi"),
];

/// The state of each gate in one release, in the format of `gates.tsv`.
pub type Gates = BTreeMap<String, String>;

/// Converts upstream's stage, default and lock to the format of `gates.tsv`.
pub fn state(stage: &str, on: bool, locked: bool) -> Result<String> {
    let stage = match stage.to_lowercase().as_str() {
        "alpha" => "alpha",
        "beta" => "beta",
        "ga" | "" => "stable",
        "deprecated" => "deprecated",
        _ => bail!("`{stage}` is not a stage of a gate"),
    };
    Ok(format!("{stage} {}{}", if on { "on" } else { "off" }, if locked { " locked" } else { "" }))
}

pub fn parse(text: &str, release: Release) -> Result<Gates> {
    let mut gates = Gates::new();
    let mut newest = Release(0);
    for gate in yaml::list(text)? {
        let name = yaml::text(&gate, "name")?;
        let name = SPELLINGS.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1);
        let specs = gate["versionedSpecs"].as_array();
        for spec in specs.with_context(|| format!("{name} has no `versionedSpecs`"))? {
            let version = Release::of_version(yaml::text(spec, "version")?)?;
            newest = newest.max(version);
            // Upstream lists a gate's specs oldest first, so the last one up to this release wins.
            if version <= release {
                let (on, locked) = (yaml::text(spec, "default")?, &spec["lockToDefault"]);
                let state = state(yaml::text(spec, "preRelease")?, on == "true", locked == "true");
                gates.insert(name.into(), state.with_context(|| name.to_owned())?);
            }
        }
    }
    // A later release's list cannot be used, because it omits removed gates and backdates others.
    if newest != release {
        bail!("it is the list of {newest}, not of {release}");
    }
    Ok(gates)
}
