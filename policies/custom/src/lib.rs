//! The `custom` policy, whose rules are its settings. The host also runs it for each rule file.
//! `docs/custom-rules.md` is its manual.

mod conditions;
mod expression;
mod field_test;
mod field_types;
mod fix;
mod kinds;
mod matcher;
mod never;
mod pattern;
mod rule;
mod settings;
#[cfg(test)]
mod tests;
mod timeline;

use std::cell::Cell;
use std::collections::BTreeSet;

use foghorn_sdk::{Component, Declaration, Finding, Manifest, Subject};

use matcher::Matcher;
use rule::Rule;
use settings::{Settings, under};

/// The maximum number of findings that the host takes from one call. Each rule gets an equal share,
/// so that one rule cannot crowd out another.
const MAX_FINDINGS: usize = 1000;

thread_local! {
    /// The SDK calls `declare` right after `describe`, which leaves the answer here so that each
    /// expression is parsed only once.
    static DECLARATION: Cell<Option<Declaration>> = const { Cell::new(None) };
}

struct Custom;

impl Component for Custom {
    fn describe(&self, settings: &str) -> Result<Manifest, String> {
        let Settings { name, rules: written } = settings::parse(settings)?;
        let written = written.unwrap_or_default();
        if written.len() > MAX_FINDINGS {
            return Err(format!(
                "/rules: {} rules are past the limit of {MAX_FINDINGS}",
                written.len()
            ));
        }
        let (mut ids, mut rules, mut reads) = (BTreeSet::new(), Vec::new(), Vec::new());
        let mut declaration = Declaration::default();
        for (index, written) in written.iter().enumerate() {
            let locate = under(format!("rules/{index}"));
            let rule = Rule::parse(written).map_err(&locate)?;
            if !ids.insert(rule.id().to_owned()) {
                return Err(locate("/id: an earlier rule has the same id".into()));
            }
            rules.push(rule.info(name.as_deref()));
            declaration.rules.push(rule.details());
            declaration.notices.extend(rule.notices().into_iter().map(locate));
            for read in rule.reads() {
                if read.rule.is_some() || !reads.contains(&read) {
                    reads.push(read);
                }
            }
        }
        DECLARATION.set(Some(declaration));
        Ok(Manifest {
            name: "custom".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            knows: None,
            rules,
            gates: Vec::new(),
            products: Vec::new(),
            reads,
        })
    }

    fn declare(&self, _settings: &str) -> Declaration {
        DECLARATION.take().unwrap_or_default()
    }

    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String> {
        let prepared: Vec<_> = match cfg!(target_arch = "wasm32") {
            true => subject.prepared().map(|(_, bytes)| bytes).collect(),
            // A native test has no host to store the compiled rules, so compile them again.
            false => {
                self.declare(settings).rules.into_iter().flat_map(|rule| rule.prepared).collect()
            }
        };
        let mut findings = Vec::new();
        for bytes in &prepared {
            let matcher: Matcher =
                postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
            matcher.check(subject, MAX_FINDINGS / prepared.len(), &mut findings);
        }
        Ok(findings)
    }
}

foghorn_sdk::export!(Custom);
