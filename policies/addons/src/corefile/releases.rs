//! Works out in which Kubernetes release each platform moves to a version of CoreDNS.

use foghorn_sdk::{Knowledge, Row, Table, Timeline};

use crate::version::Version;

pub const RELEASES: Table = Table::new(include_str!("../../data/coredns-releases.tsv"));

const UPSTREAM: &str = "upstream";

/// Returns the feature name for the settings that this version of CoreDNS refuses. Platforms use
/// the name to replace kubeadm's timeline with their own.
fn feature(coredns: Version) -> String {
    format!("coredns-before-{coredns}").replace('.', "-")
}

/// Returns the timeline, under kubeadm, of a setting that CoreDNS refuses from this version on.
pub fn timeline(coredns: Version) -> Timeline {
    on_platform(UPSTREAM, coredns).feature(feature(coredns))
}

/// Gives the host each other platform's timeline for such a setting. They are all marked as
/// avoidable, because users can run a different CoreDNS than their platform's.
pub fn teach(coredns: Version, knowledge: &Knowledge) {
    let declare = |platform: &str, timeline: Timeline| {
        knowledge.platform_timeline(platform, &feature(coredns), timeline, true);
    };
    let mut platforms = Vec::from_iter(RELEASES.rows().map(|row| row.get("platform")));
    platforms.dedup();
    for platform in platforms.into_iter().filter(|platform| *platform != UPSTREAM) {
        declare(platform, on_platform(platform, coredns));
    }
    let words = format!(
        "EKS does not update CoreDNS with the cluster, but DNS stops once you update it to {coredns} or later"
    );
    declare("eks", Timeline::always(words));
    // GKE runs kube-dns or Cloud DNS instead of CoreDNS, so no GKE upgrade breaks a Corefile.
    declare("gke", Timeline::new().available("always"));
}

fn version(row: Row, column: &str) -> Version {
    Version::parse(row.get(column)).unwrap_or(Version::ZERO)
}

/// The first minor release from which a platform always has this version of CoreDNS or a later one.
fn arrival(platform: &str, coredns: Version) -> Option<Version> {
    let minors = RELEASES.find(platform).filter(|&row| version(row, "release").patch.is_none());
    let minors = Vec::from_iter(minors);
    let position = minors.iter().position(|&row| version(row, "coredns") >= coredns);
    let listed = position.map(|at| version(minors[at], "release"));
    // Before a platform's first row and after its last row, assume that it follows kubeadm.
    match position {
        None | Some(0) if platform != UPSTREAM => {
            listed.into_iter().chain(arrival(UPSTREAM, coredns)).min()
        }
        _ => listed,
    }
}

fn on_platform(platform: &str, coredns: Version) -> Timeline {
    let installer = if platform == UPSTREAM { "kubeadm installs" } else { "the cluster gets" };
    let effect = format!(
        "from {{release}}, {installer} a version of CoreDNS that does not start with it, which stops cluster DNS"
    );
    let mut timeline = Timeline::new().available("always").effect_only(effect);
    let arrival = arrival(platform, coredns);
    // Distributions also bring a new CoreDNS to late patches of older releases.
    let backports = RELEASES.find(platform).filter(|&row| version(row, "coredns") >= coredns);
    let mut backports = Vec::from_iter(backports.map(|row| version(row, "release")));
    backports.retain(|&release| arrival.is_none_or(|arrival| release < arrival));
    backports.dedup_by_key(|release| release.line());
    for patch in backports {
        timeline = timeline.removed(&patch.to_string());
        let next = Version::of_minor(patch.major, patch.minor + 1);
        if Some(next) != arrival {
            timeline = timeline.available(&next.to_string());
        }
    }
    match arrival {
        Some(release) => timeline.removed(&release.to_string()),
        None => timeline,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_has_its_rows_in_order() {
        RELEASES.verify().unwrap();
        for row in RELEASES.rows() {
            assert!(
                RELEASES.find(row.get("platform")).map(|row| version(row, "release")).is_sorted()
            );
            assert!(version(row, "release").major == 1 && version(row, "coredns").patch.is_some());
            assert!(row.get("source").starts_with("https://"), "{row:?}");
        }
    }
}
