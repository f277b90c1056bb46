//! One cause, one finding.

use std::collections::HashMap;

use super::inspect::{Link, Seen, Sighting};
use crate::engine::contract::Identity;
use crate::judge::names_rule;
use crate::report::{Finding, Tally};

/// Owner references can form a loop.
const LONGEST_CHAIN: usize = 16;

/// The uid and link of the outermost controller of an object, and how many steps away that is.
fn root(links: &HashMap<String, Link>, uid: &str) -> Option<(usize, String, Link)> {
    let (mut uid, mut link, mut depth) = (uid.to_owned(), links.get(uid)?.clone(), 0);
    while let Some((above, identity)) = link.controller.take().filter(|_| depth < LONGEST_CHAIN) {
        // A controller that was not seen is still known by name.
        link = links.get(&above).cloned().unwrap_or(Link { identity, controller: None, ..link });
        (uid, depth) = (above, depth + 1);
    }
    Some((depth, uid, link))
}

fn ignores(link: &Link, finding: &Finding) -> bool {
    link.ignored.iter().any(|pattern| names_rule(pattern, finding.rule_id()))
}

pub fn fold(seen: Seen) -> Tally {
    let Seen { mut tally, sightings, links } = seen;
    let (mut stored, mut others) = (Vec::new(), Vec::new());
    for Sighting { finding, uid, cause } in sightings {
        match root(&links, &uid) {
            Some((.., link)) if ignores(&link, &finding) => tally.ignored += 1,
            Some((depth, root, link)) => stored.push((depth, finding, (root, cause), link)),
            None => others.push(finding),
        }
    }
    // The object nearest the root speaks for the rest.
    stored.sort_by(|a, b| (a.0, a.1.order()).cmp(&(b.0, b.1.order())));
    let mut first = HashMap::new();
    for (depth, mut finding, key, root) in stored {
        let (index, kind) =
            (*first.entry(key).or_insert(tally.findings.len()), finding.object.kind.clone());
        if index == tally.findings.len() {
            finding.move_to(root.identity);
            let owner = if depth == 0 { finding.owner } else { root.owner };
            tally.findings.push(Finding { owner, count: 0, ..finding });
        }
        let folded = &mut tally.findings[index];
        folded.count += 1;
        if depth > 0 {
            *folded.folded.entry(kind).or_default() += 1;
        }
    }
    tally.ignored += follow_live_objects(&mut others, &links);
    merge_releases(&mut tally.findings, others);
    tally
}

/// Gives the findings in Helm releases the owners of their live objects, and takes out and counts
/// those that the live objects ignore.
fn follow_live_objects(findings: &mut Vec<Finding>, links: &HashMap<String, Link>) -> usize {
    fn key(object: &Identity) -> [&str; 3] {
        [&object.kind, &object.namespace, &object.name]
    }
    let live: HashMap<_, _> = links.values().map(|link| (key(&link.identity), link)).collect();
    let before = findings.len();
    findings.retain_mut(|finding| {
        let link = live.get(&key(&finding.object)).filter(|_| finding.source.is_some());
        let Some(&link) = link else { return true };
        if link.has_tool {
            finding.owner.clone_from(&link.owner);
        }
        !ignores(link, finding)
    });
    before - findings.len()
}

/// What a Helm release and its live object both have is one finding, as sure as the surer of them.
fn merge_releases(live: &mut Vec<Finding>, others: Vec<Finding>) {
    let key = |finding: &Finding| {
        let object = &finding.object;
        [finding.rule_id(), &object.kind, &object.namespace, &object.name, &finding.value]
            .map(String::from)
    };
    let mut twins = HashMap::<_, Vec<usize>>::new();
    for (index, finding) in live.iter().enumerate().rev() {
        twins.entry(key(finding)).or_default().push(index);
    }
    for finding in others {
        match twins.get_mut(&key(&finding)).and_then(Vec::pop).map(|index| &mut live[index]) {
            Some(twin) if finding.path == "/apiVersion" || finding.level() > twin.level() => {
                *twin = Finding { owner: twin.owner.take(), ..finding }
            }
            Some(_) => {}
            None => live.push(finding),
        }
    }
}
