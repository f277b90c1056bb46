//! Running policies on objects. Nothing here knows of HTTP, clusters or targets.

mod job;
mod load;
mod policy;
mod projection;
mod router;
mod sandbox;
mod step;
mod validate;
mod words;

use std::sync::Arc;

pub use job::{Fact, Failure, Job};
pub use load::{Broken, Loading, MAX_POLICY_FILE, Sources, policy_files, read_component};
pub use policy::{BadSettings, Policy};
pub use sandbox::{CALL_TIME, INSTANCES, STACK, contract};
pub use validate::name as check_name;

use crate::subject::{self, Object};
use contract::Timeline;
use router::Router;

/// Says whether a policy's rule, about a feature with this timeline if known, could trouble anyone.
pub type Relevance<'a> = &'a dyn Fn(&Policy, usize, Option<&Timeline>) -> bool;

/// The policies in force. It never changes: a reload makes a new one.
pub struct PolicySet {
    pub policies: Vec<Arc<Policy>>,
    /// The sources that were left out because they do not load.
    pub broken: Vec<Broken>,
    router: Router,
}

impl PolicySet {
    pub fn new(policies: Vec<Arc<Policy>>, broken: Vec<Broken>) -> Self {
        Self { router: Router::new(&policies), policies, broken }
    }

    /// The sandbox work that an object needs, one job a policy. For most objects there is none.
    pub fn plan(&self, object: &Object, relevant: Relevance) -> Vec<Job> {
        let mut jobs = Vec::new();
        subject::unfold(object, &mut |subject| {
            let hits = self.router.route(&self.policies, subject, relevant);
            for hits in hits.chunk_by(|a, b| a.0 == b.0) {
                let policy = &self.policies[hits[0].0];
                let rules: Vec<_> = hits.iter().map(|&(_, rule)| rule as u32).collect();
                job::add(
                    &mut jobs,
                    policy,
                    object,
                    subject,
                    policy.reads.write(subject, &rules),
                    rules,
                );
            }
        });
        jobs
    }

    /// Every rule on every whole subject: the yardstick by which tests check interests and reads.
    pub fn plan_unfiltered(&self, object: &Object) -> Vec<Job> {
        let mut jobs = Vec::new();
        subject::unfold(object, &mut |subject| {
            for policy in &self.policies {
                let rules: Vec<_> = (0..policy.manifest.rules.len() as u32).collect();
                job::add(
                    &mut jobs,
                    policy,
                    object,
                    subject,
                    projection::Projection::default().write(subject, &rules),
                    rules,
                );
            }
        });
        jobs
    }

    /// The newest Kubernetes release that every policy knows.
    pub fn knows(&self) -> Option<contract::Release> {
        let builtin = self.policies.iter().filter(|policy| policy.digest.is_none());
        builtin
            .filter_map(|policy| policy.manifest.knows)
            .min()
            .or_else(|| self.policies.iter().filter_map(|policy| policy.manifest.knows).max())
    }

    /// Every rule with its policy and full id.
    pub fn rules(&self) -> impl Iterator<Item = (&Policy, &str, &contract::Rule)> {
        self.policies.iter().flat_map(|policy| {
            policy
                .rule_ids
                .iter()
                .zip(&policy.manifest.rules)
                .map(|(id, rule)| (&**policy, id.as_str(), rule))
        })
    }
}
