//! Merges flags, environment variables and the config file, and validates them against the loaded
//! policies.

mod confine;
mod file;
mod flags;
mod names;
mod targets;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::assess::{Assessor, TEAM_LABEL};
use crate::engine::{BadSettings, Broken, Loading, PolicySet, Sources, policy_files};
use crate::fetch::{self, Access, PullCache};
use crate::judge::{FailOn, Judge, Mode};
use crate::source::{Boundary, Source, paths};
use crate::syntax::typed::Origin;
use crate::syntax::{Dialect, Json};
pub use file::{File, OnPolicyError};
pub use flags::{Flags, namespaced_name};
pub use names::known;
pub use targets::TargetContext;

/// The user's configuration, before any policy is loaded.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub flags: Flags,
    pub file: File,
    origin: Origin,
    /// Whether there is a config file with more than comments and `---` in it.
    has_document: bool,
    /// The lines of an automatically found `foghorn.yaml` that name paths outside its repository.
    /// Those paths are ignored.
    pub outside: Vec<Source>,
}

/// A configuration together with its loaded policies. The two have been checked against each other.
pub struct Setup {
    pub config: Config,
    pub set: PolicySet,
}

impl Setup {
    /// Fails if the config file names a rule, gate or policy that no loaded policy has. Such a name
    /// is accepted if a policy folder is empty, because its policy may not have been deployed yet.
    pub fn require_known_names(&self) -> Result<()> {
        let is_empty = |path: &PathBuf| policy_files(path).is_ok_and(|files| files.is_empty());
        let Config { file, origin, .. } = &self.config;
        names::check_file(file, origin, &self.set, self.config.policy_paths().iter().any(is_empty))
    }

    /// Returns an assessor with this configuration's exceptions and team label.
    pub fn assessor<'a>(&'a self, judge: &'a Judge) -> Assessor<'a> {
        let Config { flags, file, .. } = &self.config;
        let team_label = flags.team_label.as_deref().or(file.team_label.as_deref());
        Assessor {
            exceptions: &file.exceptions,
            team_label: team_label.unwrap_or(TEAM_LABEL),
            ..Assessor::new(&self.set, judge)
        }
    }
}

impl Config {
    /// Like [`Self::read`], but without `--config` it uses the nearest `foghorn.yaml` in or above
    /// the working directory. That file comes with a repository, so it may only name paths inside
    /// that repository.
    pub fn discover(flags: Flags) -> Result<Self> {
        let may_search = flags.config.is_none() && !flags.no_config;
        let folder = std::env::current_dir().ok().filter(|_| may_search).unwrap_or_default();
        let mut candidates = folder.ancestors().map(|folder| folder.join("foghorn.yaml"));
        let Some(path) = candidates.find(|file| may_search && file.is_file()) else {
            return Self::read(&flags);
        };
        let (boundary, opening) =
            (Boundary::around([&*path]), paths::opening(paths::from_working_folder(&path)));
        if !boundary.contains(&path) {
            return Ok(Self { outside: vec![opening], ..Self::read(&flags)? });
        }
        let mut config = Self::read(&Flags { config: Some(path), ..flags })?;
        let folder = config.folder().to_owned();
        let dropped = confine::drop_outside_paths(&mut config.file, &folder, &boundary).into_iter();
        let place =
            |at: String| Source { line: Some(config.origin.line_of(&at)), ..opening.clone() };
        config.outside = dropped.map(place).collect();
        Ok(config)
    }

    pub fn read(flags: &Flags) -> Result<Self> {
        crate::contract::pretend_today_is(flags.date)?;
        let Some(path) = &flags.config else {
            return Ok(Self { flags: flags.clone(), ..Self::default() });
        };
        let origin = Origin::open(path)?;
        let mut documents = origin.documents(Dialect::Config)?;
        ensure!(
            documents.len() <= 1,
            "{}: a config file holds one YAML document, not {}",
            origin.name,
            documents.len()
        );
        let has_document = !documents.is_empty();
        let file = match documents.pop() {
            Some((index, mut document)) => {
                // A key with no value, as when its entries are commented out, is treated as absent.
                for section in ["policies", "exempt"] {
                    document.get_mut(section).into_iter().for_each(|section| section.drop_nulls());
                }
                document.drop_nulls();
                if let Some(Json::List(targets)) = document.get_mut("targets") {
                    for target in targets.iter_mut().filter(|target| target.scalar().is_some()) {
                        *target = Json::Map(vec![("release".into(), std::mem::take(target))]);
                    }
                }
                origin.read(index, &document)?
            }
            None => File::default(),
        };
        Ok(Self { flags: flags.clone(), file, origin, has_document, outside: Vec::new() })
    }

    /// Returns whether there is no config file, or it is empty.
    pub fn is_blank(&self) -> bool {
        !self.has_document
    }

    pub fn fail_on(&self) -> FailOn {
        self.flags.fail_on.or(self.file.fail_on).unwrap_or_default()
    }

