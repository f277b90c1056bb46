//! The fields that hold settings.

use crate::{Component, Condition, Test};

/// The fields, grouped by what they set.
const GROUPS: &[(SettingKind, &[Field])] = include!(concat!(env!("OUT_DIR"), "/settings.rs"));

/// The fields that set one thing, in the table's order.
pub fn fields(says: SettingKind) -> impl Iterator<Item = &'static Field> + Clone {
    GROUPS.iter().find(|group| group.0 == says).map_or(&[][..], |group| group.1).iter()
}

/// Where one installer keeps one setting.
#[derive(Debug)]
pub struct Field {
    /// The kinds that have it, as a policy's interests name them. Empty if anything may.
    pub kinds: &'static [&'static str],
    /// Whose setting it is. None if it is every component's, or the node's.
    pub component: Option<Component>,
    /// A pointer, in which `*` is any key or index and `**` any number of them.
    pub path: &'static str,
    /// How its value is written.
    pub spelling: Spelling,
    /// What wins over it.
    pub overridden_by: Option<Override>,
    /// What must hold for the installer to use it.
    pub only_if: &'static [Condition],
    /// What must hold for a finding about it to be certain. None if it never is.
    pub certain_if: Option<&'static [Condition]>,
}

impl Field {
    /// Whether this is the last key of its path.
    pub fn has_key(&self, key: &str) -> bool {
        self.path.strip_suffix(key).is_some_and(|rest| rest.ends_with('/'))
    }

    /// How it writes a mode, such as `ipvs` or `v1`.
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
    /// The row stands for the field's absence.
    Default {
        /// What the installer then takes.
        value: &'static str,
    },
    /// A mode in capitals, as in `IPVS` or `CGROUP_MODE_V1`.
    Capitals {
        /// What comes before the mode.
        prefix: &'static str,
    },
}

/// What wins over a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// The config file that the installer always gives the component.
    ConfigFile,
    /// The field at this path from the same mapping, if it is set.
    Field(&'static str),
}
