//! Works out the targets from the configuration and the cluster's version.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::Setup;
use crate::contract::Version;
use crate::judge::{Basis, ClusterFacts, Judge, Mode, ReleaseSpec, Target, Upgrade};

/// The inputs other than the configuration that targets depend on.
#[derive(Clone, Copy, Default)]
pub struct TargetContext<'a> {
    pub cluster: Option<&'a Arc<ClusterFacts>>,
    /// The value of `--mode`. It sets the default mode, and no target can be stricter.
    pub mode: Option<Mode>,
    /// The upgrade to use, if the platform or the current release has been detected from objects.
    pub upgrade: Option<&'a Arc<Upgrade>>,
}

impl Setup {
    /// Returns the `Judge`, which decides whether a finding is an error, a warning or a note at each
    /// target release. The targets are those in the configuration, or `fallback` if it has none.
    pub fn judge(&self, context: TargetContext, fallback: &[(ReleaseSpec, Mode)]) -> Result<Judge> {
        Ok(self.judge_of(self.targets(context, fallback)?))
    }

    /// Returns the targets as they were written, in which a release may appear twice.
    pub fn targets(
        &self,
        context: TargetContext,
        fallback: &[(ReleaseSpec, Mode)],
    ) -> Result<Vec<Target>> {
        let config = &self.config;
        let mut wanted: Vec<_> = if config.flags.target.is_empty() {
            config.file.targets.iter().map(|entry| (entry.release.clone(), entry.mode)).collect()
        } else {
            config.flags.target.iter().map(|spec| (spec.clone(), None)).collect()
        };
        if wanted.is_empty() {
            wanted = fallback
                .iter()
                .map(|(spec, mode)| (spec.clone(), context.mode.or(Some(*mode))))
                .collect();
        }
        if wanted.is_empty() {
            let newest = self.set.knows().context(
                "no loaded policy names the newest release that it knows; give --target",
            )?;
            wanted.push((ReleaseSpec::Kubernetes(newest.into()), None));
        }
        wanted.iter().map(|(spec, mode)| self.target(spec, *mode, context)).collect()
    }

    /// Returns a judge for these targets. They are sorted by release, with Kubernetes before other
    /// products. If a release appears twice, the one with the strictest mode and then the newest
    /// patch is kept.
    pub fn judge_of(&self, mut targets: Vec<Target>) -> Judge {
        targets.sort_by_cached_key(|target| {
            let patch = target.patch.unwrap_or(u16::MAX);
            (target.product.clone(), target.release, std::cmp::Reverse((target.mode, patch)))
        });
        targets.dedup_by(|a, b| (&a.product, a.release) == (&b.product, b.release));
        Judge { targets, overrides: Arc::new(self.config.file.rules.clone()) }
    }

    /// Adds a target for each release between the cluster's and the last target. Each added target
    /// has the feature gates of the next target that the user gave.
    pub fn with_every_step(&self, judge: Judge, context: TargetContext) -> Result<Judge> {
        let mut reached = context.cluster.context("a plan needs a cluster")?.version.release;
        let mut steps = Vec::new();
        for target in judge.targets {
            while target.product.is_none()
                && reached.major == target.release.major
                && reached < target.release
            {
                reached = reached.plus(1);
                if reached < target.release {
                    let step =
                        self.target(&ReleaseSpec::Kubernetes(reached.into()), None, context)?;
                    steps.push(Target { features: target.features.clone(), ..step });
                }
            }
            steps.push(target);
        }
        for step in steps.iter_mut().filter(|step| step.product.is_none()) {
            step.current = step.current.max(Some(step.release.plus(-1)));
        }
        Ok(self.judge_of(steps))
    }

