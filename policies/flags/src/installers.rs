//! Finds installers' settings in a subject. Known installers are listed in a table. For other
//! tools, a setting is recognised by its *shape*: the names of its keys.

use foghorn_installers::{Condition, Field, Override, SettingKind, Spelling, fields};
use foghorn_sdk::{Interest, Node, Subject};

use crate::name::lineage;
use crate::{Component, shapes};

/// The kinds of setting that can be recognised by shape. A value that the table lists as one of
/// these is never also matched by shape.
const SHAPED: [SettingKind; 8] = [
    SettingKind::Flags,
    SettingKind::ConfigFile,
    SettingKind::Gates,
    SettingKind::GateList,
    SettingKind::AdmissionPlugins,
    SettingKind::ProxyMode,
    SettingKind::CgroupMode,
    SettingKind::NodeImage,
];

/// The maximum number of values in one subject that may look like one kind of setting. No real
/// configuration comes close.
const MOST_SHAPES: usize = 2000;

/// A setting that was found in an installer's config, such as a list of kubelet flags or
/// kube-proxy's mode.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    /// The setting's value. If the installer's default applies, this is the mapping that omits the
    /// setting.
    pub node: Node<'a>,
    /// The component that the setting is for. `None` if it is for every component, or for the node.
    pub component: Option<Component>,
    /// The setting's row in the table of installers, or `None` if it was recognised only by the
    /// names of its keys.
    pub field: Option<&'static Field>,
    /// False if the setting may not take effect as written. Always false for a setting that was
    /// recognised only by the names of its keys.
    pub certain: bool,
}

impl<'a> Value<'a> {
    /// Returns the name of the mode or the node image that this setting chooses.
    pub fn choice(&self) -> Option<&'a str> {
        match self.field.map(|field| field.spelling) {
            Some(Spelling::Default { value }) => Some(value),
            Some(Spelling::Key) => self.node.key(),
            _ => self.node.as_str(),
        }
    }

    /// Returns whether the value selects this kube-proxy mode, in the way that its installer writes
    /// it.
    pub fn is_mode(&self, mode: &str) -> bool {
        self.choice().is_some_and(|choice| match self.field {
            Some(field) => choice == field.spell(mode),
            None => choice.eq_ignore_ascii_case(mode),
        })
    }

    /// Whether nothing is written, so that the installer chooses.
    pub fn is_default(&self) -> bool {
        self.field.is_some_and(is_default)
    }
}

fn is_default(field: &Field) -> bool {
    matches!(field.spelling, Spelling::Default { .. })
}

/// Returns a rule filter for the objects that use this installer field. A config may be embedded
/// too, so follow it with [`Interest::bare_or_embedded`].
pub fn interest(field: &Field) -> Interest {
    let interest = Interest::object().kinds(field.kinds.iter().copied());
    match field.path.rsplit_once('/').filter(|_| is_default(field)) {
        Some((block, key)) => interest.at(block).lacks_key(key),
        None => interest.at(field.path),
    }
}

/// Like [`interest`], but only for values that choose this mode.
pub fn interest_in_mode(field: &Field, mode: &str) -> Option<Interest> {
    match field.spelling {
        Spelling::Default { value } => (value == mode).then(|| interest(field)),
        Spelling::Key => field.has_key(mode).then(|| interest(field)),
        _ => Some(interest(field).one_of([field.spell(mode)])),
    }
}

/// Whether `field` can occur in this subject, judging by the subject's kind.
fn has_field(subject: &Subject, field: &Field) -> bool {
    !subject.is_pod() && (field.kinds.is_empty() || subject.is_one_of(field.kinds))
}

/// Returns each value in a subject that is this kind of setting: first those in the table, then
/// those recognised by shape. It leaves out a value that another field overrides, and a value for a
/// component that is not run.
pub fn values<'a>(subject: &'a Subject<'_>, kind: SettingKind) -> impl Iterator<Item = Value<'a>> {
    let mut shaped = if SHAPED.contains(&kind) { shapes::find(subject, kind) } else { Vec::new() };
    if shaped.len() > MOST_SHAPES {
        subject.give_up(format!("more than the limit of {MOST_SHAPES} values look like settings"));
        shaped.clear();
    }
    if !shaped.is_empty() {
        let listed_values = SHAPED.into_iter().flat_map(|kind| matches(subject, kind));
        for (field, value) in
            listed_values.filter(|(field, value)| !is_another_spelling(field, *value))
        {
            // The table decides about the values that it lists, even if it decides that they have
            // no effect.
            let is_listed = |node| value.holds(node) || Node::holds(node, value);
            shaped.retain(|&(node, _)| is_default(field) || !is_listed(node));
        }
    }
    let shaped = shaped.into_iter();
    listed(subject, kind).chain(shaped.map(|(node, component)| Value {
        node,
        component,
        field: None,
        certain: false,
    }))
}

/// Whether a common key such as `mode` has a value that this row's installer would not write, so
/// that it belongs to another tool.
fn is_another_spelling(field: &Field, value: Node<'_>) -> bool {
    let (Spelling::Capitals { prefix }, Some(mode)) = (field.spelling, value.as_str()) else {
        return false;
    };
    !mode.starts_with(prefix) || mode != mode.to_ascii_uppercase()
}

