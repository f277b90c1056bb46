//! Finds unusual ways to choose kube-proxy's ipvs mode: a switch such as `enable_ipvs`, an edit of
//! a saved config, or a line of source code. The search relies on the word `ipvs`, which has few
//! other meanings.

use std::cell::LazyCell;

use foghorn_sdk::{Interest, Node, Subject};

use crate::name::{Name, Words, key_of, lineage};
use crate::scripts::{self, Line};
use crate::shapes::{self, BALANCERS, KUBE_PROXY, KUBERNETES};
use crate::source_line::SourceLine;

pub(crate) const IPVS: &str = "ipvs";

/// Words that may follow `ipvs` in the name of a switch.
const SWITCH_ENDINGS: &[&str] = &["enable", "enabled", "mode", "proxy", "kube", "on"];

/// Words that make a name a switch, wherever the setting is.
const VERBS: &[&str] = &["enable", "enabled", "use", "mode"];

/// Words that make a switch about something else, such as kernel modules or metrics.
const OTHER_PURPOSES: &str = "disable no not skip load install module modules modprobe kernel sysctl \
    package packages collector collectors metrics exporter monitor monitoring plugins inputs clean \
    cleanup clear flush reset check has is found can support supports supported";

/// Commands with which scripts rewrite a config file, as in `sed s/iptables/ipvs/`.
const EDITORS: &[&str] = &["sed", "gsed", "perl", "yq", "jq"];

/// Returns rule filters for settings such as `enable_ipvs: true`, which [`switches`] finds.
pub fn interests() -> impl Iterator<Item = Interest> {
    let keys = ["ipvs", "IPVS", "enableIPVS", "enableIpvs", "ipvsEnabled", "useIPVS", "useIpvs"];
    let in_objects = keys.map(|key| Interest::object().at(format!("/**/{key}")));
    let in_objects = in_objects.into_iter().flat_map(|key| key.outside_parts().bare_or_embedded());
    // A variable's name can have any prefix, so match every true value. These kinds occur only in
    // files, so this does not slow admission.
    let in_files = Interest::object().kinds(["/", "terraform/*"]).at("/**").outside_parts();
    in_objects.chain([in_files.one_of(["true", "True", "yes"])])
}

fn is_on(value: &str) -> bool {
    ["true", "yes", "1"].iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// Whether a name such as `cluster_ipvs` or `ipvs.enabled` is that of a switch for IPVS.
fn names_switch(name: Words<'_>) -> bool {
    name.trim(SWITCH_ENDINGS).ends_with(&[IPVS]) && !has_other_purpose(name)
}

fn has_other_purpose(name: Words<'_>) -> bool {
    name.has(BALANCERS) || OTHER_PURPOSES.split(' ').any(|word| name.has(&[word]))
}

/// The switches that are on, such as `cluster_ipvs = true` or `kubeProxy: {ipvs: true}`.
pub fn switches<'a>(subject: &'a Subject<'_>) -> Vec<Node<'a>> {
    let about_kubernetes = LazyCell::new(|| shapes::is_about_kubernetes(subject));
    let about_balancers = LazyCell::new(|| {
        let mut keys = subject.root().descendants().take(2000).filter_map(Node::key);
        keys.any(|key| Name::of_keys([key]).words().has(BALANCERS))
    });
    let mentions_ipvs =
        |node: Node| key_of(node).is_some_and(|key| key.to_ascii_lowercase().contains(IPVS));
    let is_switch = |node: &Node| {
        let is_on = node.is_true() || node.as_str().is_some_and(|text| text != "1" && is_on(text));
        if !is_on || !lineage(*node).take(2).any(mentions_ipvs) {
            return false;
        }
        let identity = subject.identity();
        let (name, owner) = (Name::of_node([], *node), Name::of_keys([&*identity.kind]));
        let (name, key) = (name.words(), Name::of_keys(key_of(*node)));
        let is_placed = [name, owner.words()].iter().any(|words| {
            words.has(KUBERNETES) || words.has(&["proxy", "kubeproxy", "cluster", "network"])
        });
        let has_verb = key.words().has(VERBS) && key.words().has(&[IPVS]);
        names_switch(name)
            && (is_placed || has_verb)
            && (*about_kubernetes || name.has(KUBE_PROXY) || (has_verb && !*about_balancers))
            && !Name::of_keys([&*identity.name]).words().has(BALANCERS)
            && !lineage(*node).skip(1).any(shapes::is_disabled)
            && !lineage(*node).skip(1).take(2).any(names_a_mode)
    };
    scripts::settings(subject).filter(is_switch).collect()
}

/// Whether a mapping names a mode explicitly. That overrides a switch in the same mapping.
fn names_a_mode(block: Node<'_>) -> bool {
    block.children().take(200).any(|field| {
        field.key().is_some_and(|key| scripts::ends_in_any_case(key, "mode"))
            && matches!(field.as_str(), Some(IPVS | "iptables" | "nftables"))
    })
}

/// Returns the scripts and Ansible edits that choose ipvs mode, each with the word that chooses it.
pub fn in_scripts<'a>(subject: &'a Subject<'_>) -> Vec<(Node<'a>, &'a str)> {
    let is_edit = |node: &Node| {
        matches!(node.key(), Some("replace" | "line"))
            && node.parent().is_some_and(|task| task.text("state") != Some("absent"))
    };
    let scripts = scripts::texts(subject).map(|script| (script, false));
    let edits = scripts::settings(subject).filter(is_edit).map(|edit| (edit, true));
    let chosen = scripts.chain(edits).filter_map(|(node, is_edit)| {
        let text = node.as_str()?.to_ascii_lowercase();
        text.contains(IPVS).then_some(())?;
        // An Ansible task names the edited file in a sibling key.
        let beside = node.parent().filter(|_| is_edit).into_iter().flat_map(Node::children);
        let code = scripts::code_lines(&text).chain(beside.filter_map(Node::as_str));
        let code = Vec::from_iter(code).join("\n");
        let has = |words: &[&str]| words.iter().any(|word| code.contains(word));
        if !has(&["kube", "k8s", "k3s", "rke"]) || has(&["--disable-kube-proxy"]) {
            return None;
        }
        let has_config = has(&["kube-proxy", "kubeproxy", "kubeadm"]);
        let in_line = |line| in_command(line, has_config && (is_edit || runs_editor(line)));
        Some((node, scripts::lines(node).find_map(in_line)?))
    });
    chosen.collect()
}