    /// Builds one target. Feature gates from flags override the config file's, which override the
    /// cluster's.
    pub fn target(
        &self,
        spec: &ReleaseSpec,
        mode: Option<Mode>,
        context: TargetContext,
    ) -> Result<Target> {
        let (flags, file) = (&self.config.flags, &self.config.file);
        let mut target = resolve(spec, context.cluster)
            .context("the targets `current` and `next` need a cluster; name a release, such as --target 1.35")?;
        let is_same =
            |other: Target| (&other.product, other.release) == (&target.product, target.release);
        let entries = file
            .targets
            .iter()
            .filter(|entry| resolve(&entry.release, context.cluster).is_some_and(is_same));
        let mut features = file.features.clone();
        features.extend(entries.flat_map(|entry| entry.features.clone()));
        features.extend(flags.feature.iter().cloned());
        target.features = Arc::new(features);
        target.cluster = context.cluster.cloned();
        target.mode = mode.unwrap_or(Mode::Enforce).min(context.mode.unwrap_or(Mode::Enforce));
        let stated = || Arc::new(self.upgrade(context.cluster.map(Arc::as_ref)));
        target.upgrade = context.upgrade.cloned().unwrap_or_else(stated);
        if let Some((from, basis)) = &target.upgrade.from {
            target.current = Some(from.release);
            if target.product.is_none() && *basis != Basis::Cluster {
                target.from = from.release;
            }
        }
        Ok(target)
    }

    /// Returns the current release and the platform. Flags override the config file, which
    /// overrides the cluster.
    fn upgrade(&self, cluster: Option<&ClusterFacts>) -> Upgrade {
        let (flags, file, known) = (&self.config.flags, &self.config.file, &self.set.knowledge);
        let stated = [(flags.from.as_ref(), Basis::Flag), (file.from.as_ref(), Basis::Config)];
        let running = (cluster.map(|cluster| &cluster.version), Basis::Cluster);
        let from =
            stated.into_iter().chain([running]).find_map(|(from, by)| Some((from?.clone(), by)));

        let in_file =
            file.targets.iter().map(|entry| &entry.release).filter(|_| flags.target.is_empty());
        let targets = flags.target.iter().chain(in_file).filter_map(|spec| match spec {
            ReleaseSpec::Kubernetes(version) => Some(version),
            _ => None,
        });
        let mut versions = targets.chain(flags.from.as_ref().or(file.from.as_ref()));
        let named = |name: &Option<String>| known.platform(name.as_ref()?);
        let of_cluster = |cluster: &ClusterFacts| {
            known.platform_shown_by(&cluster.version, &cluster.server, &cluster.on)
        };
        let platforms = [
            (named(&flags.platform), Basis::Flag),
            (named(&file.platform), Basis::Config),
            (versions.find_map(|version| known.platform_of_version(version)), Basis::Suffix),
            (cluster.and_then(of_cluster), Basis::Cluster),
        ];
        let platform =
            platforms.into_iter().find_map(|(platform, by)| Some((platform?.clone(), by)));
        Upgrade { from, platform, ..Upgrade::default() }
    }

    /// Adds a target for every release from the cluster's up to one past the newest that the
    /// policies know.
    pub fn with_every_known_release(&self, judge: Judge, context: TargetContext) -> Result<Judge> {
        let horizon = self.set.knows().map(|newest| Version::from(newest.plus(1)));
        let mut targets = judge.targets;
        for spec in
            [ReleaseSpec::Current(0)].into_iter().chain(horizon.map(ReleaseSpec::Kubernetes))
        {
            targets.push(self.target(&spec, None, context)?);
        }
        self.with_every_step(self.judge_of(targets), context)
    }
}

fn resolve(spec: &ReleaseSpec, cluster: Option<&Arc<ClusterFacts>>) -> Option<Target> {
    Some(match spec {
        ReleaseSpec::Kubernetes(version) => Target::at(None, version),
        ReleaseSpec::Current(0) => Target::at(None, &cluster?.version),
        ReleaseSpec::Current(minors) => Target::new(None, cluster?.version.release.plus(*minors)),
        ReleaseSpec::Product(product, version) => Target::at(Some(product.clone()), version),
    })
}
