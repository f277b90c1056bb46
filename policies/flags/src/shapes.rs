//! Recognises the settings of tools that are not in the table of installers, by the names of their
//! keys alone.

use std::cell::LazyCell;

use foghorn_installers::{NodeImage, SettingKind, describes_cluster, is_component_config};
use foghorn_sdk::{Interest, Node, Subject};

use crate::name::{Name, Words, key_of, lineage};
use crate::{Component, scripts};

const FLAGS: &[&str] = &["args", "arg", "arguments", "flags", "opts", "options"];
const GATES: &[&str] = &["feature-gates", "featuregates"];
const CONFIG: &[&str] = &["config", "configuration"];
const PLUGINS: &[&str] = &["enable-admission-plugins", "disable-admission-plugins"];
const CGROUP_MODE: &[&str] = &["cgroup-mode", "cgroup-version", "cgroups-mode", "cgroups-version"];

/// Words that may stand between a component and its setting, as in `kubelet.extraArgs`.
const FILLERS: &[&str] =
    &["extra", "additional", "custom", "config", "configuration", "settings", "spec", "values"];

pub(crate) const KUBE_PROXY: &[&str] = &["kube-proxy", "kubeproxy"];
const API_SERVER: &[&str] = &["api-server", "apiserver"];

/// For each component: the names that only it has, and the names that other products use too.
const NAMES: [(Component, &[&str], &[&str]); 5] = [
    (Component::Kubelet, &["kubelet"], &[]),
    (Component::KubeProxy, KUBE_PROXY, &[]),
    (Component::ApiServer, &["kube-apiserver", "kube-api-server", "kube-api"], API_SERVER),
    (
        Component::ControllerManager,
        &["kube-controller-manager", "kube-controller"],
        &["controller-manager"],
    ),
    (Component::Scheduler, &["kube-scheduler"], &["scheduler"]),
];

/// Words for Kubernetes as a whole.
pub(crate) const KUBERNETES: &[&str] =
    &["kubernetes", "kube", "k8s", "k3s", "rke2", "minikube", "cluster-configuration"];

/// Other things that have a proxy mode and can use IPVS.
pub(crate) const BALANCERS: &[&str] =
    &["router", "vip", "keepalived", "haproxy", "balancer", "loadbalancer", "lb", "lvs"];

const IMAGE: &[&str] = &["image", "ami", "os", "template", "box"];
pub(crate) const NODE: &[&str] =
    &["node", "nodes", "worker", "workers", "master", "masters", "control-plane"];

/// The keys under which an object of any kind is searched for a component's settings.
const BLOCKS: [(Component, &[&str]); 5] = [
    (Component::Kubelet, &["kubelet", "kubeletArgs", "kubeletExtraArgs", "kubeletConfig"]),
    (Component::KubeProxy, &["kubeProxy", "kubeProxyArgs"]),
    (Component::ApiServer, &["apiServer", "kubeAPIServer", "kubeApiServer"]),
    (Component::ControllerManager, &["kubeControllerManager"]),
    (Component::Scheduler, &["kubeScheduler"]),
];

/// The prefixes of such keys in free-form data, where names vary more.
const KEY_STARTS: &[&str] = &[
    "kube",
    "Kube",
    "KUBE",
    "k8s",
    "k3s",
    "rke",
    "apiserver",
    "apiServer",
    "api_server",
    "extraKube",
    "extra_kube",
    "additional_kube",
    "custom_kube",
    "default_kube",
    "node_kube",
    "worker_kube",
    "workerKube",
    "agent_kube",
    "server_kube",
    "master_kube",
    "control_plane_kube",
];

/// The kinds whose content has no schema: files and text with no kind, Helm values and modules.
pub const FREE_FORM: [&str; 4] = ["/", "terraform/module", "HelmRelease", "Application"];

/// Returns rule filters for the flags, gates and config files of these components that are
/// recognised only by the names of their keys.
pub fn interests(components: &[Component]) -> impl Iterator<Item = Interest> {
    let blocks = BLOCKS.iter().filter(|(owner, _)| components.contains(owner));
    let blocks = blocks.flat_map(|(_, keys)| *keys);
    let free_form = Interest::object().kinds(FREE_FORM).at("/**").has_key(KEY_STARTS.to_vec());
    let interests =
        blocks.map(|key| Interest::object().at(format!("/**/{key}"))).chain([free_form]);
    interests.flat_map(|interest| interest.outside_parts().bare_or_embedded())
}

