//! The feature gates in `--feature-gates`.

use std::collections::BTreeSet;

use crate::{Flag, Invocation, go_bool};

/// One `Gate=value` of a `--feature-gates` flag.
#[derive(Clone, Copy, Debug)]
pub struct GateEntry<'a> {
    /// The gate, without the `kube:` that may come before it. It may be a placeholder.
    pub name: &'a str,
    /// The text after the `=`, or an empty string if there is none.
    pub value: &'a str,
    /// The whole entry, as written.
    pub text: &'a str,
    /// The flag that holds it.
    pub flag: &'a Flag<'a>,
}

impl Invocation<'_> {
    /// Returns the entry that takes effect for each gate, last first. Returns nothing if a config
    /// file overrides the flags.
    pub fn gates(&self) -> impl Iterator<Item = GateEntry<'_>> {
        let overridden = self.is_overridden_by_file();
        let flags =
            self.flags.iter().filter(move |flag| flag.name == "feature-gates" && !overridden);
        let entries = flags.rev().flat_map(|flag| {
            flag.value.iter().flat_map(|gates| gates.rsplit(',')).map(move |text| {
                let text = text.trim();
                let (name, value) = text.split_once('=').unwrap_or((text, ""));
                let name = name.strip_prefix("kube:").unwrap_or(name).trim();
                GateEntry { name, value: value.trim(), text, flag }
            })
        });
        let mut seen = BTreeSet::new();
        entries.filter(move |entry| seen.insert(entry.name))
    }

    /// Returns the feature gates that this command line's `--feature-gates` flags turn on.
    pub fn gates_on(&self) -> impl Iterator<Item = &str> {
        self.gates().filter(|entry| go_bool(entry.value) == Some(true)).map(|entry| entry.name)
    }
}
