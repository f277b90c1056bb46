//! Applies the version skew policy to a kubelet or a kube-proxy.

use foghorn_sdk::skew::{Skew, node_lag};
use foghorn_sdk::{Finding, NEWEST, Node, Report, Stage, Timeline};

use crate::version::Version;

/// One kubelet or kube-proxy.
pub struct NodeProgram<'a> {
    /// The program's name and version, for messages.
    pub name: String,
    /// The thing that the remedy tells the user to upgrade, such as "the node".
    pub unit: &'static str,
    /// The title of the task that upgrades it.
    pub action: &'static str,
    pub field: Node<'a>,
    pub version: Version,
    pub doubtful: bool,
}

impl NodeProgram<'_> {
    /// Reports the program as both too new and too old, each with its own timeline. The host keeps
    /// whichever finding applies to a target, if any. Returns the "too old" finding.
    pub fn report<'r>(&self, report: &'r mut Report) -> &'r mut Finding {
        let Self { name, unit, action, field, version, doubtful } = self;
        let (skew, lag) = (Skew::node(version.release()), node_lag(version.release()));
        let (last, beyond) = (skew.newest, skew.first_beyond());

        let effect =
            "outside the skew policy before {release}: it must not be newer than the API server";
        let remedy = format!("Upgrade the control plane to {} before {unit}.", skew.oldest);
        report
            .flag(*field, format!("{name} is too new for the control plane"), remedy)
            .timeline(Timeline::new().then(skew.oldest, Stage::Available).effect_only(effect))
            .likely_if(*doubtful)
            .action("Keep {subject} from running ahead of the control plane");

        let tense = if beyond > NEWEST { "expected to be " } else { "" };
        let effect = format!(
            "{tense}outside the skew policy from {{release}}: it may be at most {lag} minor releases \
             behind the API server"
        );
        let timeline = Timeline::new().then(beyond, Stage::Removed).effect_only(effect);
        let remedy = format!("Upgrade {unit} first, before the control plane goes past {last}.");
        report
            .flag(*field, format!("{name} is too old for the control plane"), remedy)
            .timeline(if beyond > NEWEST { timeline.planned() } else { timeline })
            .likely_if(*doubtful)
            .action(*action)
            .repeats_every(node_lag(last))
    }
}
