//! Finds operators and cluster controllers that Foghorn has no data for. Reports list their names,
//! so that nobody takes the lack of findings as approval.

use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Table};

use crate::data::Addon;
use crate::image::{self, Image};
use crate::registry::{self, CLUSTER_AUTOSCALER};
use crate::version::Version;
use crate::{chart, component_skew, rebuilt, workload};

pub const RULE: Rule = Rule {
    id: "unknown-operators",
    summary: "Lists the operators and controllers that Foghorn has no data for",
    manual: "It observes their names, and has no findings.",
    sources: &[],
    timeline: None,
    interests,
    check,
};

/// The pod fields that this rule reads, in addition to [`workload::READS`].
pub const READS: [&str; 4] =
    [KUBEBUILDER_LABEL, SERVICE_ACCOUNT, "/spec/containers/*/args", "/spec/containers/*/command"];

const KUBEBUILDER_LABEL: &str = "/metadata/labels/control-plane";
const SERVICE_ACCOUNT: &str = "/spec/serviceAccountName";
const SUBSCRIPTION: &str = "operators.coreos.com/Subscription";
const OLM_PACKAGE: &str = "ClusterServiceVersion";
const CONTROLLER_MANAGER: &str = "controller-manager";
const LEADER_ELECTION: &str = "leader-elect";

/// Images and charts that are not listed, whatever their name suggests.
const UNLISTED: Table = Table::new(include_str!("../data/unlisted-programs.tsv"));

/// The sidecars that show that a pod is a CSI driver.
const CSI_SIDECARS: [&str; 2] = ["csi-provisioner", "driver-registrar"];

/// Words that say what kind of program something is, but not which program.
const GENERIC_WORDS: [&str; 10] = [
    "chart",
    "controller",
    "csi",
    "driver",
    "helm",
    "k8s",
    "kubernetes",
    "manager",
    "operator",
    "plugin",
];

/// Registry folders that hold many projects, and so say nothing about an image.
const SHARED_FOLDERS: [&str; 9] = [
    "charts",
    "cmd",
    "docker",
    "helm-charts",
    "images",
    "kubernetes-sigs",
    "library",
    "rancher",
    "release",
];

const LONGEST_NAME: usize = 63;

fn interests() -> Vec<Interest> {
    let words = ["operator", "controller", "csi-driver"];
    let image_words = words.into_iter().chain(CSI_SIDECARS).map(String::from);
    let named = Interest::object().contains(["operator", "controller", "csi"]);
    let mut interests = chart::interests_in(named.clone(), named);
    interests.extend([
        image::interest_in_words(image_words.collect()),
        Interest::pod().at(KUBEBUILDER_LABEL).contains([CONTROLLER_MANAGER]),
        Interest::pod().kinds([OLM_PACKAGE]),
        Interest::object().kinds([SUBSCRIPTION]),
    ]);
    let elects_leader = Interest::pod().contains([LEADER_ELECTION]);
    // Other policies search exactly these paths, so the host can read each argument once for all of
    // them.
    let paths = ["/spec/*/*/args/*", "/spec/*/*/command/*"];
    interests.extend(paths.map(|path| elects_leader.clone().at(path)));
    interests
}

fn check(subject: &Subject, _: &mut Report) {
    let mut names = Vec::from_iter(in_pod(subject));
    names.extend(chart::declarations(subject).iter().filter_map(|chart| in_chart(subject, chart)));
    if subject.is_one_of(&[SUBSCRIPTION]) {
        let package = subject.root().text("/spec/name");
        names.extend(package.filter(|name| !is_known_name(name)).map(String::from));
    }
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-._".contains(c);
    for name in names.iter().map(|name| shorten(name)) {
        if name.len() <= LONGEST_NAME && name.chars().all(is_plain) && !is_generic(name) {
            subject.observe_unknown_addon(name);
        }
    }
}

fn in_chart(subject: &Subject, chart: &chart::Declaration) -> Option<String> {
    let is_accessory = chart.name.split('-').any(|word| matches!(word, "crd" | "crds"));
    if !names_controller(chart.name) || is_accessory || is_unlisted(&chart.address) {
        return None;
    }
    // Some charts have a generic name, like MinIO's `operator`. Use the release's name for those.
    let name = if is_generic(chart.name) { &subject.identity().name } else { chart.name };
    let is_known = registry::all().any(|addon| {
        addon.has_chart(chart.name, &chart.address)
            || (is_name_of(addon, name) && !addon.disowns(&chart.address))
    });
    (!is_known).then(|| name.into())
}

