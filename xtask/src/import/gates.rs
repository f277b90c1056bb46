//! Updates `gates.tsv`, which records the stage, default and lock of each feature gate.

use std::collections::BTreeSet;

use super::Import;
use crate::table::Table;

pub fn run(import: &mut Import, table: &mut Table) {
    let (release, upstream) = (import.release, import.upstream);
    let server = upstream.binaries.as_ref().and_then(|binaries| binaries.server.as_ref());
    let listed = upstream.features.as_ref();
    let (gates, source) = match (server, listed) {
        (Some(server), _) => (&server.gates, format!("binary of {release}")),
        (None, Some(listed)) => (listed, format!("versioned_feature_list.yaml of {release}")),
        (None, None) => return,
    };

    for (name, state) in listed.into_iter().flatten() {
        let real = gates.get(name).map_or("no such gate", String::as_str);
        if real != state {
            import.ask(
                name,
                format!("the list has `{state}`, but the binary, which wins, `{real}`."),
            );
        }
    }
    for binary in upstream.binaries.iter().flat_map(|binaries| &binaries.components) {
        for name in binary.listed_gates().filter(|name| !gates.contains_key(*name)) {
            if table.find(&[name, binary.name]).or(table.find(&[name, "*"])).is_none() {
                import.ask(name, format!("only {} lists this gate. Give it a row.", binary.name));
            }
        }
    }

    let new =
        Vec::from_iter(gates.keys().filter(|name| table.find(&[name, "*"]).is_none()).cloned());
    if server.is_none() && !new.is_empty() {
        let names = new.join(", ");
        import.ask("gates", format!("the list has Go constants. Check the spelling of {names}."));
    }

    let mut changed = BTreeSet::new();
    for (name, state) in gates {
        let row = table.entry(&[name, "*"]);
        if !row.timeline.has(release, state) {
            row.timeline.set(release, state);
            row.cite(&source);
            changed.insert(name.clone());
        }
    }
    let mut unlisted = Vec::new();
    for row in table.rows.iter_mut().filter(|row| row.get("component") == "*") {
        let name = row.get("gate").to_owned();
        if gates.contains_key(&name) || row.timeline.at(release).is_none_or(|old| old == "removed")
        {
            continue;
        }
        // A missing gate is not always removed: the list never has client-go's gates, and a binary
        // can be older than a backport.
        let was_there = match (server, &upstream.previous_features) {
            (Some(_), _) => row.timeline.before(release).is_some(),
            (None, previous) => previous.as_ref().is_some_and(|old| old.contains_key(&name)),
        };
        if was_there {
            row.timeline.set(release, "removed");
            row.cite(&source);
            changed.insert(name);
        } else {
            unlisted.push(name);
        }
    }
    if !unlisted.is_empty() {
        let names = unlisted.join(", ");
        import.ask("gates", format!("the {source} lacks {names}. Are they removed, or elsewhere?"));
    }
    for row in table.rows.iter().filter(|row| row.get("component") != "*") {
        if changed.contains(row.get("gate")) && row.timeline.at(release) != Some("removed") {
            import.ask(table.label(row), "the gate changed. Does this component's row follow?");
        }
    }
}
