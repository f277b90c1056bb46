//! Every place in which kube-proxy's mode is chosen.

use foghorn_installers::{SettingKind, Spelling, fields};
use foghorn_sdk::{Interest, Node, Subject};

use crate::ipvs::IPVS;
use crate::{
    Component, Invocation, installers, invocations, ipvs, mentions, scripts, shapes, spellings,
};

/// The API group of kube-proxy's config.
pub const CONFIG_GROUP: &str = "kubeproxy.config.k8s.io";
/// The kind of kube-proxy's config.
pub const CONFIG_KIND: &str = "KubeProxyConfiguration";
/// Embedded text with no `kind` has one of these words if it chooses a mode.
pub const EMBEDDED_WORDS: &[&str] =
    &["kube-proxy", "kubeProxy", "kube_proxy", "proxyMode", "mode: ipvs"];

/// A place where kube-proxy's mode is chosen.
#[derive(Debug)]
pub struct Choice<'a> {
    /// The value that a finding points at.
    pub node: Node<'a>,
    /// The words that choose the mode, if `node` is a longer text.
    pub excerpt: Option<String>,
    /// False if kube-proxy may not end up in this mode.
    pub certain: bool,
    /// Whether no mode is written, and this one is the installer's default.
    pub is_default: bool,
    /// The feature gates that the same config file or command line turns on.
    pub gates_on: Vec<String>,
}

impl<'a> Choice<'a> {
    fn new(node: Node<'a>, certain: bool) -> Self {
        Self { node, excerpt: None, certain, is_default: false, gates_on: Vec::new() }
    }
}

/// Returns rule filters for every object, pod or document that may [choose](choices) this mode.
pub fn interests(mode: &str) -> Vec<Interest> {
    // In all other fields the mode is a string value, which the search for mentions already finds.
    let unwritten = fields(SettingKind::ProxyMode)
        .filter(|field| matches!(field.spelling, Spelling::Key | Spelling::Default { .. }))
        .filter_map(|field| installers::interest_in_mode(field, mode));
    let flag = spellings("proxy-mode");
    let mut interests =
        Vec::from_iter(mentions(&flag, &[flag.as_slice(), &[mode.into()]].concat()));
    interests.extend(unwritten.flat_map(Interest::bare_or_embedded));
    if mode == IPVS {
        interests.extend(shapes::interests(&[Component::KubeProxy]).chain(ipvs::interests()));
    }
    interests
}

/// Each value in a subject that chooses this mode.
pub fn choices<'a>(subject: &'a Subject<'_>, mode: &str) -> Vec<Choice<'a>> {
    // kind's patches have no apiVersion. Nothing else in kube-proxy's own config chooses a mode.
    if subject.is(CONFIG_GROUP, CONFIG_KIND) || subject.is("", CONFIG_KIND) {
        let field = subject.at("/mode").filter(|field| field.as_str() == Some(mode));
        let gates = subject.select("/featureGates/*").into_iter().filter(|gate| gate.is_true());
        let gates_on = gates.filter_map(Node::key).map(String::from).collect();
        return Vec::from_iter(field.map(|field| Choice { gates_on, ..Choice::new(field, true) }));
    }
    let mut choices = Vec::new();
    for value in
        installers::values(subject, SettingKind::ProxyMode).filter(|value| value.is_mode(mode))
    {
        let choice = Choice::new(value.node, value.certain);
        choices.push(Choice { is_default: value.is_default(), ..choice });
    }
    if mode == IPVS {
        let mut switches = ipvs::switches(subject);
        switches.retain(|switch| choices.iter().all(|choice| choice.node != *switch));
        choices.extend(switches.into_iter().map(|switch| Choice::new(switch, false)));
    }
    for (script, word) in in_commands(subject, mode) {
        choices.push(Choice { excerpt: Some(word.into()), ..Choice::new(script, false) });
    }
    for run in runs_on_flags(subject) {
        if let Some(flag) = run.last("proxy-mode").filter(|flag| flag.literal() == Some(mode)) {
            choices.push(Choice {
                excerpt: flag.excerpt.clone(),
                gates_on: run.gates_on().map(String::from).collect(),
                ..Choice::new(flag.node, flag.certain)
            });
        }
    }
    choices
}

/// Returns the invocations of kube-proxy whose mode is decided by their flags, and not by a config
/// file.
pub fn runs_on_flags<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Invocation<'a>> {
    invocations(subject).into_iter().filter(|run| {
        let cleans = run.last("cleanup").is_some_and(|flag| flag.as_bool() == Some(true));
        run.component == Component::KubeProxy && !run.is_overridden_by_file() && !cleans
    })
}

/// Where a script chooses a mode by other means than kube-proxy's flag.
fn in_commands<'a>(subject: &'a Subject<'_>, mode: &str) -> Vec<(Node<'a>, &'a str)> {
    let lines = scripts::command_lines(subject);
    let chosen = lines.filter_map(|line| Some((line.node, shapes::proxy_modes_in(line).last()?)));
    let mut chosen: Vec<_> = chosen.filter(|(_, word)| word.eq_ignore_ascii_case(mode)).collect();
    chosen.dedup_by_key(|(script, _)| *script);
    if mode == IPVS {
        let mut others = ipvs::in_scripts(subject);
        others.retain(|(script, _)| chosen.iter().all(|(known, _)| known != script));
        chosen.append(&mut others);
    }
    if !chosen.is_empty() {
        // Leave `--proxy-mode` flags to the caller, which also checks whether `--config` overrides
        // them.
        for run in invocations(subject) {
            let flags = run.flags.iter().filter(|flag| flag.name == "proxy-mode");
            flags.for_each(|flag| chosen.retain(|(script, _)| *script != flag.node));
        }
    }
    chosen
}
