//! Recognises an add-on in a workload: by its images, or else by the standard labels.

use foghorn_sdk::{Interest, Node, Subject};

use crate::data::Addon;
use crate::fit::Switch;
use crate::image::{self, Image};
use crate::installation::Installation;
use crate::process::Process;
use crate::rebuilt;
use crate::version::Version;

/// The pod fields that every rule of the policy reads.
pub const READS: [&str; 6] = [
    "/spec/containers/*/image",
    "/spec/initContainers/*/image",
    "/metadata/labels/app.kubernetes.io~1name",
    "/metadata/labels/app.kubernetes.io~1part-of",
    "/metadata/labels/app.kubernetes.io~1version",
    "/metadata/labels/job-name",
];

/// The pod fields that show whether an environment variable is set.
pub const ENV_READS: [&str; 2] = ["/spec/containers/*/env/*/name", "/spec/containers/*/envFrom"];

const KINDS: [&str; 3] = ["apps/Deployment", "apps/DaemonSet", "apps/StatefulSet"];
pub const NAME_LABELS: [&str; 2] = [READS[2], READS[3]];
const VERSION_LABEL: &str = READS[4];

pub fn interests(addon: &Addon) -> Vec<Interest> {
    let mut interests = Vec::new();
    if addon.image_names().next().is_some() {
        let words = [image::words(addon.image_names()), rebuilt::words(addon)].concat();
        interests.push(image::interest_in_words(words));
    }
    if !addon.labels.is_empty() {
        let labelled = Interest::object().kinds(KINDS).one_of(addon.labels.iter().copied());
        interests.extend(NAME_LABELS.map(|path| labelled.clone().at(path)));
    }
    interests
}

pub fn installations<'a>(addon: &Addon, subject: &'a Subject) -> Vec<Installation<'a>> {
    if subject.is_one_of(&KINDS) {
        return by_labels(addon, subject).into_iter().collect();
    }
    // A Job may run an add-on's image for its command-line tool, and a PodTemplate runs nothing.
    let may_not_be_installed = is_job_or_template(subject);
    let images = image::of_pod(subject);
    let recognise = |image| by_image(addon, image).or_else(|| rebuilt::installation(addon, image));
    let mut found: Vec<_> = images.iter().filter_map(recognise).collect();
    // If several containers have the same version, report a container that runs the failing
    // program.
    found
        .sort_by_key(|found| (found.version.is_none(), found.doubtful, !is_affected(addon, found)));
    // OLM adds the environment variables of a Subscription to the Deployments of an operator.
    if subject.identity().kind == "ClusterServiceVersion" {
        let unset = found.iter_mut().filter(|found| found.switch == Switch::Unset);
        unset.for_each(|found| found.switch = Switch::Unknown);
    }
    let mut kept: Vec<Installation> = Vec::new();
    for mut installation in found {
        if kept
            .iter()
            .all(|other| installation.version.is_some() && other.version != installation.version)
        {
            installation.doubtful |= may_not_be_installed || installation.version.is_none();
            installation.version =
                installation.version.or_else(|| Some(labelled(addon, subject.root())?.1));
            kept.push(installation);
        }
    }
    kept
}

pub fn is_job_or_template(pod: &Subject) -> bool {
    matches!(pod.identity().kind.as_str(), "Job" | "CronJob" | "PodTemplate")
        || pod.at("/metadata/labels/job-name").is_some()
}

/// Whether a container runs a program that fails on some release.
fn is_affected(addon: &Addon, found: &Installation) -> bool {
    let (Some(version), Some(process)) = (found.version, &found.process) else { return false };
    let mut breaks = addon.breaks.iter().filter(|known| known.only_if.is_none());
    breaks.any(|known| known.concerns(version.first()) && process.is_affected_by(known))
}

/// Whether the image is one that the add-on's file lists, from any registry.
pub fn is_listed(addon: &Addon, image: &Image) -> bool {
    by_image(addon, image).is_some()
}

fn by_image<'a>(addon: &Addon, image: &Image<'a>) -> Option<Installation<'a>> {
    if addon.disowns(image.path) {
        return None;
    }
    let exact = addon.image_names().find(|name| image.is(name));
    let name = exact.or_else(|| addon.image_names().find(|name| image.is_flat(name)))?;
    let version = match addon.image_versions.iter().find(|numbering| numbering.name == name) {
        Some(numbering) => {
            Version::parse(image.tag).and_then(|image_version| numbering.app(image_version))
        }
        None => addon.version(image.tag),
    };
    // A sidecar is doubtful, because it is the add-on's controller that breaks. An application's
    // Pod must never be denied for its sidecar.
    let doubtful =
        exact.is_none() || addon.sidecars.contains(&name) || addon.doubtful_images.contains(&name);
    let container = image.field.parent()?;
    let (switch, process) = (switch(addon, container), Some(Process::of(name, container)));
    Some(Installation { field: image.field, version, doubtful, switch, process })
}

fn switch(addon: &Addon, container: Node) -> Switch {
    let mut names = container.items("env").filter_map(|variable| variable.text("name"));
    if names.any(|name| addon.switches().any(|switch| switch == name)) {
        Switch::Set
    } else if container.items("envFrom").next().is_some() {
        Switch::Unknown
    } else {
        Switch::Unset
    }
}

/// If the labels of an object or a pod name the add-on, returns its version label and the version.
fn labelled<'a>(addon: &Addon, holder: Node<'a>) -> Option<(Node<'a>, Version)> {
    let mut names = NAME_LABELS.iter().filter_map(|path| holder.text(path));
    let field = holder.at(VERSION_LABEL)?;
    names.find(|name| addon.labels.contains(name))?;
    Some((field, addon.version(field.as_str()?)?))
}

/// Recognises an add-on by a workload's labels. This applies only if no image shows the version,
/// because an image's tag is often overridden without changing the labels.
fn by_labels<'a>(addon: &Addon, workload: &'a Subject) -> Option<Installation<'a>> {
    let (field, version) = labelled(addon, workload.root())?;
    let images = workload.at("/spec/template/spec").map(image::in_spec).unwrap_or_default();
    let settles = |image: &Image| {
        addon.disowns(image.path)
            || by_image(addon, image).is_some_and(|found| found.version.is_some())
    };
    let switch = Switch::Unknown;
    (!images.iter().any(settles)).then_some(Installation {
        field,
        version: Some(version),
        doubtful: true,
        switch,
        process: None,
    })
}
