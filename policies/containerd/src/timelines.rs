//! Translates containerd's releases into Kubernetes releases.
//!
//! Each finding is reported with two timelines, in containerd releases and in Kubernetes releases.
//! The host shows whichever fits the target. The Kubernetes release comes from containerd's support
//! matrix. On a known platform, it is instead the release whose node image brings containerd 2.

use foghorn_installers::containerd::{
    BUNDLES, FEATURE as CONTAINERD_1, at_risk_from, first_needing,
};
use foghorn_sdk::{Knowledge, Release, Stage, Timeline};

pub const PRODUCT: &str = "containerd";
pub const VERSION_2: Release = Release { major: 2, minor: 0 };

/// The feature name for notes that appear only in the upgrade that brings containerd 2.
pub const ARRIVAL: &str = "containerd-2-arrival";

/// The platforms that use another container runtime.
const WITHOUT_CONTAINERD: [&str; 1] = ["openshift"];

/// The Kubernetes timeline of something that stops working in this version of containerd. `effect`
/// is a clause in which `{release}` stands for that version.
pub fn removed_in(containerd: Release, effect: &str) -> Timeline {
    let effect = effect.replace("{release}", &format!("{PRODUCT} {containerd}"));
    let Some(release) = first_needing(containerd) else { return Timeline::always(effect) };
    let words =
        format!("{effect}; from {release}, Kubernetes is not tested with an older containerd");
    let timeline = at_risk_from(Timeline::always(&words), release, words);
    if containerd == VERSION_2 { timeline.feature(CONTAINERD_1) } else { timeline }
}

/// Returns both timelines for a note about a change in containerd 2.0. The Kubernetes timeline gets
/// `feature` as its feature name.
pub fn arrival(feature: &str) -> [Timeline; 2] {
    let release = first_needing(VERSION_2).expect("the support matrix has containerd 1.x");
    let kubernetes = Timeline::new()
        .then(release, Stage::Changed)
        .saying_only("Kubernetes {release} is tested only with containerd 2");
    [kubernetes.feature(feature), Timeline::of(PRODUCT).then(VERSION_2, Stage::Changed)]
}

/// Each platform with its usual node image or distribution, and the release that brings containerd 2.
fn bundles() -> impl Iterator<Item = (&'static str, &'static str, Release)> {
    BUNDLES.rows().filter(|row| row.get("default on") != "-").map(|row| {
        let release = row.get("containerd 2 from").parse().expect("a release in the table");
        (row.get("default on"), row.get("bundle"), release)
    })
}

/// Tells the host in which upgrade each platform shows the notes of a feature. Exempt platforms
/// never show them.
pub fn teach_arrival(knowledge: &Knowledge, feature: &str, is_exempt: impl Fn(&str) -> bool) {
    for (platform, bundle, release) in bundles() {
        let words = format!("{bundle} has containerd 2 from {{release}}");
        let timeline = match is_exempt(platform) {
            true => Timeline::new().available("always"),
            false => Timeline::new().then(release, Stage::Changed).saying_only(words),
        };
        knowledge.platform_timeline(platform, feature, timeline, true);
    }
    teach_other_runtimes(knowledge, feature);
}

fn teach_other_runtimes(knowledge: &Knowledge, feature: &str) {
    for platform in WITHOUT_CONTAINERD {
        knowledge.platform_timeline(platform, feature, Timeline::new().available("always"), true);
    }
}

pub fn teach(knowledge: &Knowledge) {
    for (platform, bundle, release) in bundles() {
        let words = format!("{bundle} has containerd 2 from {release}, where this no longer works");
        let timeline = Timeline::always(&words).then(release, Stage::Removed).saying_only(words);
        // `true` marks the change as avoidable: users can bring their own node image or
        // containerd.
        knowledge.platform_timeline(platform, CONTAINERD_1, timeline, true);
    }
    teach_other_runtimes(knowledge, CONTAINERD_1);
    teach_arrival(knowledge, ARRIVAL, |_| false);
}
