//! Merges the findings that have one cause. A workload is reported instead of each of its Pods, and
//! a live object is reported together with its Helm release.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::pools::{self, Pools};
use crate::assess::{Assessor, Finding, Repeats, Sameness, Tally};
use crate::contract::{Identity, api_group};
use crate::judge::Level;
use crate::source::cluster::owner;
use crate::source::{Entry, Item, Link, Location, Owner, Role, Site};

/// The maximum number of owner references to follow, because they can form a loop.
const LONGEST_CHAIN: usize = 16;

/// Which objects control which, and the pool of each node.
#[derive(Default)]
pub struct Ownership {
    /// Each object's link to its controller, keyed by uid.
    links: HashMap<String, Arc<Link>>,
    /// The team that each of those objects names, by uid.
    teams: HashMap<String, String>,
    pools: Pools,
}

/// The kinds and the namespace that an audit listed. An object that is within them and was not seen
/// does not exist.
pub struct Listed {
    /// Each `group/Kind` that was listed to its end.
    pub kinds: HashSet<String>,
    /// None if every namespace was audited.
    pub namespace: Option<String>,
}

impl Listed {
    fn covers(&self, object: &Identity) -> bool {
        self.kinds.contains(&format!("{}/{}", api_group(&object.api_version), object.kind))
            && self.namespace.as_ref().is_none_or(|namespace| *namespace == object.namespace)
    }
}

fn link_of(finding: &Finding) -> Option<&Arc<Link>> {
    let Location::Live { link, .. } = finding.location() else { return None };
    link.as_ref()
}

fn ignores(link: &Link, finding: &Finding) -> bool {
    link.ignored.iter().any(|pattern| finding.fact().rule.is_named_by(pattern))
}

