//! Resolves scopes. A scope is a name such as `probe` or `volume`, which the tables use for a
//! structure that occurs in several places.

use foghorn_sdk::Table;

const PLACES: Table = Table::new(include_str!("../data/places.tsv"));

/// Any pod.
pub const POD: &str = "pod";
/// A Pod or a pod template, but not a custom resource's spec that only resembles a pod.
pub const TEMPLATE: &str = "template";

/// One place where a scope occurs.
pub struct ScopePath {
    /// [`POD`], [`TEMPLATE`] or `group/Kind`.
    pub root: &'static str,
    /// A pointer from the root, with wildcards.
    pub path: String,
}

/// Every place where a scope occurs; none if it is unknown.
pub fn of(scope: &'static str) -> Vec<ScopePath> {
    if scope == POD || scope == TEMPLATE || scope.contains('/') {
        return vec![ScopePath { root: scope, path: String::new() }];
    }
    let inside = |within, path: &'static str| {
        of(within).into_iter().map(move |outer| ScopePath { path: outer.path + path, ..outer })
    };
    PLACES.find(scope).flat_map(|row| inside(row.get("within"), row.get("path"))).collect()
}
