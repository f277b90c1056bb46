//! Tells from a component's flag, or a field of its config file, whether a fault affects the
//! cluster.

use foghorn_flags::{Component, Flag, config_files, is_set, spellings};
use foghorn_sdk::{Interest, Node};

use crate::exposure::{Hit, Scan, mentions_of};
use crate::value_test::Test;

pub(crate) struct Setting {
    pub component: Component,
    /// The flag's name, without its dashes.
    pub flag: Option<&'static str>,
    /// A path in the config file.
    pub field: Option<&'static str>,
    pub test: Test,
}

impl Setting {
    pub(crate) fn interests(&self) -> Vec<Interest> {
        let mut interests = Vec::new();
        if let Some(flag) = self.flag {
            // As a key, a flag is written with hyphens or with underscores throughout.
            let keys = [flag.to_owned(), format!("--{flag}"), flag.replace('-', "_")];
            interests = mentions_of(&spellings(flag), &keys);
        }
        if let Some(field) = self.field {
            // An installer may keep the config file at any depth.
            let interest = Interest::object().at(format!("/**{field}"));
            interests.extend(self.test.narrow(interest.clone()).bare_or_embedded());
            if !matches!(self.test, Test::Present) {
                let in_list = self.test.narrow(interest.at(format!("/**{field}/*")));
                interests.extend(in_list.bare_or_embedded());
            }
        }
        interests
    }

    pub(crate) fn find<'s>(&self, scan: &'s Scan) -> Vec<Hit<'s>> {
        let mut hits = Vec::new();
        if let Some(name) = self.flag {
            let runs = scan.invocations().iter();
            let runs =
                runs.filter(|run| run.component == self.component && !run.is_overridden_by_file());
            let flags = runs.filter_map(|run| run.last(name)).filter(|flag| self.allows(flag));
            hits.extend(flags.map(|flag| Hit {
                node: flag.node,
                excerpt: flag.excerpt.clone(),
                certain: flag.certain,
            }));
        }
        if let Some(field) = self.field {
            let files = config_files(scan.subject).filter(|(owner, _)| *owner == self.component);
            for (_, file) in files {
                let passes = |value: &Node| match self.test {
                    // kubeadm writes out every field, with a zero value where it is not set.
                    Test::Present => is_set(*value),
                    test => value.items("").chain([*value]).any(|item| test.passes(item)),
                };
                let values = file.node.select(field).into_iter().filter(passes);
                hits.extend(values.map(|node| Hit { node, excerpt: None, certain: file.certain }));
            }
        }
        hits
    }

    /// Whether a flag's value passes the test. A flag with no value counts as `true`, and a value
    /// with commas as a list.
    fn allows(&self, flag: &Flag) -> bool {
        let value = flag.value.as_deref().unwrap_or("true");
        match self.test {
            Test::Present => !value.is_empty() && flag.as_bool() != Some(false),
            test => value.split(',').chain([value]).any(|item| test.passes_text(item)),
        }
    }
}
