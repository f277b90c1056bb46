//! Flags in the typed fields of installers and distributions.

use foghorn_installers::{Override, SettingKind, Spelling};
use foghorn_sdk::{Node, Subject};

use crate::command::{Found, Reader};
use crate::installers::{self, Value, is_deleted};
use crate::options::{option_words, without_node_filter};
use crate::shell::{Word, has_branch};
use crate::variables::Variables;
use crate::{Flag, WrittenIn, pflag, scripts};

pub(crate) fn read<'a>(subject: &'a Subject<'_>, found: &mut Found<'a>) {
    for Value { node, component, field, certain } in installers::values(subject, SettingKind::Flags)
    {
        let Some(component) = component else { continue };
        let spelling = field.map_or_else(|| spelling_of(node), |field| field.spelling);
        let undashed = undashed_list(node).filter(|_| field.is_none());
        let mut flags = undashed.unwrap_or_else(|| flags_in(node, spelling, found));
        for flag in &mut flags {
            flag.certain &= !flag.node.as_str().is_some_and(has_branch);
        }
        if let Some(run) = found.add(component, WrittenIn::Installer, node, flags, certain) {
            run.by_shape = field.is_none();
            run.has_config_file =
                field.is_some_and(|field| field.overridden_by == Some(Override::ConfigFile));
        }
    }
    // These options need no separate interest, because the interest in words such as
    // `kubelet-extra-args` finds them.
    let listed: Vec<_> = installers::listed(subject, SettingKind::InstallerOptions).collect();
    for list in &listed {
        let is_filtered = list.field.is_some_and(|field| field.spelling == Spelling::NodeFiltered);
        let items = list.node.children().filter_map(|item| match is_filtered {
            true => Word::item(item.get("arg")?).map(|word| without_node_filter(&word)),
            false => Word::item(item),
        });
        let words = Word::bounded(items.flat_map(option_words));
        reader(found, WrittenIn::Installer).passed_on(&words, 0);
    }
    // Any other list with an option in it may be a command, or an installer's arguments.
    let lists = scripts::settings(subject).filter(|list| list.items("").any(is_option));
    for list in lists.filter(|list| listed.iter().all(|other| other.node != *list)) {
        let beside = list.parent().filter(|_| list.key() == Some("args"));
        let program = beside.into_iter().flat_map(|holder| holder.items("command"));
        let is_followed = list.key() == Some("command")
            && list.parent().is_some_and(|holder| holder.items("args").any(is_option));
        let items = program.chain(list.children()).filter(|_| !is_followed).filter_map(Word::item);
        let words = items.flat_map(|item| match is_option(item.node) {
            true => option_words(item),
            false => vec![item],
        });
        let words = Word::bounded(words.map(|word| Word { certain: false, ..word }));
        // Skip `sh -c`. Its script is a string, which `text::read` handles.
        if !words.iter().any(|word| word.text == "-c") {
            reader(found, WrittenIn::Script).command(&words, 0);
        }
    }
}

fn reader<'a, 'f>(found: &'f mut Found<'a>, written_in: WrittenIn) -> Reader<'a, 'f> {
    Reader { found, variables: Variables::default(), written_in }
}

pub(crate) fn is_option(item: Node<'_>) -> bool {
    item.as_str().is_some_and(|text| text.starts_with("--"))
}

/// Guesses how the flags are written, for a tool that is not in the table of installers.
fn spelling_of(flags: Node<'_>) -> Spelling {
    let has_dashes = |entry: Node| entry.as_str().is_some_and(|text| text.contains("--"));
    if flags.children().chain([flags]).any(has_dashes) {
        Spelling::ShellWords
    } else {
        Spelling::Undashed
    }
}

/// Reads one string of flags without dashes, such as `proxy-mode=ipvs v=2`.
fn undashed_list(field: Node<'_>) -> Option<Vec<Flag<'_>>> {
    let words = Word::item(field).filter(|word| !word.text.contains("--"))?.split();
    let is_list = words.len() > 1 && words.iter().all(|word| word.text.contains('='));
    is_list.then(|| words.iter().filter_map(pflag::k3s).collect())
}

/// Reads a mapping, a list of `{name, value}`, a list of strings, or one string.
fn flags_in<'a>(field: Node<'a>, spelling: Spelling, found: &mut Found<'a>) -> Vec<Flag<'a>> {
    let entries = field.as_str().map(|_| field).into_iter().chain(field.children());
    let words = match spelling {
        _ if field.is_map() => {
            let flags = entries.filter_map(|entry| pair(entry.key()?, Some(entry), entry));
            return flags.take(Found::MOST + 1).collect();
        }
        Spelling::ShellWords => Word::bounded(entries.filter_map(Word::item).flat_map(Word::split)),
        Spelling::Arguments => Word::bounded(entries.filter_map(Word::item)),
        _ => {
            let flags = entries.filter_map(|entry| match entry.text("name") {
                Some(name) => pair(name, entry.get("value"), entry),
                None if spelling == Spelling::Undashed => pflag::k3s(&Word::item(entry)?),
                None => pflag::single(&Word::item(entry)?),
            });
            return flags.take(Found::MOST + 1).collect();
        }
    };
    found.require_whole(&words);
    pflag::parse(&words).flags
}

fn pair<'a>(name: &str, value: Option<Node<'a>>, node: Node<'a>) -> Option<Flag<'a>> {
    if is_deleted(node) {
        return None;
    }
    let parts = value.into_iter().flat_map(Node::descendants).filter_map(Node::scalar);
    let value = Some(parts.collect::<Vec<_>>().join(","));
    Some(Flag { name: pflag::normalise(name)?, value, node, excerpt: None, certain: true })
}
