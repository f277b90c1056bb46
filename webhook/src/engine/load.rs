//! Builds a policy set from the built-in policies and from policy files.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::builtins::{BUILTINS, Builtin};
use super::rule_file::{
    ADDONS_POLICY, RULES_POLICY, RuleFile, has_yaml_name, is_other_yaml, is_rule_file,
};
use super::sandbox::{Code, OldContract, stored_manifest};
use super::settings::settings_for;
use super::{Policy, PolicySet, workers};
use crate::contract::Manifest;
use crate::text::sha256;

/// The maximum size of a policy file, in bytes.
pub const MAX_POLICY_FILE: u64 = 64 << 20;
const BUILTIN: &str = "built-in";

/// The places from which to load policies, and the policies' settings.
pub struct Sources {
    pub builtin: bool,
    /// Rule files, Wasm modules, and folders of them.
    pub paths: Vec<PathBuf>,
    /// Policies that were pulled from registries: each source's name, with its bytes or the error
    /// from pulling it.
    pub fetched: Vec<(String, Result<Vec<u8>>)>,
    /// The settings of each policy, keyed by policy name.
    pub settings: Map<String, Value>,
}

/// A policy source that failed to load.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Broken {
    pub source: String,
    pub error: String,
    /// Whether the last version that loaded successfully is still in use.
    #[serde(rename = "lastGoodVersionServes")]
    pub is_kept: bool,
    /// Whether the policy was built for version 1 of the WIT contract, which is no longer
    /// supported.
    #[serde(skip)]
    pub is_outdated: bool,
}

/// Options for loading policies.
#[derive(Clone, Copy, Default)]
pub struct Loading<'a> {
    /// The set that is currently in use, if this is a reload. Unchanged policies are reused without
    /// compiling, and a source that fails to load keeps its policies from this set.
    pub previous: Option<&'a PolicySet>,
    /// Whether the first load skips a source that fails to load, instead of returning an error.
    pub skip_broken: bool,
}

/// Returns the policy files in a folder, or `path` itself if it is not a folder. Hidden entries are
/// skipped, such as the `..data` folder of a mounted ConfigMap.
pub fn policy_files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_policy = name.ends_with(".wasm") || (has_yaml_name(&name) && name != "foghorn.yaml");
        if is_policy && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Reads a policy file. Fails if it is not a regular file or is larger than [`MAX_POLICY_FILE`].
pub fn read_component(file: &Path) -> Result<Vec<u8>> {
    ensure!(fs::metadata(file)?.is_file(), "it is not a regular file");
    let mut wasm = Vec::new();
    fs::File::open(file)?.take(MAX_POLICY_FILE + 1).read_to_end(&mut wasm)?;
    ensure!(
        wasm.len() as u64 <= MAX_POLICY_FILE,
        "it is larger than the policy file limit of {} MiB",
        MAX_POLICY_FILE >> 20
    );
    Ok(wasm)
}

type Loaded = Vec<(String, Result<Vec<u8>>)>;

/// Reads the name and bytes of each policy file at these paths. Also returns notices for the user
/// about YAML files and subfolders that were skipped.
fn read_all(paths: &[PathBuf]) -> (Loaded, Vec<String>) {
    let (mut loaded, mut notices) = (Loaded::new(), Vec::new());
    for path in paths {
        let files = policy_files(path).unwrap_or_else(|error| {
            loaded.push((path.display().to_string(), Err(error.into())));
            Vec::new()
        });
        let folders = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let projects =
            folders.filter(|folder| files.is_empty() && folder.join("policy.yaml").is_file());
        if let Some(project) = projects.min() {
            let (path, project) = (path.display(), project.display());
            notices.push(format!("no policy is loaded from {path}, because its subfolders are not searched; name one of them, such as {project}"));
        }
        for file in files {
            let (name, bytes) = (file.display().to_string(), read_component(&file));
            if file != *path
                && has_yaml_name(&name)
                && bytes.as_ref().is_ok_and(|bytes| is_other_yaml(bytes))
            {
                notices.push(format!("{name} is in a folder of policies, but is ignored: a rule file has `name` and `rules`, and no `apiVersion`"));
            } else {
                loaded.push((name, bytes));
            }
        }
    }
    (loaded, notices)
}

fn addon_names(policy: &Policy) -> impl Iterator<Item = &str> {
    policy.rule_file.iter().flat_map(RuleFile::addon_names)
}

/// Returns a copy of the settings in which the add-ons defined in the rule files among `policies`
/// are appended to the settings of the `addons` policy.
fn with_addons(settings: &Map<String, Value>, policies: &[Arc<Policy>]) -> Map<String, Value> {
    let mut settings = settings.clone();
    let files = policies.iter().flat_map(|policy| &policy.rule_file);
    let mut entries = Vec::from_iter(files.flat_map(|file| file.addons.iter().cloned()));
    entries.sort_by_cached_key(|entry| entry["name"].to_string());
    if !entries.is_empty()
        && let Value::Object(mut of_addons) = settings_for(&settings, ADDONS_POLICY)
        && let Value::Array(inline) = of_addons.entry("addons").or_insert_with(|| json!([]))
    {
        inline.append(&mut entries);
        settings.insert(ADDONS_POLICY.into(), of_addons.into());
    }
    settings
}

