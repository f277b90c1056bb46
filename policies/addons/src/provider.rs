//! Recognises an add-on that is installed as an EKS add-on.

use foghorn_sdk::{Interest, Node, Subject};

use crate::data::Addon;
use crate::fit::Switch;
use crate::installation::Installation;

/// For each tool: its kind, the path of an add-on's name, and the sibling key that holds the
/// version.
///
/// The schemas of ACK and Crossplane are in
/// <https://github.com/aws-controllers-k8s/eks-controller/tree/v1.20.0/config/crd/bases> and
/// <https://github.com/crossplane-contrib/provider-upjet-aws/tree/main/package/crds>.
const PLACES: [(&str, &str, &str); 7] = [
    ("eksctl.io/ClusterConfig", "/addons/*/name", "version"),
    ("terraform/aws_eks_addon", "/addon_name", "addon_version"),
    ("eks.services.k8s.aws/Addon", "/spec/name", "addonVersion"),
    ("eks.aws.upbound.io/Addon", "/spec/forProvider/addonName", "addonVersion"),
    ("eks.aws.m.upbound.io/Addon", "/spec/forProvider/addonName", "addonVersion"),
    ("AWSManagedControlPlane", "/spec/addons/*/name", "version"),
    ("AWSManagedControlPlaneTemplate", "/spec/template/spec/addons/*/name", "version"),
];

const MODULE: &str = "terraform/module";

/// The inputs of EKS modules whose keys are the names of add-ons.
const MODULE_INPUTS: [&str; 3] = ["/cluster_addons", "/addons", "/eks_addons"];

pub fn interests(names: &[&str]) -> Vec<Interest> {
    if names.is_empty() {
        return Vec::new();
    }
    let names = || names.iter().copied();
    let places =
        PLACES.map(|(kind, path, _)| Interest::object().kinds([kind]).at(path).one_of(names()));
    places
        .into_iter()
        .chain([Interest::object().kinds([MODULE]).at("/*").has_key(names())])
        .collect()
}

/// Finds each declaration of one of these EKS add-ons. Returns its version field, or its name field
/// if it has no version.
pub fn declarations<'a>(names: &[&str], subject: &'a Subject) -> Vec<Node<'a>> {
    let is_named = |name: Option<&str>| name.is_some_and(|name| names.contains(&name));
    let mut found = Vec::new();
    for (_, path, key) in PLACES.iter().filter(|(kind, ..)| subject.is_one_of(&[kind])) {
        let named = subject.select(path).into_iter().filter(|name| is_named(name.as_str()));
        found.extend(
            named.map(|name| name.parent().and_then(|entry| entry.get(key)).unwrap_or(name)),
        );
    }
    if subject.is_one_of(&[MODULE]) {
        let inputs = MODULE_INPUTS.iter().filter_map(|path| subject.at(path));
        let named =
            inputs.flat_map(Node::children).filter(|entry| entry.is_map() && is_named(entry.key()));
        found.extend(named.map(|entry| entry.get("addon_version").unwrap_or(entry)));
    }
    found
}

pub fn installations<'a>(addon: &Addon, subject: &'a Subject) -> Vec<Installation<'a>> {
    let is_terraform = subject.is_one_of(&["terraform/*"]);
    // In a live cluster, Crossplane's Addon usually belongs to another cluster. The host already
    // knows this about the other kinds, because they are in the table of installers.
    let is_live_crossplane =
        subject.is_defaulted() && subject.identity().group().ends_with(".upbound.io");
    let doubtful = is_live_crossplane || (is_terraform && !terraform_creates(subject.root()));
    let installation = |field: Node<'a>| Installation {
        field,
        version: field.as_str().and_then(|text| addon.version(text)),
        doubtful,
        switch: Switch::Unknown,
        process: None,
    };
    declarations(addon.provider_names, subject).into_iter().map(installation).collect()
}

/// Whether a Terraform resource or module is certainly created, given its `count`, `for_each` and `create`.
fn terraform_creates(block: Node) -> bool {
    let is_positive = |count: Node| {
        count.scalar().and_then(|text| text.parse::<u64>().ok()).is_some_and(|count| count > 0)
    };
    block.get("count").is_none_or(is_positive)
        && block.get("for_each").is_none_or(|items| items.children().next().is_some())
        && block.get("create").is_none_or(Node::is_true)
}