/// Returns the values whose names suggest this kind of setting, each with the component that it is
/// for.
pub(crate) fn find<'a>(
    subject: &'a Subject<'_>,
    kind: SettingKind,
) -> Vec<(Node<'a>, Option<Component>)> {
    let identity = subject.identity();
    // Components' own config files have a fixed schema, which the table covers completely.
    if is_component_config(&identity.api_version, &identity.kind) {
        return Vec::new();
    }
    let about_kubernetes = LazyCell::new(|| is_about_kubernetes(subject));
    let shaped = |node: Node<'a>| match kind {
        SettingKind::Flags
        | SettingKind::Gates
        | SettingKind::ConfigFile
        | SettingKind::AdmissionPlugins => of_component(node, kind),
        SettingKind::ProxyMode => {
            is_proxy_mode(subject, node, || *about_kubernetes).then_some(Some(Component::KubeProxy))
        }
        SettingKind::CgroupMode => {
            is_cgroup_mode(subject, node, || *about_kubernetes).then_some(None)
        }
        SettingKind::NodeImage => {
            is_node_image(subject, node, || *about_kubernetes).then_some(None)
        }
        _ => None,
    };
    let found = scripts::settings(subject).filter_map(|node| Some((node, shaped(node)?)));
    found.filter(|(node, _)| !lineage(*node).skip(1).any(is_disabled)).collect()
}

/// Whether a mapping switches off the thing that it configures, as with `enabled: false`.
pub(crate) fn is_disabled(block: Node<'_>) -> bool {
    block.is_map()
        && block.children().take(200).any(|field| match field.key() {
            Some("enabled" | "create") => field.as_bool() == Some(false),
            Some("disabled") => field.is_true(),
            _ => false,
        })
}

/// Whether a value's key has one of these endings. This cheap test avoids building a [`Name`] for
/// most values.
fn ends_in(node: Node<'_>, endings: &[&str]) -> bool {
    key_of(node).is_some_and(|key| endings.iter().any(|end| scripts::ends_in_any_case(key, end)))
}

/// If a value is a component's flags, gates, config file or plugins, returns that component.
/// `Some(None)` means every component.
fn of_component(node: Node<'_>, kind: SettingKind) -> Option<Option<Component>> {
    let (nouns, endings): (_, &[&str]) = match kind {
        SettingKind::Flags => (FLAGS, FLAGS),
        SettingKind::Gates => (GATES, &["gates"]),
        SettingKind::ConfigFile if node.is_map() => (CONFIG, CONFIG),
        SettingKind::AdmissionPlugins => (PLUGINS, &["plugins"]),
        _ => return None,
    };
    let names_owner = kind == SettingKind::Flags
        && node.parent().is_some_and(|holder| ends_in(holder, FLAGS))
        && !ends_in(node, FLAGS);
    if !names_owner && !ends_in(node, endings) {
        return None;
    }
    let name = Name::of_node([], node);
    // The last key may name the component itself, as in `extraArgs: {kubelet: [...]}`.
    let owner = if names_owner { name.words() } else { name.words().before(nouns)?.trim(FILLERS) };
    if kind == SettingKind::Gates && owner.ends_with(KUBERNETES) {
        return Some(None);
    }
    // A bare `proxy`, as in Juju's `proxy-extra-args`, means kube-proxy if the flags include
    // `proxy-mode`. No other proxy has that flag.
    let sets_mode = || node.descendants().any(|part| mentions(part, "proxy-mode"));
    if kind == SettingKind::Flags && owner.ends_with(&["proxy"]) && sets_mode() {
        return Some(Some(Component::KubeProxy));
    }
    let (component, ..) = NAMES.into_iter().find(|(_, distinct_names, shared)| {
        owner.before(distinct_names).is_some_and(|rest| !rest.ends_with(&["virtual"]))
            || means_kubernetes_component(owner, shared, node, kind)
    })?;
    // Only a kubelet's config is commonly kept as a mapping under such a name.
    (kind != SettingKind::ConfigFile || component == Component::Kubelet).then_some(Some(component))
}

