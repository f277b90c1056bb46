//! Finds the resources that a role or an admission rule selects only in API versions that get
//! removed.
//!
//! Both select APIs by lists of groups, versions and resources. All of an object's rules count
//! together, so an old version is harmless if another rule lists a current version.

use std::collections::{BTreeMap, BTreeSet};

use foghorn_sdk::{Node, Release, Stage, Timeline};

use crate::catalog::{APIS, Api, split};

/// A resource that the rules select only in versions that get removed.
pub struct Loss<'a> {
    /// The first rule that selects the version in `api`.
    pub rule: Node<'a>,
    /// Of the selected versions, the version that is removed last.
    pub api: Api,
}

impl Loss<'_> {
    /// Returns a timeline with only the version's removal. A rule does no harm by listing a version
    /// that is off by default or has not been added yet.
    pub fn timeline(&self, effect: &str) -> Timeline {
        let mut timeline = self.api.timeline().effect(effect);
        timeline.milestones.retain(|milestone| milestone.stage == Stage::Removed);
        timeline
    }

    /// The version to select instead, unless the kind is gone altogether.
    pub fn successor(&self) -> Option<Api> {
        self.api.replacements().next().filter(|best| !best.is_dead())
    }
}

/// The names in one of a rule's lists, such as `resources`. Subresources like `/status` are cut
/// off.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Names<'a> {
    listed: BTreeSet<&'a str>,
    wildcard: bool,
}

impl<'a> Names<'a> {
    fn of(rule: Node<'a>, key: &str) -> Self {
        let names = rule.items(key).filter_map(Node::as_str);
        let listed: BTreeSet<_> = names.filter_map(|name| name.split('/').next()).collect();
        Self { wildcard: listed.contains("*"), listed }
    }

    fn has(&self, name: &str) -> bool {
        self.wildcard || self.listed.contains(name)
    }
}

/// A catalog row with the cells that matching needs, so that each is parsed only once.
struct Entry {
    api: Api,
    version: &'static str,
    resource: &'static str,
    /// An id that all versions of the same kind share.
    family: usize,
    end: Option<Release>,
}

/// Returns the resources that these rules stop selecting in some release. A rule without
/// `apiVersions`, as in a role, selects every version.
pub fn losses(rules: Vec<Node<'_>>) -> Vec<Loss<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut families = BTreeMap::new();
    for api in APIS.all() {
        let (group, version) = split(api.api_version);
        let next = families.len();
        let family = *families.entry((api.home(), api.kind)).or_insert(next);
        let end = api.removal().map(|removal| removal.release);
        groups.entry(group).or_default().push(Entry {
            api,
            version,
            resource: api.resource(),
            family,
            end,
        });
    }

    // For each kind, keep the selected version that is removed last, and the first rule that
    // selects it on purpose.
    let mut longest = vec![None; families.len()];
    let life = |entry: &Entry| (entry.end.is_none(), entry.end);
    let mut seen = BTreeSet::new();
    for rule in rules {
        let names = ["apiGroups", "apiVersions", "resources"].map(|key| Names::of(rule, key));
        if seen.contains(&names) {
            continue;
        }
        let [wanted, versions, resources] = &names;
        let selected: Vec<_> = (groups.iter().filter(|(group, _)| wanted.has(group)))
            .flat_map(|(_, entries)| entries)
            .filter(|entry| resources.has(entry.resource))
            .filter(|entry| versions.listed.is_empty() || versions.has(entry.version))
            .collect();
        // A wildcard that also matches lasting resources was probably not written for the removed
        // resource, so it is not reported.
        let all_end = selected.iter().all(|entry| entry.end.is_some());
        for entry in selected {
            let meant = Some(rule).filter(|_| all_end || resources.listed.contains(entry.resource));
            let best = longest[entry.family].get_or_insert((entry, meant));
            if life(entry) > life(best.0) || (life(entry) == life(best.0) && best.1.is_none()) {
                *best = (entry, meant);
            }
        }
        seen.insert(names);
    }

    let losses = longest.into_iter().flatten().filter(|(entry, _)| entry.end.is_some());
    losses
        .filter_map(|(entry, rule)| Some(Loss { rule: rule?, api: entry.api }))
        // The newest version of a beta API has a planned removal even before its successor exists.
        // The user can do nothing about that yet.
        .filter(|loss| loss.api.is_dead() || loss.successor().is_some())
        .collect()
}
