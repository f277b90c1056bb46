//! Describes language runtimes and monitoring agents, and finds their versions. `data/README.md`
//! explains the tables.

pub mod config;
pub mod pod;
pub mod process;
mod reference;
mod sign;
pub mod version;

use foghorn_sdk::{Row, Table};

use version::Version;

const RUNTIMES: Table = Table::new(include_str!("../../data/runtimes.tsv"));

/// Splits a table cell that holds a space-separated list. `-` is the empty list.
fn list(cell: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    cell.split(' ').filter(|item| *item != "-")
}

/// A language runtime or a monitoring agent, as a row of `runtimes.tsv` describes it.
#[derive(Clone, Copy)]
pub struct Runtime(Row);

/// A property of a node that older runtimes cannot handle: cgroup v2, or a kernel without one of
/// the cgroup v1 controllers.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    CgroupV2,
    WithoutCpuset,
    WithoutMemory,
}

impl Runtime {
    fn named(name: &str) -> Option<Self> {
        RUNTIMES.find(name).next().map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.get("runtime")
    }

    pub fn family(self) -> &'static str {
        self.0.get("family")
    }

    pub fn is_agent(self) -> bool {
        self.family() == "agent"
    }

    fn is_java(self) -> bool {
        self.family() == "Java"
    }

    /// Reads the version at the start of a text, in this runtime's numbering.
    fn version(self, text: &str) -> Option<Version> {
        match self.name() {
            "IBM Java" => Version::of_ibm_java(text),
            _ if self.is_java() => Version::of_java(text),
            _ => Version::parse(text),
        }
    }

    /// Returns the first fixed version of each major version, oldest first, both as text and
    /// parsed.
    fn fixes(self, fault: Fault) -> impl Iterator<Item = (&'static str, Version)> {
        let column = match fault {
            Fault::CgroupV2 => "cgroup_v2",
            Fault::WithoutCpuset => "without_cpuset",
            Fault::WithoutMemory => "without_memory",
        };
        list(self.0.get(column)).filter_map(move |text| Some((text, self.version(text)?)))
    }
}

/// A runtime that was found in a container, and its version.
#[derive(Clone)]
pub struct Found {
    pub runtime: Runtime,
    pub version: Version,
}

impl Found {
    /// If this version is known to lack the fix for a fault, returns the next version that has it.
    pub fn missing_fix(&self, fault: Fault) -> Option<&'static str> {
        let mut fixes = self.runtime.fixes(fault);
        let (text, fix) = fixes.find(|(_, fix)| fix.major() >= self.version.major())?;
        self.version.is_before(&fix).then_some(text)
    }

    /// Returns the title of the task that upgrades this runtime to `fixed`.
    pub fn upgrade_action(&self, fixed: &str) -> String {
        format!("Upgrade {} in {{subject}} to {fixed} or later", self.runtime.name())
    }

    /// The runtime and version as a message shows them, such as `Java 8u332`.
    pub fn title(&self) -> String {
        let name = self.runtime.name();
        match self.version.numbers() {
            [major @ ..=8, 0, update] if self.runtime.is_java() && name != "IBM Java" => {
                format!("{name} {major}u{update}")
            }
            _ => format!("{name} {}", self.version),
        }
    }
}

/// Keeps one candidate for each runtime family. The first candidate wins, unless a later candidate
/// gives the same version more precisely. `T` records where a candidate was found.
fn choose<T>(candidates: impl IntoIterator<Item = (Found, T)>) -> Vec<(Found, T)> {
    let mut chosen: Vec<(Found, T)> = Vec::new();
    for (found, origin) in candidates {
        match chosen.iter_mut().find(|(first, _)| first.runtime.family() == found.runtime.family())
        {
            None => chosen.push((found, origin)),
            Some(first) if found.version.refines(&first.0.version) => *first = (found, origin),
            Some(_) => {}
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fix_in_the_table_is_a_version() {
        assert_eq!(RUNTIMES.verify(), Ok(()));
        for runtime in RUNTIMES.rows().map(Runtime) {
            let columns = ["cgroup_v2", "without_cpuset", "without_memory"];
            for text in columns.into_iter().flat_map(|column| list(runtime.0.get(column))) {
                assert!(runtime.version(text).is_some(), "{text}");
            }
        }
    }
}