    /// Returns whether any configured target, or the default target if there are none, can deny a
    /// request.
    pub fn enforces(&self) -> bool {
        let mut modes = self.file.targets.iter().map(|target| target.mode);
        let can_deny =
            self.fail_on() != FailOn::Never || self.file.on_policy_error == OnPolicyError::Deny;
        can_deny
            && (!self.flags.target.is_empty()
                || self.file.targets.is_empty()
                || modes.any(|mode| mode.is_none_or(|mode| mode == Mode::Enforce)))
    }

    /// Returns whether a policy source of an earlier configuration is missing from this one.
    pub fn drops_a_source_of(&self, earlier: &Self) -> bool {
        earlier.sources().0.iter().any(|source| !self.sources().0.contains(source))
    }

    /// Returns the path of the baseline. `--baseline` overrides the config file.
    pub fn baseline(&self, flag: Option<&Path>) -> Option<PathBuf> {
        flag.map(Into::into).or_else(|| Some(self.folder().join(self.file.baseline.as_ref()?)))
    }

    /// Returns the folder that the config file's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.flags.config.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Returns the policy sources, and the folder that they are relative to. `--policy` replaces
    /// the config file's sources.
    fn sources(&self) -> (&[String], &Path) {
        if self.flags.policy.is_empty() {
            (&self.file.policies.sources, self.folder())
        } else {
            (&self.flags.policy, Path::new(""))
        }
    }

    /// Returns the paths of the rule files, Wasm modules and folders to load.
    pub fn policy_paths(&self) -> Vec<PathBuf> {
        let (sources, folder) = self.sources();
        sources
            .iter()
            .filter(|source| !source.starts_with(fetch::SCHEME))
            .map(|source| folder.join(source))
            .collect()
    }

    /// Returns the `oci://` sources.
    pub fn policy_references(&self) -> Vec<String> {
        self.sources()
            .0
            .iter()
            .filter(|source| source.starts_with(fetch::SCHEME))
            .cloned()
            .collect()
    }

    pub fn registry_access(&self) -> Access {
        let (flags, file) = (&self.flags.access, &self.file.policies.registries);
        let paths = |given: &Vec<PathBuf>, listed: &[PathBuf]| {
            if given.is_empty() {
                listed.iter().map(|path| self.folder().join(path)).collect()
            } else {
                given.clone()
            }
        };
        Access {
            public_keys: paths(&flags.public_keys, &file.public_keys),
            ca_files: paths(&flags.ca_files, &file.ca_files),
            plain_http: if flags.plain_http.is_empty() {
                file.plain_http.clone()
            } else {
                flags.plain_http.clone()
            },
        }
    }

    fn in_settings(&self, BadSettings { policy, pointer, reason }: &BadSettings) -> anyhow::Error {
        self.origin.error_at(0, &format!("/policies/settings/{policy}{pointer}"), reason)
    }

    /// Loads the policies, and checks that every rule, gate and product in the configuration exists
    /// in them.
    pub fn load(self) -> Result<Setup> {
        let setup = self.reload(Loading::default(), &PullCache::default())?;
        ensure!(!setup.set.policies.is_empty(), "no policy is loaded, so nothing could be found");
        Ok(setup)
    }

    /// Like [`Self::load`], for a server that may have an earlier policy set and cached downloads.
    pub fn reload(self, loading: Loading, pulled: &PullCache) -> Result<Setup> {
        let access = self.registry_access();
        let fetch = |source: String| {
            // A registry that has already failed is not asked again here. It may hang, and must not
            // delay an unrelated change.
            let copy = if loading.does_without(&source) {
                pulled.held(&source, &access)
            } else {
                pulled.get(&source, &access)
            };
            (source, copy.map(|copy| copy.wasm.clone()))
        };
        let sources = Sources {
            builtin: !self.flags.no_builtin,
            paths: self.policy_paths(),
            fetched: self.policy_references().into_iter().map(fetch).collect(),
            settings: self.file.policies.settings.clone(),
        };
        let mut set = loading.load(sources).map_err(|error| {
            error.downcast_ref().map(|bad| self.in_settings(bad)).unwrap_or(error)
        })?;
        for policy in &set.policies {
            let notices =
                policy.manifest.notices.iter().map(|text| BadSettings::new(policy.name(), text));
            set.notices.extend(notices.map(|notice| match &policy.rule_file {
                Some(file) => file.locate(&notice).to_string(),
                None => self.in_settings(&notice).to_string(),
            }));
        }
        names::check_flags(&self.flags, &set)?;
        if let Err(error) =
            names::check_file(&self.file, &self.origin, &set, !self.outside.is_empty())
        {
            // The name may belong to a policy that has been removed from its source. That must not
            // stop every new replica from starting.
            let source = self.origin.name.clone();
            if self.sources().0.is_empty()
                || !(loading.skip_broken || loading.does_without(&source))
            {
                return Err(error);
            }
            set.broken.push(Broken {
                source,
                error: format!("{error:#}"),
                is_kept: false,
                is_outdated: false,
            });
        }
        Ok(Setup { config: self, set })
    }
}
