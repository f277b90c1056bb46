//! The platform and the release in an installer's description of a cluster.

use foghorn_sdk::{Interest, Node, Observation, Report, Row, Rule, Subject, SubjectKind, Table};

use crate::mark::Mark;
use crate::platform::Platform;
use crate::table::{cell, words};
use crate::version;

pub const RULE: Rule = Rule {
    id: "description",
    summary: "An installer's file or object shows the platform and the release",
    manual: r#"
The rule reads the files and objects that describe a cluster, such as eksctl's ClusterConfig, a
Terraform resource, a Talos machine config or a Cluster API control plane.

The configs of kind and k3d usually describe a test cluster, so they count only if nothing else
does. An object of Cluster API, Crossplane or Rancher that was read from an API server is ignored,
because it describes a cluster that the server manages, and not the server's own cluster.
"#,
    sources: &[
        "https://github.com/eksctl-io/eksctl/blob/main/pkg/apis/eksctl.io/v1alpha5/types.go",
    ],
    timeline: None,
    interests,
    check,
};

/// The first row that matches applies.
const DESCRIPTIONS: Table = Table::new(include_str!("../data/descriptions.tsv"));

/// The only embedded config that counts is the config that kubeadm stores in its cluster. Other
/// embedded configs are patches, or templates for other clusters.
const KUBEADM: &str = "kubeadm.k8s.io/ClusterConfiguration";
const KUBEADM_CONFIG_MAP: &str = "kubeadm-config";

/// The types of the Terraform resources that give a release. The host treats what it finds in a
/// resource as tentative unless it is told that the resource describes a cluster.
pub fn terraform_resources() -> impl Iterator<Item = &'static str> {
    let rows = DESCRIPTIONS.rows().filter(|row| cell(*row, "release").is_some());
    let types =
        rows.flat_map(|row| words(row, "kinds")).filter_map(|kind| kind.strip_prefix("terraform/"));
    types.filter(|name| *name != "module" && !name.starts_with("data."))
}

fn interests() -> Vec<Interest> {
    let objects = DESCRIPTIONS.rows().map(|row| {
        let interest = Interest::object().kinds(words(row, "kinds"));
        marks(row).take(1).fold(interest, |interest, mark| mark.narrow(interest))
    });
    let mut interests = vec![Interest::document().kinds([KUBEADM]).at("/kubernetesVersion")];
    for interest in objects {
        if !interests.contains(&interest) {
            interests.push(interest);
        }
    }
    interests
}

fn check(subject: &Subject, _: &mut Report) {
    let is_stored = subject.is_one_of(&[KUBEADM]) && subject.owner().name == KUBEADM_CONFIG_MAP;
    if subject.subject_kind() != SubjectKind::Object && !is_stored {
        return;
    }
    let matched = DESCRIPTIONS.rows().find_map(|row| Some((row, evidence(subject, row)?)));
    let Some((row, evidence)) = matched else { return };
    let observe = match row.get("cluster") {
        "managed" if subject.is_defaulted() => return,
        "tentative" => Subject::observe_tentatively,
        _ => Subject::observe,
    };

    let release = first_version(subject, row, "release");
    let platform = match cell(row, "platform") {
        Some(name) => Platform::named(name).map(|platform| (evidence, platform)),
        None => release.as_ref().and_then(|(value, _)| Some((*value, distribution(*value)?))),
    };
    if let Some((value, platform)) = platform {
        observe(subject, value, platform.observation());
    }
    if let Some((value, numbers)) = release {
        observe(subject, value, Observation::Release(numbers));
    }
    if let Some((value, numbers)) = first_version(subject, row, "node_release") {
        observe(subject, value, Observation::NodeRelease(numbers));
    }
}

fn marks(row: Row) -> impl Iterator<Item = Mark> {
    words(row, "marks").map(Mark::parse)
}

/// If the object matches a row of `descriptions.tsv`, returns the value to cite as evidence. That
/// is the first value that the row requires, or else `kind`. A Terraform resource has no `kind`
/// field, so there it is the whole resource.
fn evidence<'a>(subject: &'a Subject, row: Row) -> Option<Node<'a>> {
    if !words(row, "kinds").any(|kind| subject.identity().is_of_kind(kind)) {
        return None;
    }
    let found: Vec<_> = marks(row).map(|mark| mark.find(subject.root())).collect::<Option<_>>()?;
    Some(found.first().copied().or_else(|| subject.at("/kind")).unwrap_or(subject.root()))
}

/// The first value at the column's pointers that is a version, and its numbers.
fn first_version<'a>(subject: &'a Subject, row: Row, column: &str) -> Option<(Node<'a>, String)> {
    let mut values = words(row, column).flat_map(|path| subject.select(path));
    values.find_map(|value| Some((value, version::numbers(&value.scalar()?)?.into())))
}

/// The distribution whose suffix a version has. A hosted platform's suffix does not count, because
/// kubeadm and Cluster API install those builds only on the user's machines, as in EKS Anywhere.
fn distribution(version: Node<'_>) -> Option<Platform> {
    Platform::of_version(version.as_str()?).filter(|platform| !platform.is_hosted())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_well_formed() {
        for row in DESCRIPTIONS.rows() {
            let platform = cell(row, "platform");
            assert!(platform.is_none_or(|name| Platform::named(name).is_some()), "{row:?}");
            assert!(["this", "managed", "tentative"].contains(&row.get("cluster")), "{row:?}");
            assert!(row.get("source").starts_with("https://"), "{row:?}");
            let mut paths = ["marks", "release", "node_release"].map(|column| words(row, column));
            assert!(paths.iter_mut().flatten().all(|path| path.starts_with('/')), "{row:?}");
        }
    }

    /// A mark is a value that a row requires. Without one, the host would run the policy on every
    /// file with no kind, or on every Terraform module call.
    #[test]
    fn rows_for_common_kinds_have_a_mark() {
        for row in DESCRIPTIONS.rows() {
            let is_common =
                words(row, "kinds").any(|kind| ["/", "terraform/module"].contains(&kind));
            assert!(!is_common || marks(row).next().is_some(), "{row:?}");
        }
    }
}
