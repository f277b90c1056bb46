//! Converts between a field's locations in objects, and its scope and path in the tables. A scope
//! is a kind, or a name from `places.tsv` for a structure that occurs in several places, such as
//! `affinity-term`.

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::upstream::openapi::Location;

/// Expands a scope such as `affinity-term` and a path within it to every kind and JSON pointer at
/// which that field occurs.
pub fn locations(places: &Table, scope: &str, path: &str) -> Result<Vec<Location>> {
    let (mut found, mut waiting) = (Vec::new(), vec![(scope, path.to_owned(), 0)]);
    while let Some((scope, path, depth)) = waiting.pop() {
        ensure!(depth <= places.rows.len(), "{}: `{scope}` is within itself", places.name);
        match scope {
            "pod" | "template" => found.push(("/Pod".into(), path)),
            _ if scope.contains('/') => found.push((scope.into(), path)),
            _ => {
                for row in places.rows.iter().filter(|row| row.get("scope") == scope) {
                    waiting.push((
                        row.get("within"),
                        format!("{}{path}", row.get("path")),
                        depth + 1,
                    ));
                }
            }
        }
    }
    Ok(found)
}

/// Returns each scope and path that names a location, with the narrowest scope first.
pub fn names(places: &Table, (kind, pointer): &Location) -> Result<Vec<(String, String)>> {
    let mut names = Vec::new();
    for scope in places.rows.iter().map(|row| row.get("scope")) {
        for (_, prefix) in locations(places, scope, "")?.iter().filter(|(other, _)| other == kind) {
            let path = pointer.strip_prefix(prefix).filter(|path| path.starts_with('/'));
            names.extend(path.map(|path| (scope.to_owned(), path.to_owned())));
        }
    }
    names.push((if kind == "/Pod" { "pod" } else { kind }.into(), pointer.clone()));
    names.sort_by_key(|(_, path)| path.len());
    Ok(names)
}

/// Returns whether one of the rows' locations is this field, or is inside it.
pub fn covers(rows: &[Location], (kind, pointer): &Location) -> bool {
    let path = Vec::from_iter(pointer.split('/'));
    let mut patterns = rows.iter().filter(|(other, _)| other == kind);
    patterns.any(|(_, pattern)| reaches(&Vec::from_iter(pattern.split('/')), &path))
}

/// Returns whether a pattern matches a path or something inside it. A wildcard does not match the
/// path's last key, unless the pattern ends there.
fn reaches(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        ([], _) | (_, []) => false,
        (["**", rest @ ..], _) => reaches(rest, path) || reaches(pattern, &path[1..]),
        ([step, rest @ ..], [last]) => step == last || (*step == "*" && rest.is_empty()),
        ([step, rest @ ..], [key, tail @ ..]) => {
            (step == key || *step == "*") && reaches(rest, tail)
        }
    }
}
