//! Implements the contract's resources on the host side, by recording each method call that a
//! policy makes.
//!
//! The build script uses this file too, to store the metadata of the built-in policies.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use wasmtime::Result;
use wasmtime::component::Resource;

use super::bindings::foghorn::policy::types::{
    self, Fix, Interest, Need, Release, SubjectKind, Timeline,
};
use super::bindings::foghorn::policy::{findings, manifests};
use crate::contract::declared::{
    Declared, DeclaredPlatform, GateSetting, KubeletDefault, Numbers, SupportDates,
};

/// The maximum number of bytes that one call of a policy may return.
pub const OUTPUT: usize = 8 << 20;
/// The number of bytes that each method call counts for, in addition to its arguments.
const CALL_BYTES: usize = 32;

#[derive(Debug)]
pub struct TooMuchOutput;

impl fmt::Display for TooMuchOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ran past the output limit of {} MiB", OUTPUT >> 20)
    }
}

impl std::error::Error for TooMuchOutput {}

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub knows: Option<Release>,
    pub as_of: Option<String>,
    pub rules: Vec<Rule>,
    pub reads: Vec<(SubjectKind, String)>,
    pub gates: Vec<String>,
    pub products: Vec<String>,
    pub notices: Vec<String>,
    pub declared: Declared,
    /// Each entry has a platform, a feature, its timeline, and whether users can opt out of the
    /// change.
    pub platform_timelines: Vec<(String, String, Timeline, bool)>,
    /// Each entry has a Kubernetes version and its release date.
    pub patches: Vec<(String, String)>,
    /// Each entry has a rule and the display name of its add-on.
    pub addon_titles: Vec<(String, String)>,
    /// Each entry has a rule, a link to the add-on's upgrade notes, and the number of minor
    /// versions that one upgrade may advance.
    pub addon_upgrades: Vec<(String, String, Option<u32>)>,
    /// Each entry has a rule, a version of its add-on, and the day on which support for that
    /// version ends.
    pub addon_ends: Vec<(String, String, String)>,
}

#[derive(Default, Serialize, Deserialize)]
pub enum Impact {
    #[default]
    Usual,
    Hazard,
    Note,
    Routine,
    Observer,
    Fault,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    pub manual: String,
    pub sources: Vec<String>,
    pub timeline: Option<Timeline>,
    pub action: Option<String>,
    pub interests: Vec<Interest>,
    pub reads: Vec<(SubjectKind, String)>,
    pub needs: Vec<Need>,
    pub variables: Vec<String>,
    pub prepared: Option<Vec<u8>>,
    pub impact: Impact,
    /// None unless the rule is about an add-on. Otherwise, whether the add-on injects sidecars.
    pub addon: Option<bool>,
    /// Each entry has an add-on version, the oldest and newest Kubernetes release that it supports,
    /// and whether to recommend it.
    pub addon_versions: Vec<(String, Option<Release>, Option<Release>, bool)>,
}

#[derive(Default)]
#[allow(dead_code, reason = "the build script reads no findings")]
pub struct Finding {
    pub rule: String,
    pub pointer: String,
    pub message: String,
    pub remedy: String,
    pub is_likely: bool,
    pub timeline: Option<Timeline>,
    pub excerpt: Option<String>,
    pub fixes: Vec<Fix>,
    pub addon_version: Option<String>,
    pub action: Option<String>,
    pub command: Vec<String>,
    pub link: Option<String>,
    pub ended_features: Vec<(String, String)>,
    pub repeat: Option<u16>,
}

#[allow(dead_code, reason = "the build script reads no remarks")]
pub enum Remark {
    Observed { pointer: String, observation: findings::Observation, tentative: bool },
    UnknownAddon(String),
    Explained { rule: String, reason: String },
    NotJudged { rule: String, id: String, reason: String, remedy: String, since: Option<Release> },
}

/// The values that a policy holds handles to. Handle numbers are never reused, so a stale handle
/// finds nothing.
#[derive(Default)]
pub struct Shelf<T> {
    values: BTreeMap<u32, T>,
    next: u32,
}

impl<T> Shelf<T> {
    fn add<R: 'static>(&mut self, value: T) -> Result<Resource<R>> {
        self.next = self.next.checked_add(1).ok_or(TooMuchOutput)?;
        self.values.insert(self.next, value);
        Ok(Resource::new_own(self.next))
    }

    fn get<R: 'static>(&mut self, handle: &Resource<R>) -> Result<&mut T> {
        self.values.get_mut(&handle.rep()).ok_or_else(stale)
    }

    pub fn take<R: 'static>(&mut self, handle: &Resource<R>) -> Result<T> {
        self.values.remove(&handle.rep()).ok_or_else(stale)
    }
}

