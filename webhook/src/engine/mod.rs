//! Loads policies and runs them on objects. This module knows nothing about HTTP, clusters or
//! targets.

mod builtins;
mod job;
mod load;
mod policy;
mod projection;
mod related;
mod rule_file;
mod sandbox;
mod settings;
mod validate;
mod workers;

use std::sync::Arc;

pub use builtins::builtin_components;
pub use job::{Answer, Failure, Job, Outcome, Reported, Work};
pub use load::{Broken, Loading, MAX_POLICY_FILE, Sources, policy_files, read_component};
pub use policy::Policy;
pub use related::{Extent, Gathered, Related, RelatedObjects};
pub use rule_file::has_yaml_name;
pub use sandbox::{CALL_TIME, COMPONENT_TYPE, INSTANCES, STACK, WASI_MODULE, preinitialize};
pub use settings::BadSettings;
pub use validate::name as check_name;
pub use workers::workers;

use crate::budget::Budget;
use crate::contract::{IMAGE_KIND, Manifest, Release, Rule, SubjectKind};
use crate::knowledge::Knowledge;
use crate::route::{Relevance, Router};
use crate::subject::{self, Object, Subject};
use projection::Projection;
use related::{Lookup, Needs};

/// What one call of a policy costs in a [`Budget`], as a number of JSON values.
const CALL_COST: usize = 16;

/// The loaded policies. A set is immutable: a reload builds a new set.
pub struct PolicySet {
    pub policies: Vec<Arc<Policy>>,
    /// The sources that failed to load.
    pub broken: Vec<Broken>,
    /// Warnings for the user about how the policies were loaded, such as a file that was ignored.
    pub notices: Vec<String>,
    /// The policies in two groups: built-in policies with no settings, then all the others. A
    /// reload rarely changes the first group, so it can reuse that group's router, which is slow to
    /// build and to warm up.
    groups: [Arc<Group>; 2],
    needs: Needs,
    /// Whether some rule reads the variable `namespaceObject`.
    pub reads_namespaces: bool,
    pub knowledge: Arc<Knowledge>,
}

/// A group of policies, and the router that selects which of their rules to run on an object.
struct Group {
    policies: Vec<Arc<Policy>>,
    router: Router,
}

impl PolicySet {
    /// Builds a set from loaded policies. It reuses each router of `previous` whose policies are
    /// unchanged.
    pub fn new(policies: Vec<Arc<Policy>>, broken: Vec<Broken>, previous: Option<&Self>) -> Self {
        let group = |at: usize| {
            let members = policies.iter().filter(|policy| policy.is_as_built() == (at == 0));
            let is_same = |old: &Arc<Group>| {
                old.policies.iter().map(Arc::as_ptr).eq(members.clone().map(Arc::as_ptr))
            };
            previous.map(|set| set.groups[at].clone()).filter(is_same).unwrap_or_else(|| {
                let router = Router::new(members.clone().map(|policy| &policy.manifest));
                Arc::new(Group { policies: members.clone().cloned().collect(), router })
            })
        };
        let needs = Needs::of(policies.iter().flat_map(|policy| &policy.manifest.rules));
        // The file readers need the facts that built-in policies declare, even when those policies
        // are disabled.
        let unloaded =
            builtins::manifests_besides(|name| policies.iter().any(|policy| policy.name() == name));
        let (builtin, others): (Vec<_>, Vec<_>) =
            policies.iter().partition(|policy| policy.digest.is_none());
        let loaded = others.into_iter().chain(builtin).map(|policy| &policy.manifest);
        let manifests = loaded.chain(unloaded);
        let (groups, knowledge) =
            workers().join(|| [0, 1].map(group), || Arc::new(Knowledge::of(manifests)));
        let mut variables =
            policies.iter().flat_map(|policy| policy.rules()).flat_map(|rule| &rule.variables);
        let reads_namespaces = variables.any(|name| name == "namespaceObject");
        drop(variables);
        Self { groups, needs, reads_namespaces, knowledge, policies, broken, notices: Vec::new() }
    }

    /// Returns the rules to run on an object, pod template or embedded document, as pairs of a
    /// policy and a rule index, ordered by policy name.
    fn route(&self, subject: &Subject, relevant: Relevance) -> Vec<(&Arc<Policy>, usize)> {
        let mut hits = Vec::new();
        for Group { policies, router } in self.groups.iter().map(Arc::as_ref) {
            let routed = router.route(subject, relevant, &self.knowledge).into_iter();
            hits.extend(routed.map(|hit| (&policies[hit.policy], hit.rule)));
        }
        hits.sort_by_key(|(policy, _)| policy.name());
        hits
    }

