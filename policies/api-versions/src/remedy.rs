//! Words the remedy for an API version. A policy does not know the target, so the remedy covers
//! both a release that has removed the version and a release that does not have it yet.

use crate::catalog::{Api, OLDEST};

/// Returns the remedy: which version to use instead, and any advice from the catalog.
pub fn instead_of(api: Api) -> String {
    let advice = Some(api.advice().to_owned()).filter(|advice| !advice.is_empty());
    let sentences: Vec<_> =
        [later(api), advice, earlier(api), switch(api)].into_iter().flatten().collect();
    if sentences.is_empty() {
        format!("Apply it only to {} and later.", api.since())
    } else {
        sentences.join(" ")
    }
}

/// Returns the title of the task, if one title is right for every target. `who` names the object or
/// client that must change.
pub fn action(api: Api, who: &str) -> Option<String> {
    if api.is_opt_in() && !api.is_dead() {
        return None;
    }
    match api.replacements().next().filter(|best| !best.is_dead()) {
        Some(best) if has_gap(api, best) => Some(format!("Move {who} off {}", api.api_version)),
        Some(best) => Some(format!("Move {who} to {}", best.api_version)),
        None => api.is_retired().then(|| format!("Migrate {who} away from the {} API", api.kind)),
    }
}

/// Whether no release serves both versions. If so, the user cannot migrate before the upgrade.
fn has_gap(api: Api, later: Api) -> bool {
    api.removal().is_some_and(|removal| removal.release <= later.since())
}

fn later(api: Api) -> Option<String> {
    let mut replacements = api.replacements();
    let best = replacements.next().filter(|best| !best.is_dead())?;
    if best.since() <= OLDEST {
        return Some(format!("Use {}.", best.api_version));
    }
    // List the versions in between only if the old version is removed before the best version is
    // added.
    let intermediate = replacements.filter(|_| has_gap(api, best));
    let choices = [best].into_iter().chain(intermediate);
    let choices = choices.map(|later| {
        let (version, since) = (later.api_version, later.since());
        match later.removal().filter(|_| later.is_dead()) {
            Some(removal) => {
                format!("{version} (from {since}, but removed in {})", removal.release)
            }
            None => format!("{version} (from {since})"),
        }
    });
    Some(format!("Use {}.", Vec::from_iter(choices).join(" or ")))
}

fn earlier(api: Api) -> Option<String> {
    let since = Some(api.since()).filter(|since| *since > OLDEST && !api.is_dead())?;
    let previous = api
        .family()
        .filter(|other| other.since() < since)
        .max_by_key(|other| (other.is_opt_in() == api.is_opt_in(), other.since()))?;
    let caveat = if previous.is_opt_in() { ", which is off by default" } else { "" };
    Some(format!("Before {since}, use {}{caveat}.", previous.api_version))
}

fn switch(api: Api) -> Option<String> {
    let version = api.api_version;
    (api.is_opt_in() && !api.is_dead()).then(|| {
        format!("If the target switches this version on, pass `--feature {version}=true`.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::APIS;

    fn remedy(api_version: &str, kind: &str) -> String {
        instead_of(APIS.get(api_version, kind).unwrap())
    }

    #[test]
    fn an_old_version_is_sent_forward_and_a_new_one_back() {
        assert_eq!(remedy("extensions/v1beta1", "Deployment"), "Use apps/v1.");
        assert_eq!(remedy("batch/v1beta1", "CronJob"), "Use batch/v1 (from 1.21).");
        assert_eq!(remedy("batch/v1", "CronJob"), "Before 1.21, use batch/v1beta1.");
        assert_eq!(
            remedy("autoscaling/v2", "HorizontalPodAutoscaler"),
            "Before 1.23, use autoscaling/v2beta2."
        );
    }

    #[test]
    fn a_dead_replacement_is_never_the_remedy() {
        assert!(remedy("extensions/v1beta1", "PodSecurityPolicy").starts_with("Enforce the Pod"));
    }

    #[test]
    fn a_gap_before_the_best_replacement_is_bridged() {
        let remedy = remedy("flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema");
        assert!(
            remedy.ends_with("v1 (from 1.29) or flowcontrol.apiserver.k8s.io/v1beta3 (from 1.26, but removed in 1.32).")
        );
    }

    #[test]
    fn a_title_names_only_a_version_that_is_served_before_the_upgrade() {
        let title = |version, kind| action(APIS.get(version, kind).unwrap(), "X");
        assert_eq!(title("batch/v1beta1", "CronJob").unwrap(), "Move X to batch/v1");
        assert_eq!(title("v1", "Endpoints").unwrap(), "Migrate X away from the Endpoints API");
        let bridged = title("flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema");
        assert_eq!(bridged.unwrap(), "Move X off flowcontrol.apiserver.k8s.io/v1beta2");
        assert_eq!(title("batch/v1", "CronJob"), None);
    }
}