impl Loading<'_> {
    pub fn load(self, mut sources: Sources) -> Result<PolicySet> {
        let (mut components, mut notices) = read_all(&sources.paths);
        components.append(&mut sources.fetched);
        // Load rule files first, because their add-ons become settings of the `addons` policy. Then
        // load already known sources before new ones, so that if two policies have the same name,
        // the new source is the one that fails.
        components.sort_by_key(|(origin, bytes)| {
            let is_module = bytes.as_ref().is_ok_and(|bytes| !is_rule_file(bytes, origin));
            (is_module, self.find(|policy| policy.origin == *origin).is_none())
        });
        let (mut policies, mut broken) = (Vec::<Arc<Policy>>::new(), Vec::new());
        for (source, wasm) in components {
            let settings = with_addons(&sources.settings, &policies);
            let loaded = wasm.and_then(|wasm| {
                unless_loaded(self.component(&wasm, &source, &settings)?, &policies)
            });
            match loaded {
                Ok(policy) => policies.extend(policy),
                Err(error) if self.previous.is_none() && !self.skip_broken => {
                    return Err(error.context(format!("cannot load the policy source {source}")));
                }
                Err(error) => {
                    let kept = self.last_good(&source, &settings)?;
                    let is_outdated = error.is::<OldContract>();
                    let (error, is_kept) = (format!("{error:#}"), !kept.is_empty());
                    broken.push(Broken { source, error, is_kept, is_outdated });
                    for policy in kept {
                        policies.extend(unless_loaded(policy, &policies).unwrap_or_default());
                    }
                }
            }
        }
        let is_replaced_by = |policy: &Arc<Policy>, name: &str| {
            let is_file = !policy.origin.contains("://") && policy.rule_file.is_none();
            policy.name() == name
                || (is_file
                    && Path::new(&policy.origin).file_stem().is_some_and(|stem| stem == name))
        };
        let wanted = BUILTINS.iter().filter(|builtin| {
            sources.builtin && !policies.iter().any(|policy| is_replaced_by(policy, builtin.name))
        });
        let wanted: Vec<_> = wanted.collect();
        let displaced = BUILTINS.iter().filter(|_| sources.builtin).filter_map(|Builtin { name, .. }| {
            let by = policies.iter().find(|policy| is_replaced_by(policy, name))?;
            policies.iter().all(|policy| policy.name() != *name).then(|| {
                let (file, actual_name) = (&by.origin, by.name());
                format!("the built-in policy {name} is off, because {file} is named after it but contains the policy {actual_name}; rename the file to run both")
            })
        });
        notices.extend(displaced);
        let settings = with_addons(&sources.settings, &policies);
        let builtins =
            wanted.par_iter().with_max_len(1).map(|builtin| self.builtin(builtin, &settings));
        for loaded in workers().install(|| builtins.collect::<Vec<_>>()) {
            policies.push(loaded?);
        }
        if policies.iter().all(|policy| policy.name() != ADDONS_POLICY) {
            let files = policies.iter().filter(|policy| addon_names(policy).next().is_some());
            notices.extend(files.map(|policy| {
                format!(
                    "the add-ons in {} are not used, because the policy {ADDONS_POLICY} is not loaded",
                    policy.origin
                )
            }));
        }
        policies.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(PolicySet { notices, ..PolicySet::new(policies, broken, self.previous) })
    }

    /// Loads the built-in policy with this name, or returns `None` if there is no such policy.
    pub fn builtin_named(
        self,
        name: &str,
        settings: &Map<String, Value>,
    ) -> Option<Result<Arc<Policy>>> {
        BUILTINS
            .iter()
            .find(|builtin| builtin.name == name)
            .map(|builtin| self.builtin(builtin, settings))
    }

    fn builtin(self, builtin: &Builtin, settings: &Map<String, Value>) -> Result<Arc<Policy>> {
        let known = self.find(|policy| policy.digest.is_none() && policy.name() == builtin.name);
        prepare(
            known,
            || Ok((Code::embedded(builtin.code), Some(stored_manifest(builtin.manifest)?))),
            BUILTIN,
            None,
            settings,
        )
        .with_context(|| format!("cannot load the built-in policy {}", builtin.name))
    }

    /// Loads the built-in `addons` policy, configured with the add-ons of a rule file.
    pub fn addons_of(self, file: &RuleFile) -> Result<Arc<Policy>> {
        let settings = Map::from_iter([(ADDONS_POLICY.into(), json!({"addons": file.addons}))]);
        let policy =
            self.builtin_named(ADDONS_POLICY, &settings).context("no policy takes add-ons")?;
        policy.map_err(|error| file.locate_error(error))
    }

    /// Loads a rule file as a policy. The policy runs the code of the built-in `custom` module,
    /// with the file's rules as its settings.
    fn rule_file(self, bytes: &[u8], origin: &str, digest: Option<String>) -> Result<Arc<Policy>> {
        if let Some(known) = self.find(|policy| policy.digest == digest && policy.origin == origin)
        {
            return Ok(known.clone());
        }
        let file = RuleFile::read(bytes, origin)?;
        if !file.addons.is_empty() {
            self.addons_of(&file)?;
        }
        let code = match self.find(|policy| policy.rule_file.is_some()) {
            Some(other) => other.code.clone(),
            None => {
                let builtin = BUILTINS.iter().find(|builtin| builtin.name == RULES_POLICY);
                Arc::new(Code::embedded(builtin.context("no policy runs rule files")?.code))
            }
        };
        let bare = Manifest { name: file.name.clone(), ..Manifest::default() };
        let settings =
            Map::from_iter([(file.name.clone(), json!({"name": file.name, "rules": file.rules}))]);
        let policy = Policy::describe(code, Some(bare), origin.into(), digest, &settings);
        let policy = policy.map_err(|error| file.locate_error(error))?;
        Ok(Arc::new(Policy { rule_file: Some(file), ..policy }))
    }

    /// Loads a policy from the bytes of a Wasm module or a rule file.
    pub fn component(
        self,
        wasm: &[u8],
        origin: &str,
        settings: &Map<String, Value>,
    ) -> Result<Arc<Policy>> {
        let hash = sha256(wasm);
        let digest = Some(format!("sha256:{hash}"));
        if is_rule_file(wasm, origin) {
            let policy = self.rule_file(wasm, origin, digest)?;
            ensure!(
                settings_for(settings, policy.name()) == json!({}),
                "a rule file takes no settings, but the config has some for `{}`",
                policy.name()
            );
            return Ok(policy);
        }
        prepare(
            self.find(|policy| policy.digest == digest),
            || Ok((Code::compile(wasm, &hash, self.previous.is_some())?, None)),
            origin,
            digest.clone(),
            settings,
        )
    }

    fn find(&self, matches: impl Fn(&Policy) -> bool) -> Option<&Arc<Policy>> {
        self.previous?.policies.iter().find(|policy| matches(policy))
    }

    /// Returns whether this source had failed to load when the previous set was built.
    pub fn does_without(self, source: &str) -> bool {
        self.previous.is_some_and(|set| set.broken.iter().any(|broken| broken.source == source))
    }

    /// Returns the previous set's policies from a file, folder or registry reference, reconfigured
    /// with the new settings. If a policy rejects those settings, the whole load fails, because the
    /// error is in the configuration and not in the source.
    fn last_good(self, source: &str, settings: &Map<String, Value>) -> Result<Vec<Arc<Policy>>> {
        let in_force = self.previous.into_iter().flat_map(|set| &set.policies);
        let from_source = in_force.filter(|policy| {
            policy.digest.is_some() && Path::new(&policy.origin).starts_with(source)
        });
        from_source.map(|policy| configured(policy, &policy.origin, settings)).collect()
    }
}

