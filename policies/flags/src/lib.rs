//! Finds the flags given to Kubernetes components, wherever people write them.
//!
//! [`invocations`] finds the flags in a subject. [`interests`] and [`interests_about`] return the
//! interests that a rule needs to be given those subjects. Each place is found only once: a
//! container's flags belong to its pod, and all others to the object or document that holds them.
//! [`installers`] finds installers' other settings, and [`images`] finds node images.
//!
//! ```
//! use foghorn_flags::{Component, interests_about, invocations};
//! use foghorn_sdk::{Policy, Report, Rule, Subject, Timeline, json, testing};
//!
//! const PROFILING: Rule = Rule {
//!     id: "profiling",
//!     summary: "The scheduler serves profiles",
//!     manual: "The platform forbids profiling from Kubernetes 1.36.",
//!     sources: &["https://example.com/platform/changes"],
//!     timeline: Some(|| Timeline::new().removed("1.36")),
//!     interests: || interests_about(&[Component::Scheduler], &["profiling"]),
//!     check,
//! };
//!
//! fn check(subject: &Subject, report: &mut Report) {
//!     for run in invocations(subject).iter().filter(|run| run.component == Component::Scheduler) {
//!         if let Some(flag) = run.last("profiling").filter(|flag| flag.as_bool() == Some(true)) {
//!             flag.report(report, "profiling is on", "Set it to false.");
//!         }
//!     }
//! }
//!
//! const POLICY: Policy = Policy::new("platform", "1.0.0", &[PROFILING]);
//! let container = json!({"command": ["kube-scheduler", "--profiling"]});
//! let found = testing::pod(&POLICY, json!({"spec": {"containers": [container]}}));
//! assert_eq!(found[0].pointer, "/spec/containers/0/command/1");
//! ```

mod applied;
mod cluster;
mod command;
mod component;
mod configs;
mod container;
mod fields;
pub mod gate_settings;
mod gates;
pub mod images;
pub mod installers;
mod interests;
pub mod ipvs;
mod name;
mod nested;
mod options;
mod pflag;
pub mod proxy_mode;
pub mod scripts;
pub mod shapes;
pub mod shell;
pub mod source_line;
mod text;
mod variables;

use foghorn_sdk::{Finding, Node, Report, Subject};

pub use cluster::cluster_invocations;
pub use configs::{config_files, is_set};
pub use foghorn_installers::Component;
pub use gates::GateEntry;
pub use interests::{interests, interests_about, mentions, spellings};

/// Where an invocation is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenIn {
    /// A container's `command` and `args`, or a shell line in them.
    Container,
    /// A command line in other text: a script or a systemd unit.
    Script,
    /// A variable such as `KUBELET_EXTRA_ARGS`, in an environment file, a unit or a script.
    Environment,
    /// A field or an option of an installer, such as kubeadm's `extraArgs` or k3s's `kubelet-arg`.
    Installer,
}

/// One command that starts a component, or one list of flags that an installer adds to that
/// command.
#[derive(Clone, Debug)]
pub struct Invocation<'a> {
    /// The component that gets the flags.
    pub component: Component,
    /// The kind of place in which the flags are written.
    pub written_in: WrittenIn,
    /// The value that names the program, or that holds the flags.
    pub node: Node<'a>,
    /// The flags in the order written, including repeats.
    pub flags: Vec<Flag<'a>>,
    /// False if it may never run, as with a script in a ConfigMap.
    pub certain: bool,
    /// Whether this is the whole command line, so that a flag missing here is not given at all.
    pub complete: bool,
    /// Whether only the name of a key suggests that these are the component's flags. A flag or gate
    /// that no release has then probably belongs to another program.
    pub by_shape: bool,
    /// Whether the installer always passes `--config` itself.
    has_config_file: bool,
}

impl<'a> Invocation<'a> {
    /// Returns the last flag with this name, which is the flag that takes effect.
    pub fn last(&self, name: &str) -> Option<&Flag<'a>> {
        self.flags.iter().rfind(|flag| flag.name == name)
    }

    /// Returns whether this starts kube-proxy with a config file, in which case kube-proxy ignores
    /// the settings in its flags.
    pub fn is_overridden_by_file(&self) -> bool {
        let is_given = self.last("config").is_some_and(|flag| flag.value.as_deref() != Some(""));
        self.component == Component::KubeProxy && (is_given || self.has_config_file)
    }
}

/// A long flag. One-dash shorthands such as `-v` are left out.
#[derive(Clone, Debug)]
pub struct Flag<'a> {
    /// The name without its dashes. Each `_` is replaced with `-`, as the components do.
    pub name: String,
    /// Unquoted, with known variables filled in. None for a bare flag such as `--profiling`.
    pub value: Option<String>,
    /// The value to point at: an argument, a mapping's value, a `{name, value}` item or a text.
    pub node: Node<'a>,
    /// The flag as written, where `node` is a longer text.
    pub excerpt: Option<String>,
    /// False if the component may not get the flag as written. Always false in an uncertain
    /// invocation.
    pub certain: bool,
}

impl Flag<'_> {
    /// Its value, unless that still holds a variable or a template.
    pub fn literal(&self) -> Option<&str> {
        self.value.as_deref().filter(|value| !variables::is_unresolved(value))
    }

    /// Its value as Go reads a boolean flag: a bare flag is true.
    pub fn as_bool(&self) -> Option<bool> {
        self.value.as_deref().map_or(Some(true), go_bool)
    }

    /// Reports the flag with its excerpt. The finding is only likely unless the flag is certain.
    pub fn report<'r, S>(
        &self,
        report: &'r mut Report<'_, S>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> &'r mut Finding {
        let finding = report.flag(self.node, message, remedy).likely_if(!self.certain);
        finding.excerpt.clone_from(&self.excerpt);
        finding
    }
}

/// A text as Go's `strconv.ParseBool` reads it, which is how components read flags and gates.
pub fn go_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Every invocation of a component in a subject, leaving out the pods and documents inside it.
/// Past the limits on words and flags, it [gives up](Subject::give_up) on the subject.
pub fn invocations<'a>(subject: &'a Subject<'_>) -> Vec<Invocation<'a>> {
    let mut found = command::Found::default();
    if subject.is_pod() {
        container::read(subject, &mut found);
    } else if subject.identity().kind != "CustomResourceDefinition" {
        fields::read(subject, &mut found);
        text::read(subject, &mut found);
    }
    found.excess.into_iter().for_each(|reason| subject.give_up(reason));
    found.invocations
}