impl Ownership {
    pub fn note(&mut self, item: &Item, assessor: &Assessor) {
        let Item::Object(entry) = item else { return };
        let Entry { object, site: Site::Live(_), role, .. } = &**entry else { return };
        let (api_version, kind) = (&*object.identity.api_version, &*object.identity.kind);
        if (api_version, kind) == ("v1", "Node") {
            self.pools.insert(
                object.identity.name.clone(),
                pools::name(&object.json, &assessor.set.knowledge),
            );
        }
        // Do not store Pods and Events. They are most of a cluster and control nothing, and their
        // findings carry their own links.
        if *role == Role::Object
            && !matches!(kind, "Pod" | "Event")
            && let Some(link) = owner::link(object)
        {
            self.teams.extend(assessor.team_of(object).map(|team| (link.uid.clone(), team.into())));
            self.links.insert(link.uid.clone(), link.into());
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.links.extend(other.links);
        self.teams.extend(other.teams);
        self.pools.extend(other.pools);
    }

    /// Returns the number of steps to an object's outermost controller, and that controller.
    fn root(&self, link: &Link) -> (usize, Link) {
        let (mut link, mut depth) = (link.clone(), 0);
        while let Some((uid, identity)) = link.controller.take().filter(|_| depth < LONGEST_CHAIN) {
            link = match self.links.get(&uid) {
                Some(above) => (**above).clone(),
                // A controller that was not seen is still known by name.
                None => Link { uid, identity, ..link },
            };
            depth += 1;
        }
        (depth, link)
    }

    pub fn fold(mut self, mut tally: Tally, assessor: &Assessor, listed: &Listed) -> Tally {
        let links = tally.findings.iter().filter_map(link_of);
        self.links.extend(links.map(|link| (link.uid.clone(), link.clone())));
        let (mut stored, mut others, mut repeats) = (Vec::new(), Vec::new(), Repeats::default());
        for finding in std::mem::take(&mut tally.findings) {
            // A supported add-on is only listed in the table, so there is nothing to merge.
            if finding.level() == Level::Ok && finding.is_addon() && link_of(&finding).is_some() {
                tally.findings.push(finding);
                continue;
            }
            let Some(link) = link_of(&finding) else {
                others.push(finding);
                continue;
            };
            let ((_, cause), repeat) = repeats.number((link.uid.clone(), finding.cause().clone()));
            let (depth, root) = self.root(link);
            if ignores(&root, &finding) {
                tally.ignored += usize::from(!finding.is_latent());
            } else if let Some(exception) = assessor.exception(&finding.fact().rule, &root.identity)
            {
                tally.except(exception, usize::from(!finding.is_latent()));
            } else {
                stored.push((depth, finding, (root.uid.clone(), cause, repeat), root));
            }
        }
        // Report the finding on the object that is closest to the outermost controller.
        stored.sort_by(|a, b| (a.0, a.1.order()).cmp(&(b.0, b.1.order())));
        let mut representatives = HashMap::<_, Vec<usize>>::new();
        for (depth, finding, key, root) in stored {
            let (nearer, kind) =
                (representatives.entry(key).or_default(), finding.object().kind.clone());
            // A finding can be worse for a Pod because of its node. Do not merge that into a milder
            // finding.
            if let Some(&at) =
                nearer.iter().find(|&&at| tally.findings[at].level() >= finding.level())
            {
                tally.findings[at].count_controlled(&kind);
                continue;
            }
            nearer.push(tally.findings.len());
            let folded = [(kind, 1)].into();
            let above = Location::Live {
                owner: root.owner,
                link: None,
                release: None,
                is_own: false,
                folded,
            };
            tally.findings.push(if depth == 0 {
                finding
            } else {
                finding.moved(root.identity, above).with_team(self.teams.get(&root.uid))
            });
        }
        self.add_releases(&mut tally, others, listed);
        for finding in &mut tally.findings {
            if let Some((node, pool)) = pools::of(finding.object(), &self.pools) {
                finding.place_in_pool(node, pool);
            }
        }
        tally
    }

    /// Adds the findings that are not in live objects. A finding that is in both a Helm release and
    /// its live object is reported once, using the more certain of the two.
    fn add_releases(&self, tally: &mut Tally, others: Vec<Finding>, listed: &Listed) {
        let live: HashMap<_, _> =
            self.links.values().map(|link| (link.identity.names(), link)).collect();
        let mut twins = HashMap::<_, Vec<usize>>::new();
        for (index, finding) in tally.findings.iter().enumerate().rev() {
            twins.entry(finding.key(Sameness::Object)).or_default().push(index);
        }
        for mut finding in others {
            // A finding in a Helm release takes the ignore annotation and the owner of the live
            // object. Look for that object without a namespace too, because some charts set one on
            // cluster-scoped objects.
            let [kind, _, name] = finding.object().names();
            let link = live
                .get(&finding.object().names())
                .or_else(|| live.get(&[kind, String::new(), name]))
                .filter(|_| finding.location().source().is_some());
            // A finding about a deleted object becomes a note, unless it is about the API version.
            // Helm reads a stored manifest's API versions at each upgrade, even if the object is
            // gone.
            let is_deleted = link.is_none()
                && finding.location().source().is_some()
                && listed.covers(finding.object());
            if is_deleted && finding.cause().api_version().is_none() {
                finding.mark_deleted();
            }
            finding = finding.with_team(link.and_then(|link| self.teams.get(&link.uid)));
            if link.is_some_and(|link| ignores(link, &finding)) {
                tally.ignored += usize::from(!finding.is_latent());
                continue;
            }
            if let Some(tool @ Owner::Tool(_)) = link.and_then(|link| link.owner.clone()) {
                finding = owned_by(finding, Some(tool));
            }
            let twin = twins.get_mut(&finding.key(Sameness::Object)).and_then(Vec::pop);
            match twin.map(|index| &mut tally.findings[index]) {
                Some(twin) if finding.path() == "/apiVersion" || finding.level() > twin.level() => {
                    let Location::Live { owner, .. } = twin.location().clone() else { continue };
                    *twin = owned_by(finding, owner);
                }
                Some(_) => {}
                None => tally.findings.push(finding),
            }
        }
    }
}

fn owned_by(finding: Finding, owner: Option<Owner>) -> Finding {
    let (object, release) = (finding.object().clone(), finding.location().source().cloned());
    finding.moved(
        object,
        Location::Live { owner, link: None, release, is_own: true, folded: Default::default() },
    )
}