fn stale() -> wasmtime::Error {
    wasmtime::Error::msg("it uses a manifest, rule or finding that it made in an earlier call")
}

#[derive(Default)]
pub struct Recorder {
    pub manifests: Shelf<Manifest>,
    rules: Shelf<Rule>,
    pub findings: Shelf<Finding>,
    pub remarks: Vec<Remark>,
    /// The bytes that the policy has passed to the host in the current call. [`OUTPUT`] limits
    /// them.
    bytes: usize,
}

impl Recorder {
    /// Clears the output of the previous call.
    pub fn start_call(&mut self) {
        self.manifests.values.clear();
        self.rules.values.clear();
        self.findings.values.clear();
        self.remarks.clear();
        self.bytes = 0;
    }

    fn count(&mut self, arguments: &impl Serialize) -> Result<()> {
        self.bytes += CALL_BYTES + postcard::experimental::serialized_size(arguments)?;
        Ok((self.bytes <= OUTPUT).then_some(()).ok_or(TooMuchOutput)?)
    }
}

fn numbers(release: Release) -> Numbers {
    (release.major, release.minor)
}

/// Generates a resource's methods and its `drop`. Each method counts its arguments towards the
/// output limit, and then edits the value.
macro_rules! methods {
    ($handle:ty, $value:ident in $shelf:ident; $($name:ident($($argument:ident: $type:ty),*) => $edit:expr;)*) => {
        $(fn $name(&mut self, handle: Resource<$handle>, $($argument: $type),*) -> Result<()> {
            self.count(&($(&$argument,)*))?;
            let $value = self.$shelf.get(&handle)?;
            $edit;
            Ok(())
        })*

        fn drop(&mut self, handle: Resource<$handle>) -> Result<()> {
            self.$shelf.values.remove(&handle.rep());
            Ok(())
        }
    };
}

impl types::Host for Recorder {}

impl manifests::Host for Recorder {}

impl manifests::HostRule for Recorder {
    fn new(
        &mut self,
        id: String,
        summary: String,
        manual: String,
    ) -> Result<Resource<manifests::Rule>> {
        self.count(&(&id, &summary, &manual))?;
        self.rules.add(Rule { id, summary, manual, ..Rule::default() })
    }

    methods! { manifests::Rule, rule in rules;
        add_source(url: String) => rule.sources.push(url);
        set_timeline(timeline: Timeline) => rule.timeline = Some(timeline);
        set_action(action: String) => rule.action = Some(action);
        add_interest(interest: Interest) => rule.interests.push(interest);
        add_read(subject: SubjectKind, path: String) => rule.reads.push((subject, path));
        add_need(need: Need) => rule.needs.push(need);
        add_variable(name: String) => rule.variables.push(name);
        set_prepared(bytes: Vec<u8>) => rule.prepared = Some(bytes);
        set_hazard() => rule.impact = Impact::Hazard;
        set_note() => rule.impact = Impact::Note;
        set_routine() => rule.impact = Impact::Routine;
        set_observer() => rule.impact = Impact::Observer;
        set_fault() => rule.impact = Impact::Fault;
        set_addon(has_sidecars: bool) => rule.addon = Some(has_sidecars);
        add_addon_version(name: String, oldest: Option<Release>, newest: Option<Release>, advisable: bool)
            => rule.addon_versions.push((name, oldest, newest, advisable));
    }
}

fn platform(name: String, title: String, signs: Vec<manifests::Sign>) -> DeclaredPlatform {
    let mut platform = DeclaredPlatform { name, title, ..DeclaredPlatform::default() };
    for sign in signs {
        match sign {
            manifests::Sign::Version(text) => platform.version_signs.push(text),
            manifests::Sign::Server(text) => platform.server_signs.push(text),
            manifests::Sign::ApiGroup(group) => platform.api_groups.push(group),
        }
    }
    platform
}

impl manifests::HostManifest for Recorder {
    fn new(&mut self, name: String, version: String) -> Result<Resource<manifests::Manifest>> {
        self.count(&(&name, &version))?;
        self.manifests.add(Manifest { name, version, ..Manifest::default() })
    }

    fn add_rule(
        &mut self,
        handle: Resource<manifests::Manifest>,
        rule: Resource<manifests::Rule>,
    ) -> Result<()> {
        self.manifests.get(&handle)?.rules.push(self.rules.take(&rule)?);
        Ok(())
    }

