//! The policies, configuration and targets with which a request is answered.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use crate::admission::Lanes;
use crate::assess::{Listed, upgrade_shown_by};
use crate::config::{Setup, TargetContext};
use crate::contract::Rule;
use crate::judge::{ClusterFacts, Judge, Mode, Override, ReleaseSpec, Target, Upgrade};

/// The default targets when the server runs in a cluster.
const CLUSTER_TARGETS: [(ReleaseSpec, Mode); 2] =
    [(ReleaseSpec::Current(0), Mode::Warn), (ReleaseSpec::Current(1), Mode::Warn)];

/// A rule that cannot run in admission, with the reasons.
#[derive(serde::Serialize)]
pub struct IdleRule<'s> {
    rule: &'s str,
    /// The kinds of the other objects that the rule needs.
    needs: Vec<&'s str>,
    /// The rule's products, such as Istio, for which no target is configured.
    products: BTreeSet<&'s str>,
}

/// Everything needed to answer a request. A reload replaces it as a whole.
#[derive(Clone)]
pub struct Snapshot {
    pub setup: Arc<Setup>,
    pub lanes: Arc<Lanes>,
    pub baseline: Arc<Listed>,
    pub judge: Judge,
    /// The targets as configured, before targets for the same release were merged. A namespace's
    /// labels replace some of these.
    pub targets: Vec<Target>,
    /// The facts from the last successful poll of the cluster.
    pub cluster: Option<Arc<ClusterFacts>>,
    pub mode: Option<Mode>,
    /// The platform and current release, from the configuration, the API server and the sampled
    /// Nodes.
    pub upgrade: Option<Arc<Upgrade>>,
    /// Starts at 1, and increases with each successful reload.
    pub generation: u64,
}

impl Snapshot {
    pub fn target_context(&self) -> TargetContext<'_> {
        TargetContext {
            cluster: self.cluster.as_ref(),
            mode: self.mode,
            upgrade: self.upgrade.as_ref(),
        }
    }

    /// Recomputes the targets and the judge from the snapshot's configuration and cluster.
    pub fn judged(mut self) -> Result<Self> {
        let fallback = if self.cluster.is_some() { &CLUSTER_TARGETS[..] } else { &[] };
        let stated =
            self.setup.judge(TargetContext { upgrade: None, ..self.target_context() }, fallback)?;
        let shown = |cluster: &Arc<ClusterFacts>| {
            upgrade_shown_by(&cluster.nodes, self.setup.assessor(&stated)).into()
        };
        self.upgrade = self.cluster.as_ref().map(shown);
        let targets = self.setup.targets(self.target_context(), fallback)?;
        let judge = self.setup.judge_of(targets.clone());
        for target in judge.targets.iter().filter(|target| target.is_beyond(self.setup.set.knows()))
        {
            tracing::warn!(%target, "the target is newer than the policies know, so it is judged on announced plans");
        }
        let snapshot = Self { judge, targets, ..self };
        snapshot.log_limits();
        Ok(snapshot)
    }

    /// Returns the rules that cannot run in admission, or can only run in part.
    pub fn idle_rules(&self) -> Vec<IdleRule<'_>> {
        let is_on = |rule: &&Rule| self.judge.override_of(rule) != Some(Override::Off);
        let idle = self.setup.set.rules().filter(is_on).map(|rule| IdleRule {
            rule: &rule.id,
            needs: rule.required().map(|need| need.group_and_kind().1).collect(),
            products: rule
                .timelines()
                .filter_map(|life| self.judge.untargeted(rule, life))
                .collect(),
        });
        idle.filter(|idle| !idle.needs.is_empty() || !idle.products.is_empty()).collect()
    }

    fn log_limits(&self) {
        let (idle, upgrade) = (self.idle_rules(), self.judge.upgrade());
        if let Some((platform, by)) = &upgrade.platform {
            tracing::info!(platform = platform.name, ?by, "this platform's timelines apply");
        }
        let (needy, untargeted): (Vec<_>, Vec<_>) =
            idle.iter().partition(|idle| !idle.needs.is_empty());
        let ids =
            |rules: &[&IdleRule]| Vec::from_iter(rules.iter().map(|idle| idle.rule)).join(",");
        if !needy.is_empty() {
            tracing::info!(
                rules = ids(&needy),
                "these rules need other objects, so they run only in check and audit"
            );
        }
        if !untargeted.is_empty() {
            let products =
                BTreeSet::from_iter(untargeted.iter().flat_map(|idle| &idle.products).copied());
            let products = Vec::from_iter(products).join(",");
            tracing::info!(
                rules = ids(&untargeted),
                products,
                "these rules do not run for products that have no target"
            );
        }
    }

    pub fn target_list(&self) -> String {
        self.judge.targets.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
    }
}