/// Returns the policy, or `None` if an identical policy is already loaded from another source.
/// Fails if a different policy has the same name, or defines an add-on with the same name.
fn unless_loaded(policy: Arc<Policy>, loaded: &[Arc<Policy>]) -> Result<Option<Arc<Policy>>> {
    for other in loaded.iter().filter(|other| other.digest != policy.digest) {
        if let Some(name) =
            addon_names(&policy).find(|name| addon_names(other).any(|taken| taken == *name))
        {
            bail!("{} also has an add-on named `{name}`", other.origin);
        }
    }
    match loaded.iter().find(|other| other.name() == policy.name()) {
        Some(other) if other.digest == policy.digest => Ok(None),
        Some(other) => bail!("{} is also a policy named `{}`", other.origin, policy.name()),
        None => Ok(Some(policy)),
    }
}

fn prepare(
    known: Option<&Arc<Policy>>,
    compile: impl FnOnce() -> Result<(Code, Option<Manifest>)>,
    origin: &str,
    digest: Option<String>,
    settings: &Map<String, Value>,
) -> Result<Arc<Policy>> {
    if let Some(known) = known {
        return configured(known, origin, settings);
    }
    let (code, manifest) = compile()?;
    Ok(Arc::new(Policy::describe(Arc::new(code), manifest, origin.into(), digest, settings)?))
}

/// Returns an already compiled policy with the given origin and settings. Its metadata is requested
/// again only if either has changed.
fn configured(
    known: &Arc<Policy>,
    origin: &str,
    settings: &Map<String, Value>,
) -> Result<Arc<Policy>> {
    let is_unchanged =
        known.origin == origin && known.given == settings_for(settings, known.name());
    if is_unchanged || known.rule_file.is_some() {
        return Ok(known.clone());
    }
    let (code, digest) = (known.code.clone(), known.digest.clone());
    Ok(Arc::new(Policy::describe(code, None, origin.into(), digest, settings)?))
}
