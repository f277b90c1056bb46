//! One loaded policy.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value, json};

use super::projection::Projection;
use super::rule_file::RuleFile;
use super::sandbox::{Code, Fault};
use super::settings::{BadSettings, settings_for, take_as_numbers};
use super::validate;
use crate::contract::{Impact, Manifest, Rule, Timeline};
use crate::syntax::pointer;

/// A policy's code with its settings and what it says of itself under them.
pub struct Policy {
    pub manifest: Manifest,
    /// The file or reference that it came from, or "built-in".
    pub origin: String,
    /// The SHA-256 of its Wasm module or rule file. A built-in has none.
    pub digest: Option<String>,
    /// The rule file that it was written in, if it is not a Wasm module of its own.
    pub rule_file: Option<RuleFile>,
    pub(super) code: Arc<Code>,
    /// Its settings as the config has them, and as it has accepted them.
    pub(super) given: Value,
    pub(super) settings: String,
    pub(super) reads: Projection,
}

impl Policy {
    /// Asks the code for its manifest: first bare, unless that is `known`, as settings are filed under its name.
    pub(super) fn describe(
        code: Arc<Code>,
        known: Option<Manifest>,
        origin: String,
        digest: Option<String>,
        all: &Map<String, Value>,
    ) -> Result<Self> {
        let ask = |settings: &str| {
            code.describe(settings).map_err(|fault| match fault {
                Fault::Policy(phrase) => anyhow!("`describe` {phrase}"),
                Fault::Host(cause) => anyhow!(cause),
            })
        };
        let mut manifest = match known {
            Some(manifest) => manifest,
            None => ask("{}")?.map_err(|reason| {
                anyhow!("`describe` must accept empty settings, but says: {reason}")
            })?,
        };
        let given = settings_for(all, &manifest.name);
        let (mut settings, name) = (given.clone(), manifest.name.clone());
        let mut earlier: Option<BadSettings> = None;
        while settings != json!({}) {
            let refusal = match ask(&settings.to_string())? {
                Ok(own) => {
                    manifest = Manifest { name, ..own };
                    break;
                }
                Err(refusal) => BadSettings::new(&name, &refusal),
            };
            // Only the policy knows whether 1.30 is a release or a number. If neither will do, what it
            // said of the text stands.
            let is_retried = settings.pointer_mut(&refusal.pointer).is_some_and(take_as_numbers);
            let refusal = earlier
                .filter(|earlier| pointer::is_within(&refusal.pointer, &earlier.pointer))
                .unwrap_or(refusal);
            if !is_retried {
                return Err(refusal.into());
            }
            earlier = Some(refusal);
        }
        let settings = settings.to_string();
        validate::manifest(&mut manifest)
            .map_err(|reason| anyhow!("its manifest is invalid: {reason}"))?;
        let reads = Projection::of(&manifest);
        Ok(Self { manifest, origin, digest, rule_file: None, code, given, settings, reads })
    }

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// The name under which it is saved by default.
    pub fn file_name(&self) -> String {
        format!("{}.{}", self.name(), if self.rule_file.is_some() { "yaml" } else { "wasm" })
    }

    /// The settings that `evaluate` is given. Rules that have stored what they need can do without.
    pub(super) fn settings_for_calls(&self) -> &str {
        let is_prepared =
            self.manifest.prepared.as_ref().is_some_and(|all| all.iter().all(Option::is_some));
        if is_prepared { "{}" } else { &self.settings }
    }

    /// Whether it is a built-in that has been given no settings.
    pub(super) fn is_as_built(&self) -> bool {
        self.digest.is_none() && self.settings == "{}"
    }

    /// Does now what its first call would have to: loading its code. A fault of the
    /// policy's own is left for that call to report.
    pub fn warm_up(&self) -> Result<()> {
        // A policy with no rules is never called, as with `custom` by default.
        if self.manifest.rules.is_empty() {
            return Ok(());
        }
        match self.code.warm_up() {
            Err(Fault::Host(cause)) => Err(anyhow!(cause)),
            _ => Ok(()),
        }
    }

    /// The names of what its component imports, and of what it exports.
    pub fn interfaces(&self) -> (Vec<String>, Vec<String>) {
        self.code.interfaces()
    }

    /// The rules that can have findings, which leaves out observers.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.manifest.rules.iter().map(Arc::as_ref).filter(|rule| rule.impact != Impact::Observer)
    }

    /// The timelines that it declares.
    pub fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        self.manifest.rules.iter().flat_map(|rule| rule.timelines())
    }

    /// The gates that its findings may depend on.
    pub fn gates(&self) -> impl Iterator<Item = &str> {
        let on_platforms = self.manifest.platform_timelines.iter().map(|variant| &variant.timeline);
        let in_timelines = self.timelines().chain(on_platforms).flat_map(Timeline::gates);
        self.manifest.gates.iter().chain(in_timelines.map(|gate| &gate.name)).map(String::as_str)
    }

    /// The products besides Kubernetes that its findings may name.
    pub fn products(&self) -> impl Iterator<Item = &str> {
        self.manifest
            .products
            .iter()
            .chain(self.timelines().filter_map(|timeline| timeline.product.as_ref()))
            .map(String::as_str)
    }
}
