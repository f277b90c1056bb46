//! The fields that hold settings.

use crate::{Component, Condition, Test};

/// The fields, grouped by what they set.
const GROUPS: &[(SettingKind, &[Field])] = include!(concat!(env!("OUT_DIR"), "/settings.rs"));

/// Returns the fields that hold one kind of setting, in the table's order.
pub fn fields(kind: SettingKind) -> impl Iterator<Item = &'static Field> + Clone {
    GROUPS.iter().find(|group| group.0 == kind).map_or(&[][..], |group| group.1).iter()
}

/// Where one installer keeps one setting.
#[derive(Debug)]
pub struct Field {
    /// The kinds that have this field, each as `Kind`, `group/Kind`, `/Kind` or `group/*`. Empty if
    /// any kind may have it.
    pub kinds: &'static [&'static str],
    /// The component that the setting is for. `None` if it is for every component, or for the node.
    pub component: Option<Component>,
    /// A pointer, in which `*` is any key or index and `**` any number of them.
    pub path: &'static str,
    /// How its value is written.
    pub spelling: Spelling,
    /// The setting that overrides this field, if any.
    pub overridden_by: Option<Override>,
    /// The conditions under which the installer uses the field.
    pub only_if: &'static [Condition],
    /// The conditions under which a finding about the field is certain. `None` if it is never
    /// certain.
    pub certain_if: Option<&'static [Condition]>,
}

impl Field {
    /// Whether `key` is the last key of the field's path.
    pub fn has_key(&self, key: &str) -> bool {
        self.path.strip_suffix(key).is_some_and(|rest| rest.ends_with('/'))
    }

    /// Returns a mode such as `ipvs` or `v1` as this field writes it.
    pub fn spell(&self, mode: &str) -> String {
        match self.spelling {
            Spelling::Capitals { prefix } => format!("{prefix}{}", mode.to_ascii_uppercase()),
            _ => mode.to_owned(),
        }
    }
}

/// What a field sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingKind {
    /// Flags that are added to a component's command line.
    Flags,
    /// A list of the installer's own options, some of which pass flags on.
    InstallerOptions,
    /// The content of a component's config file.
    ConfigFile,
    /// A mapping from feature gate to value, or `Gate=value` entries in a list or a string.
    Gates,
    /// The `name` of an item `{name, enabled, components}` in a list of feature gates.
    GateList,
    /// A list of admission plugins.
    AdmissionPlugins,
    /// kube-proxy's mode.
    ProxyMode,
    /// Arguments that are added to the kernel's command line.
    KernelArguments,
    /// Arguments that are taken off the kernel's command line.
    RemovedKernelArguments,
    /// The cgroup version of nodes: `v1` or `v2`.
    CgroupMode,
    /// The image, or family of images, that nodes boot.
    NodeImage,
    /// Text that a node's provisioner writes to disk or runs.
    NodeScript,
}

/// How a value is written. Flags may always be a mapping from name to value; these say how a list
/// or a string of them is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As Kubernetes writes it. An item of flags is `{name, value}` or `--name=value`.
    Plain,
    /// An item of flags is `name=value`, and needs no dashes.
    Undashed,
    /// Each item is one argument, so a flag's value may be the next item.
    Arguments,
    /// The items are joined with spaces, and split as a shell would.
    ShellWords,
    /// Each item is `{arg}`, whose text may end in k3d's `@server:*`.
    NodeFiltered,
    /// The field's key is the mode, which any value but null selects.
    Key,
    /// The field is absent, so the installer uses its default.
    Default {
        /// The value that the installer then uses.
        value: &'static str,
    },
    /// A mode in capitals, as in `IPVS` or `CGROUP_MODE_V1`.
    Capitals {
        /// The text before the mode, such as `CGROUP_MODE_`.
        prefix: &'static str,
    },
}

/// A setting that overrides a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// The config file that the installer always gives the component.
    ConfigFile,
    /// The field at this path from the same mapping, if it is set.
    Field(&'static str),
}
