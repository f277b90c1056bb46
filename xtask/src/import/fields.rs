//! Finds the fields that were added, removed or deprecated between two OpenAPI documents.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{Import, scopes};
use crate::table::Table;
use crate::tables::Tables;
use crate::upstream::openapi::{Field, Location};

/// Kinds that are skipped, because drivers and controllers write them, not people.
const LEFT_OUT: [&str; 2] = ["discovery.k8s.io/EndpointSlice", "resource.k8s.io/ResourceSlice"];

/// Phrases with which a description lists a field's allowed values. The schema has no enums, so the
/// text is the only source.
const LIMITS: [&str; 6] = [
    "allowed value",
    "only be set",
    "possible value",
    "supported value",
    "valid options",
    "valid value",
];

type Fields<'a> = BTreeMap<Location, Field<'a>>;

pub fn run(import: &mut Import, tables: &mut Tables) -> Result<()> {
    let upstream = import.upstream;
    let (Some(old), Some(new)) = (&upstream.previous_openapi, &upstream.openapi) else {
        return Ok(());
    };
    let (old, new) = (old.fields(), new.fields());
    let places = &tables.places;

    let known = tabled(places, &[&tables.new_fields, &tables.deprecated_fields, &tables.volumes])?;
    for (scope, path, field) in only_in(&new, &old, &known, places)? {
        add_row(import, &mut tables.new_fields, &tables.gates, &scope, &path, field);
    }
    let known = tabled(places, &[&tables.deprecated_fields, &tables.volumes])?;
    for (scope, path, _) in only_in(&old, &new, &known, places)? {
        import.ask(format!("{scope} {path}"), "the field is gone. Does deprecated.tsv need a row?");
    }
    let is_deprecated = |field: &Field| field.description.to_lowercase().contains("deprecated");
    let mut asked = BTreeSet::new();
    for (location, field) in new.iter().filter(|(location, _)| !scopes::covers(&known, location)) {
        let was_current = old.get(location).is_some_and(|old| !is_deprecated(old));
        if was_current && is_deprecated(field) && asked.insert(&field.name) {
            let (scope, path) = &scopes::names(places, location)?[0];
            let question = "its description now says `deprecated`. Does deprecated.tsv need a row?";
            import.ask(format!("{scope} {path}"), question);
        }
    }
    let (mut seen, mut subjects) = (BTreeSet::new(), BTreeSet::new());
    for (location, field) in &new {
        let has_changed = old.get(location).is_some_and(|old| limits(old) != limits(field));
        if has_changed && seen.insert(&field.name) {
            subjects.extend(scopes::names(places, location)?.into_iter().next());
        }
    }
    for (scope, path) in subjects {
        let question = "its description allows other values or uses. Does new.tsv need a row?";
        import.ask(format!("{scope} {path}"), question);
    }
    Ok(())
}

/// Returns the sentences of a description that say which values a field takes, or where it may be
/// set.
fn limits(field: &Field) -> Vec<String> {
    let description = field.description.to_lowercase();
    let sentences = description.lines().flat_map(|line| line.split(". "));
    let limits = sentences.filter(|sentence| LIMITS.iter().any(|words| sentence.contains(words)));
    limits.map(String::from).collect()
}

/// Returns the kind and JSON pointer of each field that already has a row in `tables`. The pointers
/// may contain wildcards.
fn tabled(places: &Table, tables: &[&Table]) -> Result<Vec<Location>> {
    let mut locations = Vec::new();
    for row in tables.iter().flat_map(|table| &table.rows) {
        locations.extend(scopes::locations(places, row.get("scope"), row.get("path"))?);
    }
    Ok(locations)
}

/// Returns the scope and path of each field that is missing from `other` although its parent is
/// there.
fn only_in<'a>(
    fields: &'a Fields,
    other: &Fields,
    known: &[Location],
    places: &Table,
) -> Result<Vec<(String, String, &'a Field<'a>)>> {
    let kinds = BTreeSet::from_iter(other.keys().map(|(kind, _)| kind));
    let mut found = BTreeMap::new();
    for (location @ (kind, pointer), field) in fields {
        let parent = pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        let parent = (kind.clone(), parent.trim_end_matches("/*").to_owned());
        let has_parent =
            other.contains_key(&parent) || (parent.1.is_empty() && kinds.contains(kind));
        let is_left_out = LEFT_OUT.contains(&kind.as_str());
        if !has_parent
            || is_left_out
            || other.contains_key(location)
            || scopes::covers(known, location)
        {
            continue;
        }
        // A scope such as `container` stands for several places in objects. Use the first scope in
        // which the other release has the field in none of those places.
        for (scope, path) in scopes::names(places, location)? {
            if !scopes::locations(places, &scope, &path)?
                .iter()
                .any(|place| other.contains_key(place))
            {
                found.insert((scope, path), field);
                break;
            }
        }
    }
    Ok(found.into_iter().map(|((scope, path), field)| (scope, path, field)).collect())
}

fn add_row(
    import: &mut Import,
    table: &mut Table,
    gates: &Table,
    scope: &str,
    path: &str,
    field: &Field,
) {
    let (release, markers) = (import.release, import.upstream.markers.as_ref());
    let marked = markers.and_then(|markers| markers.gates.get(&field.name));
    // Look for a phrase such as "the Foo feature gate", because the name alone could be a type.
    let words = Vec::from_iter(field.description.split(|next: char| !next.is_alphanumeric()));
    let described = words.windows(2).filter_map(|pair| match *pair {
        [name, "feature" | "gate"] | ["gate", name] => gates.find(&[name, "*"]).map(|_| name),
        _ => None,
    });
    let names: BTreeSet<&str> = match marked {
        Some(names) => names.iter().map(String::as_str).collect(),
        None => described.collect(),
    };
    let state = match Vec::from_iter(names)[..] {
        [gate] => (gates.find(&[gate, "*"]).and_then(|row| row.timeline.at(release)))
            .filter(|state| *state != "removed")
            .map(|_| format!("available {gate}")),
        _ => None,
    };
    let subject = format!("{scope} {path}");
    let Some(state) = state else {
        return import.ask(subject, "a new field without one known gate. Does new.tsv need a row?");
    };
    let folder = Vec::from_iter(field.name.split('.').skip(3).take(2)).join("/");
    let row = table.entry(&[scope, path, "set"]);
    row.timeline.set(release, &state);
    // The field has not been tested against a real server yet. `likely` keeps its findings at
    // warnings, so that they block nobody.
    row.set("confidence", "likely");
    row.set("effect", "the API server drops or rejects it");
    row.set("source", format!("https://github.com/kubernetes/api/tree/release-{release}/{folder}"));
    import.ask(
        subject,
        "added as `likely`. Give it a probe, check `when` and `effect`, then make it `certain`.",
    );
}