    methods! { manifests::Manifest, manifest in manifests;
        add_shared_read(subject: SubjectKind, path: String) => manifest.reads.push((subject, path));
        set_knows(release: Release) => manifest.knows = Some(release);
        set_as_of(day: String) => manifest.as_of = Some(day);
        add_gate(name: String) => manifest.gates.push(name);
        add_product(name: String) => manifest.products.push(name);
        add_notice(notice: String) => manifest.notices.push(notice);
        set_embedded_words(words: Vec<String>) => manifest.declared.embedded_words = Some(words);
        add_platform(name: String, title: String, signs: Vec<manifests::Sign>)
            => manifest.declared.platforms.push(platform(name, title, signs));
        add_platform_timeline(platform: String, feature: String, timeline: Timeline, avoidable: bool)
            => manifest.platform_timelines.push((platform, feature, timeline, avoidable));
        add_support(platform: String, release: Release, until: String, extended: Option<String>, as_of: String)
            => manifest.declared.support.push(SupportDates { platform, release: numbers(release), until, extended, as_of });
        add_patch(version: String, day: String) => manifest.patches.push((version, day));
        add_addon_title(rule: String, title: String) => manifest.addon_titles.push((rule, title));
        add_addon_upgrade(rule: String, notes: String, minors_per_upgrade: Option<u32>)
            => manifest.addon_upgrades.push((rule, notes, minors_per_upgrade));
        add_addon_end_of_life(rule: String, version: String, day: String)
            => manifest.addon_ends.push((rule, version, day));
        add_pool_label(label: String) => manifest.declared.pool_labels.push(label);
        add_api(api_version: String, kind: String) => manifest.declared.apis.push([api_version, kind]);
        add_cluster_kind(group: String, kind: String) => manifest.declared.cluster_kinds.push([group, kind]);
        add_config_kind(group: String, kind: String) => manifest.declared.config_kinds.push([group, kind]);
        add_installer_config(marks: Vec<(String, Option<String>)>) => manifest.declared.installer_configs.push(marks);
        add_cluster_setting(key: String) => manifest.declared.cluster_settings.push(key);
        add_kubelet_default(field: String, json: String, before: Option<Release>)
            => manifest.declared.kubelet_defaults.push(KubeletDefault { field, json, before: before.map(numbers) });
        add_gate_setting(gate: String, config_map: String, key: String, pointer: String, json: String)
            => manifest.declared.gate_settings.push(GateSetting { gate, config_map, key, pointer, json });
    }
}

impl findings::HostFinding for Recorder {
    fn new(
        &mut self,
        rule: String,
        pointer: String,
        message: String,
        remedy: String,
    ) -> Result<Resource<findings::Finding>> {
        self.count(&(&rule, &pointer, &message, &remedy))?;
        self.findings.add(Finding { rule, pointer, message, remedy, ..Finding::default() })
    }

    methods! { findings::Finding, finding in findings;
        set_likely() => finding.is_likely = true;
        set_timeline(timeline: Timeline) => finding.timeline = Some(timeline);
        set_excerpt(words: String) => finding.excerpt = Some(words);
        add_fix(fix: Fix) => finding.fixes.push(fix);
        set_addon_version(version: String) => finding.addon_version = Some(version);
        set_action(action: String) => finding.action = Some(action);
        set_command(words: Vec<String>) => finding.command = words;
        set_link(url: String) => finding.link = Some(url);
        add_ended_feature(feature: String, consequence: String)
            => finding.ended_features.push((feature, consequence));
        set_repeat(releases: u16) => finding.repeat = Some(releases);
    }
}

impl findings::Host for Recorder {
    fn observe(
        &mut self,
        pointer: String,
        observation: findings::Observation,
        tentative: bool,
    ) -> Result<()> {
        self.count(&(&pointer, &observation))?;
        self.remarks.push(Remark::Observed { pointer, observation, tentative });
        Ok(())
    }

    fn observe_unknown_addon(&mut self, name: String) -> Result<()> {
        self.count(&name)?;
        self.remarks.push(Remark::UnknownAddon(name));
        Ok(())
    }

    fn explain(&mut self, rule: String, reason: String) -> Result<()> {
        self.count(&(&rule, &reason))?;
        self.remarks.push(Remark::Explained { rule, reason });
        Ok(())
    }

    fn not_judged(
        &mut self,
        rule: String,
        id: String,
        reason: String,
        remedy: String,
        since: Option<Release>,
    ) -> Result<()> {
        self.count(&(&rule, &id, &reason, &remedy))?;
        self.remarks.push(Remark::NotJudged { rule, id, reason, remedy, since });
        Ok(())
    }
}
