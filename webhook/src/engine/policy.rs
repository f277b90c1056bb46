//! A loaded policy.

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

/// A policy's compiled code, its settings, and the metadata that it declared for those settings.
pub struct Policy {
    pub manifest: Manifest,
    /// The file or registry reference that the policy came from, or "built-in".
    pub origin: String,
    /// The SHA-256 of the policy's Wasm module or rule file. `None` for a built-in policy.
    pub digest: Option<String>,
    /// The parsed rule file, if the policy is written in YAML rather than compiled to Wasm.
    pub rule_file: Option<RuleFile>,
    pub(super) code: Arc<Code>,
    /// The settings exactly as the config file gives them.
    pub(super) given: Value,
    /// The JSON of the settings that the policy accepted, in which some strings may have been
    /// converted to numbers.
    pub(super) settings: String,
    pub(super) reads: Projection,
}

impl Policy {
    /// Builds a policy by calling its `describe` function. The first call has empty settings,
    /// because the policy's name is needed to look up its settings; it is skipped if `known`
    /// supplies that metadata. If the policy has settings, `describe` is called again with them.
    pub(super) fn describe(
        code: Arc<Code>,
        known: Option<Manifest>,
        origin: String,
        digest: Option<String>,
        settings_by_policy: &Map<String, Value>,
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
        let given = settings_for(settings_by_policy, &manifest.name);
        let (mut settings, name) = (given.clone(), manifest.name.clone());
        let mut earlier: Option<BadSettings> = None;
        while settings != json!({}) {
            let refusal = match ask(&settings.to_string())? {
                Ok(configured) => {
                    manifest = Manifest { name, ..configured };
                    break;
                }
                Err(refusal) => BadSettings::new(&name, &refusal),
            };
            // Only the policy knows whether `1.30` is a release or a number, so if it rejects the
            // string, retry with a number. If it rejects both, report its error for the string.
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
            .map_err(|reason| anyhow!("its metadata is invalid: {reason}"))?;
        let reads = Projection::of(&manifest);
        Ok(Self { manifest, origin, digest, rule_file: None, code, given, settings, reads })
    }

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// Returns the default file name for saving the policy, such as `cgroups.wasm`.
    pub fn file_name(&self) -> String {
        format!("{}.{}", self.name(), if self.rule_file.is_some() { "yaml" } else { "wasm" })
    }

    /// Returns the settings to pass to `evaluate`. They are empty if every rule has already
    /// precomputed what it needs from the settings.
    pub(super) fn settings_for_calls(&self) -> &str {
        let is_prepared = self
            .manifest
            .prepared
            .as_ref()
            .is_some_and(|by_rule| by_rule.iter().all(Option::is_some));
        if is_prepared { "{}" } else { &self.settings }
    }

    /// Returns whether this is a built-in policy with no settings.
    pub(super) fn is_as_built(&self) -> bool {
        self.digest.is_none() && self.settings == "{}"
    }

    /// Loads the policy's code now, so that the first real call is not slowed down. Only errors in
    /// the host are returned. An error in the policy is left for the first real call to report.
    pub fn warm_up(&self) -> Result<()> {
        // A policy with no rules is never called. That is the case for `custom` by default.
        if self.manifest.rules.is_empty() {
            return Ok(());
        }
        match self.code.warm_up() {
            Err(Fault::Host(cause)) => Err(anyhow!(cause)),
            _ => Ok(()),
        }
    }

    /// Returns the names of the Wasm module's imports, and the names of its exports.
    pub fn interfaces(&self) -> (Vec<String>, Vec<String>) {
        self.code.interfaces()
    }

    /// Returns the rules that can report findings, which excludes rules that only make
    /// observations.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.manifest.rules.iter().map(Arc::as_ref).filter(|rule| rule.impact != Impact::Observer)
    }

    /// Returns the timelines of all the policy's rules, including those attached to a rule's
    /// filters.
    pub fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        self.manifest.rules.iter().flat_map(|rule| rule.timelines())
    }

    /// Returns the names of the feature gates that the policy's findings may depend on.
    pub fn gates(&self) -> impl Iterator<Item = &str> {
        let on_platforms = self.manifest.platform_timelines.iter().map(|variant| &variant.timeline);
        let in_timelines = self.timelines().chain(on_platforms).flat_map(Timeline::gates);
        self.manifest.gates.iter().chain(in_timelines.map(|gate| &gate.name)).map(String::as_str)
    }

    /// Returns the products other than Kubernetes that the policy's findings may concern.
    pub fn products(&self) -> impl Iterator<Item = &str> {
        self.manifest
            .products
            .iter()
            .chain(self.timelines().filter_map(|timeline| timeline.product.as_ref()))
            .map(String::as_str)
    }
}