fn mentions(node: Node<'_>, word: &str) -> bool {
    [node.key(), node.as_str()].into_iter().flatten().any(|text| text.contains(word))
}

/// Whether an ambiguous name such as `scheduler` means the Kubernetes component, judging by the
/// keys around it and its contents.
fn means_kubernetes_component(
    owner: Words<'_>,
    shared: &[&str],
    node: Node<'_>,
    kind: SettingKind,
) -> bool {
    let Some(before) = owner.before(shared).map(|rest| rest.trim(FLAGS).trim(FILLERS)) else {
        return false;
    };
    let has_neighbour = |phrases: &[&str]| {
        let near = lineage(node).skip(1).take(2).flat_map(|block| block.children().take(200));
        near.filter_map(Node::key).any(|key| {
            let name = Name::of_keys([key]);
            name.words().trim(FLAGS).trim(GATES).trim(FILLERS).ends_with_key(phrases)
        })
    };
    let sets_gates_or_plugins = || {
        kind != SettingKind::Flags
            || node.descendants().any(|part| {
                mentions(part, "feature-gates") || mentions(part, "able-admission-plugins")
            })
    };
    before.ends_with(KUBERNETES)
        || before.ends_with(&["kubeadm", "control-plane"])
        || (owner.ends_with_key(shared)
            && (has_neighbour(&["kubelet", "kube-proxy", "kubeproxy"])
                || (has_neighbour(API_SERVER) && has_neighbour(&["controller-manager"]))
                || (shared == API_SERVER && sets_gates_or_plugins())))
}

fn is_proxy_mode(subject: &Subject, node: Node<'_>, about_kubernetes: impl Fn() -> bool) -> bool {
    if node.as_str().is_none() || !ends_in(node, &["mode"]) {
        return false;
    }
    // An add-on's values do not mention kube-proxy. Only the object's name or the key that holds
    // the values does.
    let holders = subject.pointer().split('/').filter(|key| key.parse::<usize>().is_err());
    let (by_place, by_name) =
        (Name::of_node(holders, node), Name::of_node([subject.identity().name.as_str()], node));
    let is_named = |name: &Name| {
        let owner = name.words().before(&["mode"]).map(|rest| rest.trim(FILLERS));
        owner.is_some_and(|owner| {
            owner.ends_with(KUBE_PROXY)
                || owner.before(&["proxy"]).is_some_and(|rest| rest.ends_with(KUBE_PROXY))
        })
    };
    if is_named(&by_place) || is_named(&by_name) {
        return true;
    }
    let is_ipvs = node.as_str().is_some_and(|mode| mode.eq_ignore_ascii_case("ipvs"));
    let root = subject.root();
    let is_config = || {
        subject.at("/mode") == Some(node) && root.get("ipvs").or(root.get("ipvsConfig")).is_some()
    };
    let is_proxy = || {
        let Some(owner) = by_place.words().before(&["proxy-mode"]) else { return false };
        // A block named `proxy` could be any proxy's.
        let is_one_key = key_of(node).is_some_and(|key| key.len() > "mode".len());
        let is_placed = owner.has(KUBERNETES) || owner.has(&["network", "networking", "talos"]);
        (is_one_key || is_placed) && about_kubernetes()
    };
    is_ipvs
        && !by_place.words().has(BALANCERS)
        && !by_name.words().has(BALANCERS)
        && (is_config() || is_proxy())
}

fn is_cgroup_mode(subject: &Subject, node: Node<'_>, about_kubernetes: impl Fn() -> bool) -> bool {
    if !ends_in(node, &["mode", "version"]) {
        return false;
    }
    let identity = subject.identity();
    let name = Name::of_node([], node);
    // A workload's setting only says which version the workload expects. It does not change how a
    // node boots.
    let is_of_nodes = identity.kind.is_empty()
        || identity.group() == "terraform"
        || describes_cluster(&identity.api_version, &identity.kind)
        || name.words().has(NODE)
        || name.words().has(&["machine", "pool", "kubelet", "os"]);
    name.words().ends_with(CGROUP_MODE) && is_of_nodes && about_kubernetes()
}