fn in_pod(pod: &Subject) -> Option<String> {
    if !pod.is_pod() || workload::is_job_or_template(pod) {
        return None;
    }
    let root = pod.root();
    let containers = root.items("/spec/containers");
    let images = Vec::from_iter(containers.filter_map(|entry| Image::read(entry.get("image")?)));
    let is_olm_package = pod.identity().kind == OLM_PACKAGE;
    let is_whole_pod_evident = is_olm_package
        || root.text(KUBEBUILDER_LABEL).is_some_and(|label| label.contains(CONTROLLER_MANAGER))
        || images.iter().any(|image| CSI_SIDECARS.iter().any(|name| image.path.contains(name)));

    let mut programs = images.iter().filter(|image| !is_sidecar(image));
    let image = programs.clone().find(|image| is_evident(image));
    let image = image.or_else(|| programs.next().filter(|_| is_whole_pod_evident))?;
    let mut labels = workload::NAME_LABELS.iter().filter_map(|path| root.text(path));
    if is_known_image(image) || is_unlisted(image.path) || labels.any(is_known_name) {
        return None;
    }

    if is_olm_package {
        return pod.identity().name.split('.').next().map(String::from);
    }
    // Prefer this label, because charts put their name in it. A workload and its chart are then
    // listed under the same name.
    let label = root.text(workload::NAME_LABELS[0]).filter(|name| names_controller(name));
    let named = label.into_iter().chain([image.name()]).find(|name| !is_generic(name));
    let in_folder = || {
        let is_telling = |folder: &&str| !is_generic(folder) && !SHARED_FOLDERS.contains(folder);
        Some(format!("{}-{}", image.folders().find(is_telling)?, shorten(image.name())))
    };
    named.map(String::from).or_else(in_folder).or_else(|| Some(root.text(SERVICE_ACCOUNT)?.into()))
}

/// Whether a container's image or arguments show that it is a controller.
fn is_evident(image: &Image) -> bool {
    let container = image.field.parent().into_iter();
    let mut arguments =
        container.flat_map(|entry| entry.items("args").chain(entry.items("command")));
    let elects_leader = |argument: Node| {
        argument
            .as_str()
            .is_some_and(|text| text.starts_with('-') && text.contains(LEADER_ELECTION))
    };
    let name = image.name();
    name.contains("csi-driver") || ends_like_controller(name) || arguments.any(elects_leader)
}

fn ends_like_controller(name: &str) -> bool {
    let name = name.trim_end_matches("-chart").trim_end_matches("-helm");
    let name = name.strip_suffix("-manager").unwrap_or(name);
    matches!(name.rsplit('-').next(), Some("operator" | "controller" | "controllers"))
}

fn names_controller(name: &str) -> bool {
    ends_like_controller(name) || name.split('-').any(|word| word == "csi")
}

fn is_generic(name: &str) -> bool {
    name.split('-').all(|word| word.is_empty() || GENERIC_WORDS.contains(&word))
}

/// Removes the prefixes and suffixes by which a project's image and chart names often differ, so
/// that both give the same name.
fn shorten(name: &str) -> &str {
    let name = name.trim_start_matches("k8s-");
    ["-controller-manager", "-helm-chart", "-chart", "-helm"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name)
}

fn is_unlisted(address: &str) -> bool {
    UNLISTED.rows().any(|row| row.get("is") != "sidecar" && address.contains(row.get("words")))
}

/// Whether the image only helps the main program of its pod.
fn is_sidecar(image: &Image) -> bool {
    let mut sidecars = UNLISTED.rows().filter(|row| row.get("is") == "sidecar");
    sidecars.any(|row| image.path.contains(row.get("words")))
        || registry::all().flat_map(|addon| addon.sidecars).any(|name| image.is(name))
}

/// Whether the image is an add-on, a part of an add-on, or a Kubernetes component.
fn is_known_image(image: &Image) -> bool {
    component_skew::knows(image)
        || registry::all().any(|addon| {
            workload::is_listed(addon, image)
                || rebuilt::installation(addon, image).is_some()
                || is_part_of(addon, image)
        })
}

/// Whether the image is in a folder that is named after the add-on, and is released with it. For
/// example, `kubevirt/virt-exportserver` is part of KubeVirt, but `kubevirt/cdi-operator:v1.59.0` is not.
fn is_part_of(addon: &Addon, image: &Image) -> bool {
    let Some(folder) = image.folders().next() else { return false };
    let mut folders = addon.image_names().filter_map(|path| path.rsplit('/').nth(1));
    let is_its_folder = folder.starts_with(addon.name)
        && !SHARED_FOLDERS.contains(&folder)
        && (folder == addon.name || folders.any(|known| known == folder));
    let fits = |tag| !addon.image_versions.is_empty() || rebuilt::is_plausible(addon, tag);
    is_its_folder && !addon.disowns(image.path) && Version::parse(image.tag).is_none_or(fits)
}

/// Whether a label or an OLM package has the name of an add-on.
fn is_known_name(name: &str) -> bool {
    let mut addons = registry::all().chain([&CLUSTER_AUTOSCALER]);
    addons.any(|addon| is_name_of(addon, name))
}

fn is_name_of(addon: &Addon, name: &str) -> bool {
    name == addon.name
        || addon.labels.contains(&name)
        || (addon.chart_names().any(|chart| chart == name) && !addon.shared_charts.contains(&name))
}