    /// Prepares the jobs that check an object, one job for each policy that has a matching rule.
    /// Most objects need no jobs.
    pub fn work(
        &self,
        object: &Object,
        relevant: Relevance,
        beside: Option<RelatedObjects>,
        budget: &Budget,
    ) -> Work {
        let mut work = Work::default();
        let limits = subject::unfold(object, budget, &self.knowledge, &mut |subject| {
            let (hits, is_pod) = (self.route(subject, relevant), subject.kind == SubjectKind::Pod);
            let reads_images = |(policy, rule): &(&Arc<Policy>, usize)| {
                policy.manifest.rules[*rule].needs.iter().any(|need| need.kind == IMAGE_KIND)
            };
            work.has_pods |= is_pod;
            if is_pod && beside.is_none() && hits.iter().any(reads_images) {
                work.images.extend(subject::images_of(subject));
            }
            for hits in hits.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0)) {
                let (policy, rules) = (hits[0].0, hits.iter().map(|(_, rule)| *rule));
                let bytes =
                    add_calls(&mut work, (policy, &policy.reads), rules, object, subject, beside);
                // Charge the budget only for pod templates and embedded documents, because the cost
                // of calls for the object itself is already proportional to its size. The result
                // can be ignored here because `unfold` reports an exhausted budget.
                if subject.place.is_embedded() || subject.place.spec.is_some() {
                    let _ = budget.spend(CALL_COST, bytes);
                }
            }
        });
        Work { limits: limits.iter().map(|limit| Failure::limit(limit)).collect(), ..work }
    }

    /// Prepares jobs that run every rule on all of an object, ignoring the filters that policies
    /// declare (`interests` and `reads`). `foghorn policy test` compares their results with normal
    /// results, to check that those filters hide nothing.
    pub fn unfiltered_work(
        &self,
        object: &Object,
        beside: Option<RelatedObjects>,
        budget: &Budget,
    ) -> Work {
        let (mut work, everything) = (Work::default(), Projection::default());
        subject::unfold(object, budget, &self.knowledge, &mut |subject| {
            for policy in &self.policies {
                let rules = 0..policy.manifest.rules.len();
                add_calls(&mut work, (policy, &everything), rules, object, subject, beside);
            }
        });
        work
    }

    /// Stores in `into` the fields of an object that rules look up while they check other objects.
    /// `file` is the file that contains the object, or empty if there is none.
    pub fn gather(&self, object: &Object, file: &str, relevant: Relevance, into: &mut Gathered) {
        self.needs.gather(object, file, relevant, false, into);
    }

    /// Like [`Self::gather`], but stores the whole object. `foghorn policy test` uses it to check
    /// that a rule declares every field that it reads.
    pub fn gather_whole(&self, object: &Object, into: &mut Gathered) {
        self.needs.gather(object, "", &|_, _| true, true, into);
    }

    /// Returns the minimum of a metadata field over the built-in policies and their replacements.
    /// If none of those sets the field, returns the maximum over the other policies.
    fn minimum_declared<T: Ord>(&self, field: impl Fn(&Manifest) -> Option<T>) -> Option<T> {
        let loaded = self.policies.iter().map(|policy| &policy.manifest);
        let builtin = loaded.clone().filter(|manifest| builtins::is_builtin_name(&manifest.name));
        builtin.filter_map(&field).min().or_else(|| loaded.filter_map(&field).max())
    }

    /// Returns the newest Kubernetes release that all built-in policies have data for. Other
    /// policies count only if no built-in policy names a release.
    pub fn knows(&self) -> Option<Release> {
        self.minimum_declared(|manifest| manifest.knows)
    }

    /// Returns the day on which the least recently updated built-in policy was updated. Other
    /// policies count only if no built-in policy names a day.
    pub fn as_of(&self) -> Option<jiff::civil::Date> {
        self.minimum_declared(|manifest| manifest.as_of)
    }

    /// Returns whether some policy declares that its findings may concern this product, such as
    /// `istio`.
    pub fn has_product(&self, name: &str) -> bool {
        self.policies.iter().flat_map(|policy| policy.products()).any(|product| product == name)
    }

    /// Returns the rules that can report findings, which excludes rules that only make
    /// observations.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.policies.iter().flat_map(|policy| policy.rules())
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = &str> {
        self.rules().map(|rule| rule.id.as_str())
    }
}

/// Adds the calls that run some rules of a policy on a subject. Each rule that queries related
/// objects gets a separate call, and the other rules share one call. Returns the size of the calls'
/// input in bytes.
fn add_calls(
    work: &mut Work,
    (policy, reads): (&Arc<Policy>, &Projection),
    rules: impl Iterator<Item = usize>,
    object: &Object,
    subject: &Subject,
    beside: Option<RelatedObjects>,
) -> usize {
    let mut bytes = 0;
    let mut call = |rules: Vec<u32>, lookup| {
        let json = reads.write(subject, &rules);
        bytes += job::add(&mut work.jobs, policy, object, subject, json, rules, lookup);
    };
    let mut together = Vec::new();
    for (position, rule) in rules.map(|at| (at as u32, &policy.manifest.rules[at])) {
        match beside.filter(|_| !rule.needs.is_empty()) {
            Some(beside) => match rule.required().find(|need| beside.related.lacks(need)) {
                Some(need) => work.unsupplied.push((rule.id.clone(), need.kind.clone())),
                None => {
                    let lookup = Lookup::new(beside, rule, &object.identity.namespace);
                    call(vec![position], Some(lookup));
                }
            },
            None => {
                work.wants_related |= !rule.needs.is_empty();
                together.extend(rule.required().next().is_none().then_some(position));
            }
        }
    }
    if !together.is_empty() {
        call(together, None);
    }
    bytes
}