/// Returns the subset of [`values`] whose fields are listed in the installers' table.
pub fn listed<'a>(subject: &'a Subject<'_>, kind: SettingKind) -> impl Iterator<Item = Value<'a>> {
    matches(subject, kind).into_iter().filter_map(move |(field, node)| {
        let block = if is_default(field) { node } else { node.parent().unwrap_or(node) };
        let is_used = all_hold(field.only_if, subject, block)
            && (block == subject.root() && node == block || !is_unused(field, block));
        let certain = is_certain(field, subject, block);
        is_used.then_some(Value { node, component: field.component, field: Some(field), certain })
    })
}

/// Returns the values at the table's paths for this kind of setting.
fn matches<'a>(subject: &'a Subject<'_>, kind: SettingKind) -> Vec<(&'static Field, Node<'a>)> {
    let applicable: Vec<_> = fields(kind).filter(|field| has_field(subject, field)).collect();
    // Find the last key of every `/**/` path in a single pass, so that each path does not have to
    // search the whole subject.
    let searches = |field: &Field| field.path.starts_with("/**/");
    let searching: Vec<_> = applicable.iter().filter(|field| searches(field)).collect();
    let is_wanted = |key| searching.iter().any(|field| field.has_key(key));
    let keys: Vec<_> =
        subject.root().descendants().filter_map(Node::key).filter(|key| is_wanted(*key)).collect();
    let may_match = |field: &&Field| {
        !searches(field) || field.path.ends_with('*') || keys.iter().any(|key| field.has_key(key))
    };
    let select = |field: &'static Field| {
        let nodes = match field.path.rsplit_once('/').filter(|_| is_default(field)) {
            Some((path, key)) => {
                let blocks = subject.select(path).into_iter();
                blocks.filter(|block| block.is_map() && block.get(key).is_none()).collect()
            }
            None => subject.select(field.path),
        };
        nodes.into_iter().map(move |node| (field, node))
    };
    applicable.iter().copied().filter(may_match).flat_map(select).collect()
}

fn all_hold(conditions: &[Condition], subject: &Subject, block: Node<'_>) -> bool {
    conditions.iter().all(|condition| {
        let from = if condition.path.starts_with('/') { subject.root() } else { block };
        let passes = |value: Node| condition.test.passes(&value.scalar().unwrap_or_default());
        from.select(condition.path).into_iter().any(passes) == condition.holds
    })
}

fn is_certain(field: &Field, subject: &Subject, block: Node<'_>) -> bool {
    // A module's author may give any key any meaning.
    let is_guess = field.kinds.is_empty() && shapes::is_module(subject);
    !is_guess && field.certain_if.is_some_and(|conditions| all_hold(conditions, subject, block))
}

/// Whether a value, or the list that holds it, is certainly this kind of setting.
pub fn is_certainly(kind: SettingKind, subject: &Subject, node: Node<'_>) -> bool {
    let Some(value) = lineage(node).take(2).find(|value| value.key().is_some()) else {
        return false;
    };
    let (key, block) = (value.key().unwrap_or_default(), value.parent().unwrap_or(value));
    let has_its_place = |field: &Field| field.path.contains('*') || value.pointer() == field.path;
    fields(kind).any(|field| {
        field.has_key(key)
            && has_field(subject, field)
            && has_its_place(field)
            && is_certain(field, subject, block)
    })
}

/// Whether a node's provisioner writes the text under this key to disk, or runs it.
pub fn is_node_script(key: &str) -> bool {
    fields(SettingKind::NodeScript).any(|field| field.has_key(key))
}

fn is_unused(field: &Field, block: Node<'_>) -> bool {
    let winner = match field.overridden_by {
        Some(Override::Field(path)) => block.at(path),
        _ => None,
    };
    winner.is_some_and(|winner| !is_deleted(winner))
        || lineage(block).any(|holder| holder.get("create").and_then(Node::as_bool) == Some(false))
        || field.component.is_some_and(|component| is_switched_off(component, block))
}

/// Whether a value in a patch deletes its key.
pub fn is_deleted(value: Node<'_>) -> bool {
    value.is_null() || value.text("$patch") == Some("delete")
}

/// Whether the mapping that configures a component also tells the distribution not to run it.
fn is_switched_off(component: Component, block: Node<'_>) -> bool {
    let (k3s_option, rke2_name) = match component {
        Component::ApiServer => ("disable-apiserver", None),
        Component::ControllerManager => ("disable-controller-manager", None),
        Component::Scheduler => ("disable-scheduler", Some("scheduler")),
        Component::KubeProxy => ("disable-kube-proxy", Some("kubeProxy")),
        Component::Kubelet => return false,
    };
    let is_set_to = |key, value| block.get(key).and_then(Node::as_bool) == Some(value);
    // Cluster API's RKE2 kinds keep a list beside `agentConfig` and inside `serverConfig`.
    let spec = block.parent().and_then(Node::parent);
    let mut disabled = spec
        .into_iter()
        .flat_map(|spec| spec.items("serverConfig/disableComponents/kubernetesComponents"));
    is_set_to("disabled", true)
        || is_set_to("enabled", false)
        || is_set_to(k3s_option, true)
        || disabled.any(|name| rke2_name.is_some() && name.as_str() == rke2_name)
}