fn runs_editor(line: Line<'_>) -> bool {
    line.text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| EDITORS.contains(&word))
}

/// The word with which a command chooses the mode. `edits_config` is true if the command may be
/// an edit of kube-proxy's config.
fn in_command(line: Line<'_>, edits_config: bool) -> Option<&str> {
    let lower = line.text.to_ascii_lowercase();
    if !lower.contains(IPVS) || ["kube-router", "kube-vip"].iter().any(|name| lower.contains(name))
    {
        return None;
    }
    let assigned = line.assignments().find_map(|(name, value)| {
        let (words, value) = (Name::of_keys([name]), value.split('/').next()?);
        let words = words.words();
        let is_mode = name == "proxy-mode" || (edits_config && words.ends_with_key(&["mode"]));
        // In a sed script such as `s/old/mode: ipvs/`, the key is the text after the name's last
        // slash.
        let is_mode = is_mode || (edits_config && name.ends_with("/mode"));
        let is_switch = names_switch(words) && words.trim(&[IPVS]).has(&switch_signs());
        match is_switch && is_on(value) {
            true => Some(name),
            false => (is_mode && value == IPVS).then_some(value),
        }
    });
    assigned.or_else(|| {
        let parts = crate::applied::in_line(line).into_iter();
        let mut words = parts.flat_map(str::split_whitespace).peekable();
        let is_about_mode = lower.contains("mode") || lower.contains("kube-proxy");
        while let Some(word) = words.next() {
            // This is the remainder of `s/iptables/ipvs/` once its pattern has been taken out.
            let replacement = word.strip_prefix(['/', '#', '|']).filter(|_| edits_config);
            let replacement = replacement.and_then(|rest| rest.split(['/', '#', '|']).next());
            let is_quote = |c: char| "\"'\\".contains(c);
            let new = replacement.map(|new| new.trim_start_matches("\\1").trim_matches(is_quote));
            if is_about_mode && new == Some(IPVS) {
                return new;
            }
            if ["--enable-ipvs", "--use-ipvs"].contains(&word) && words.peek() != Some(&"false") {
                return Some(word);
            }
        }
        None
    })
}

/// Returns words such as `enable` and `proxy`. A script's variable with one of them in its name
/// turns IPVS on, and does not merely record what the script has found.
fn switch_signs() -> Vec<&'static str> {
    [VERBS, KUBERNETES, &["proxy", "cluster"]].concat()
}

/// Whether a line of a program, or of a config in an unknown format, chooses the mode.
pub fn is_chosen_in(line: SourceLine<'_>) -> bool {
    let context = line.context();
    let is_near = |words: &[&str]| words.iter().any(|word| context.contains(word));
    let is_near_balancer = is_near(&["kube-vip", "kube-router", "keepalived", "balancer", "lvs"]);
    let is_near_proxy = is_near(&["kube-proxy", "kubeproxy", "kube_proxy"])
        || (line.mentions_kubernetes() && !is_near_balancer);
    !line.may_be_prose()
        && line.settings().into_iter().any(|setting| {
            let name = Name::of_keys([setting.name]);
            let name = name.words();
            let is_mode = name.ends_with(&["proxy-mode", "kubeproxy-mode", "kubeproxymode"])
                || name.ends_with(&["proxymode", "proxier"])
                || (is_near_proxy && name.ends_with(&["mode"]));
            let is_switch = names_switch(name)
                && (is_near(&["proxy", "cluster"]) || (name.has(VERBS) && !is_near_balancer));
            (is_mode && setting.chooses(IPVS) && !name.has(BALANCERS))
                || (is_switch && setting.value.eq_ignore_ascii_case("true"))
        })
}