fn is_node_image(subject: &Subject, node: Node<'_>, about_kubernetes: impl Fn() -> bool) -> bool {
    let Some((key, image)) = image_in(node) else { return false };
    // Skip a lookup table from image types to addresses, which does not choose an image.
    if !image.keys.is_empty() {
        return !NodeImage::is_name(key);
    }
    let identity = subject.identity();
    let (field_name, name) =
        (Name::of_node([], node), Name::of_node([identity.name.as_str()], node));
    let is_cluster =
        describes_cluster(&identity.api_version, &identity.kind) && !is_module(subject);
    // A machine in Terraform is often named after its distribution, as in `k3s_server`.
    let is_named_for_kubernetes = identity.group() == "terraform"
        && !is_module(subject)
        && (name.words().has(KUBERNETES) || name.words().has(&["rke", "rancher"]));
    // SUSE's `chost` images are made to run containers and nothing else.
    let runs_containers = || mentions(node, "-chost") || about_kubernetes();
    names_image(field_name.words())
        && !name.words().has(&["bastion"])
        && (is_cluster || is_named_for_kubernetes || (name.words().has(NODE) && runs_containers()))
}

/// Whether a name such as `worker_image_id` or `source_image_reference.offer` is that of an image.
pub(crate) fn names_image(name: Words<'_>) -> bool {
    name.trim(&["name", "family", "type", "id", "sku", "offer", "reference"]).ends_with(IMAGE)
}

/// The image that a value names, and the key of the value or of the list that holds it.
pub(crate) fn image_in(node: Node<'_>) -> Option<(&str, &'static NodeImage)> {
    let value = node.as_str()?;
    let key = key_of(node).or_else(|| node.parent().and_then(key_of))?;
    // A list of allowed values chooses none of them.
    let is_choice = ["enum", "AllowedValues", "allowedValues", "options"].contains(&key);
    Some((key, NodeImage::named(key, value).filter(|_| !is_choice)?))
}

pub(crate) fn is_module(subject: &Subject) -> bool {
    subject.is("terraform", "module")
}

/// Returns whether the subject is a Kubernetes object, or has something in it that is named after
/// Kubernetes.
pub(crate) fn is_about_kubernetes(subject: &Subject) -> bool {
    let identity = subject.identity();
    let mentions = |text: &str| {
        let name = Name::of_keys([text]);
        let others = ["kubelet", "kubeadm", "cluster", "eks", "gke", "aks", "cni", "pod"];
        name.words().has(KUBERNETES) || name.words().has(&others)
    };
    let source = subject.root().text("source");
    (!identity.kind.is_empty() && identity.group() != "terraform")
        || [identity.kind.as_str(), &identity.name].into_iter().chain(source).any(mentions)
        || subject.root().descendants().take(2000).filter_map(Node::key).any(mentions)
}

/// The modes that a command gives kube-proxy, as in `KUBE_PROXY_MODE=ipvs`, in a Helm parameter, in
/// an add-on's values, or in an edit of its ConfigMap.
pub fn proxy_modes_in(line: scripts::Line<'_>) -> impl Iterator<Item = &str> {
    let names_it = |code: &str| {
        let code = code.to_ascii_lowercase();
        ["kube-proxy", "kubeproxy", "kube_proxy"].iter().any(|name| code.contains(name))
    };
    let is_near =
        scripts::code_lines(line.text).any(names_it) && !line.text.contains("--disable-kube-proxy");
    let modes = line.assignments().filter(move |(name, _)| {
        if !scripts::ends_in_any_case(name, "mode") {
            return false;
        }
        let words = Name::of_keys([*name]);
        let owner = words.words().before(&["mode"]).map(|owner| owner.trim(FILLERS));
        let is_of_a_proxy = owner.is_some_and(|owner| owner.ends_with(&["proxy", "kubeproxy"]));
        // In a sed script such as `s/old/mode: ipvs/`, the key is the text after the name's last
        // slash.
        let is_bare = name.rsplit('/').next() == Some("mode");
        let is_kube_proxy_variable = || {
            let script = line.node.as_str().unwrap_or_default();
            name.eq_ignore_ascii_case("proxy_mode")
                && ["kube", "KUBE", "k8s", "K8S"].iter().any(|word| script.contains(word))
        };
        (is_near && (is_bare || is_of_a_proxy)) || is_kube_proxy_variable()
    });
    modes.map(|(_, mode)| mode.split('/').next().unwrap_or(mode))
}
