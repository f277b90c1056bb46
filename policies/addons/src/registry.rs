//! The add-ons that the policy knows: the built-in ones, and those in its settings.
//!
//! The contract passes the settings to each call, but the SDK's rules and `teach` are plain functions,
//! so the settings of the running call are kept here. They are parsed only if a rule asks for [`all`].

use std::cell::{Cell, RefCell};

use serde::Deserialize;
use serde_json::Value;

use crate::data::Addon;
use crate::entry::{Author, Entry};

mod generated {
    use crate::data::Releases::*;
    use crate::data::*;
    use crate::version::Bound::Exact;
    use crate::version::Version;

    /// The built-in add-ons, sorted by name.
    pub static BUILT_IN: &[Addon] = include!(concat!(env!("OUT_DIR"), "/addons.rs"));

    /// Cluster Autoscaler's chart. `component-skew` judges it, so it is not among the add-ons.
    pub static CLUSTER_AUTOSCALER: Addon =
        include!(concat!(env!("OUT_DIR"), "/cluster_autoscaler.rs"));
}

pub use generated::{BUILT_IN, CLUSTER_AUTOSCALER};

/// The settings that the host passes if the user has given none.
pub const NO_SETTINGS: &str = "{}";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping")]
struct Settings<E> {
    addons: Option<Vec<E>>,
}

thread_local! {
    /// The settings of the running call, until they are parsed.
    static UNPARSED: RefCell<Option<String>> = const { RefCell::new(None) };
    static CONFIGURED: Cell<&'static [Addon]> = const { Cell::new(&[]) };
}

/// Validates the settings, and makes them the current settings.
pub fn load(settings: &str) -> Result<(), String> {
    let entries = foghorn_sdk::parse_settings::<Settings<Entry>>(settings)?.addons;
    let mut addons = Vec::new();
    for (index, entry) in entries.into_iter().flatten().enumerate() {
        let addon = entry.into_addon(Author::User).and_then(|addon| check_name(addon, &addons));
        addons.push(addon.map_err(|fault| format!("/addons/{index}{fault}"))?);
    }
    UNPARSED.set(None);
    CONFIGURED.set(addons.leak());
    Ok(())
}

fn check_name(addon: Addon, earlier: &[Addon]) -> Result<Addon, String> {
    let name = addon.name;
    if crate::RULES.iter().any(|rule| rule.id == name) {
        Err(format!("/name: addons/{name} is a rule that is not about one add-on"))
    } else if name == "kubernetes" {
        Err("/name: it would be taken for Kubernetes itself in a target".into())
    } else if earlier.iter().any(|other| other.name == name) {
        Err(format!("/name: an earlier entry is also named {name}"))
    } else if !addon.is_recognisable() && has_built_in_rule(name) {
        Err(format!(": it replaces all of the built-in {name}, and {}", Addon::UNRECOGNISABLE))
    } else {
        Ok(addon)
    }
}

/// Switches to settings that [`load`] has accepted before, but does not parse them until they are
/// needed.
pub fn defer(settings: &str) {
    UNPARSED.set(Some(settings.into()));
}

/// The add-ons in the settings.
pub fn configured() -> &'static [Addon] {
    if let Some(settings) = UNPARSED.take() {
        // The host does not run a policy whose settings were refused.
        load(&settings).ok();
    }
    CONFIGURED.get()
}

/// Every add-on, including those that have only API versions, such as Gateway API.
pub fn all() -> impl Iterator<Item = &'static Addon> {
    let configured = configured();
    let is_kept = move |addon: &&Addon| configured.iter().all(|other| other.name != addon.name);
    BUILT_IN.iter().filter(is_kept).chain(configured)
}

pub fn built_in_with_rules() -> impl Iterator<Item = &'static Addon> {
    BUILT_IN.iter().filter(|addon| addon.is_recognisable())
}

fn has_built_in_rule(name: &str) -> bool {
    built_in_with_rules().any(|addon| addon.name == name)
}

/// Returns the add-ons that have a rule, in the order of the policy's rules. An entry that replaces
/// a built-in add-on takes its position, so the settings never move a built-in rule.
pub fn with_rules() -> impl Iterator<Item = &'static Addon> {
    let configured = configured();
    let in_force = move |addon: &'static Addon| {
        configured.iter().find(|other| other.name == addon.name).unwrap_or(addon)
    };
    let is_added = |addon: &&Addon| addon.is_recognisable() && !has_built_in_rule(addon.name);
    built_in_with_rules().map(in_force).chain(configured.iter().filter(is_added))
}

/// Returns the name and JSON of each entry in the settings. The host stores the JSON with the
/// entry's rule, and passes it back for [`read_prepared`].
pub fn prepare(settings: &str) -> Vec<(&'static str, Vec<u8>)> {
    let entries =
        serde_json::from_str::<Settings<Value>>(settings).ok().and_then(|parsed| parsed.addons);
    let pairs = configured().iter().zip(entries.into_iter().flatten());
    let with_rules = pairs.filter(|(addon, _)| addon.is_recognisable());
    with_rules.map(|(addon, entry)| (addon.name, entry.to_string().into_bytes())).collect()
}

pub fn read_prepared(json: &[u8]) -> Result<Addon, String> {
    let entry: Entry = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    entry.into_addon(Author::User)
}

#[cfg(test)]
pub fn named(name: &str) -> &'static Addon {
    BUILT_IN.iter().find(|addon| addon.name == name).unwrap()
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use foghorn_sdk::Component;
    use serde_json::json;

    use super::*;

    /// A valid entry, with some keys added or replaced.
    fn entry(keys: Value) -> Value {
        let mut entry = json!({"name": "widgets", "images": ["acme/widget-operator"]});
        entry.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        entry
    }

    fn refusal(entries: &[Value]) -> String {
        load(&json!({"addons": entries}).to_string()).unwrap_err()
    }

    #[test]
    fn a_faulty_entry_is_refused_at_its_pointer() {
        let row = |keys: Value| json!({"support": [{"version": "1.0", "min": 1.25}, keys]});
        let chart = |from: &str| json!({"chart": "widgets", "from": from, "app": "1.0"});
        let api = json!({"api_version": "cert-manager.io/v1", "removed": "9.0"});
        for (keys, start) in [
            (json!({"upgradeNotes": "x"}), "/upgradeNotes: unknown field"),
            (json!({"name": "Widgets"}), "/name: expected at most 63"),
            (json!({"name": "corefile"}), "/name: addons/corefile is a rule"),
            (json!({"images": []}), ": nothing can recognise it"),
            (json!({"name": "cert-manager", "images": [], "apis": [api]}), ": it replaces all of"),
            (json!({"images": ["acme/widgets:1.2"]}), "/images/0: expected the end of"),
            (json!({"images": ["acme/*"]}), "/images/0: expected the end of"),
            (json!({"charts": ["acme/widgets"]}), "/charts/0: expected the name of a chart"),
            (json!({"shared_charts": ["widgets"]}), "/shared_charts/0: it is in neither"),
            (json!({"minors_per_upgrade": 0}), "/minors_per_upgrade: invalid value"),
            (row(json!({"version": "0.9", "min": 1.25})), "/support/1/version: it must be newer"),
            (row(json!({"version": "v2.0", "min": 1.25})), "/support/1/version: expected a"),
            (row(json!({"version": "2.65535", "min": 1.25})), "/support/1/version: expected a"),
            (row(json!({"version": 2.1})), "/support/1: it needs `min` or `max`"),
            (row(json!({"version": 2.1, "min": 1.3})), "/support/1/min: the number 1.3 may"),
            (
                row(json!({"version": 2.1, "min": "1.30.2"})),
                "/support/1/min: expected a Kubernetes",
            ),
            (
                row(json!({"version": 2.1, "min": 1.35, "max": "1.30"})),
                "/support/1/min: it is above",
            ),
            (row(json!({"version": 2.1, "min": 1.35, "source": "wiki"})), "/support/1/source: "),
            (json!({"retired": {"on": "2027-02-29", "instead": "Go."}}), "/retired/on: expected a"),
            (json!({"breaks": [{"since": 1.35, "why": "it fails"}]}), "/breaks/0: it needs either"),
            (json!({"chart_versions": [chart("2.0"), chart("1.0")]}), "/chart_versions/1/from: "),
            (json!({"chart_versions": [chart("2.0")]}), "/chart_versions/0: the last row"),
        ] {
            let refusal = refusal(&[entry(keys)]);
            assert!(refusal.starts_with(&format!("/addons/0{start}")), "{refusal}");
        }
        let twice = refusal(&[entry(json!({})), entry(json!({}))]);
        assert!(twice.starts_with("/addons/1/name: an earlier entry"), "{twice}");
    }

    #[test]
    fn a_replacement_keeps_its_position_and_only_entries_are_prepared() {
        let ids = |settings: &str| {
            let rules = crate::Addons.describe(settings).unwrap().rules;
            Vec::from_iter(rules.into_iter().map(|rule| rule.id))
        };
        let built_in = ids(NO_SETTINGS);
        let entries = [entry(json!({})), entry(json!({"name": "cert-manager"}))];
        let settings = json!({"addons": entries}).to_string();
        assert_eq!(ids(&settings), [built_in, vec!["widgets".into()]].concat());
        let rules = crate::Addons.declare(&settings).rules;
        assert_eq!(rules.iter().filter(|rule| rule.prepared.is_some()).count(), 2);
    }

    #[test]
    fn the_schema_is_current() {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/data/addon.schema.json");
        let schema = schemars::schema_for!(Entry).to_value();
        if env::var_os("UPDATE_SCHEMA").is_some() {
            fs::write(file, format!("{schema:#}\n")).unwrap();
        }
        // The order of keys depends on which features other crates turn on in serde_json.
        let saved: serde_json::Value = fs::read_to_string(file).unwrap().parse().unwrap();
        let is_current = saved == schema;
        assert!(is_current, "run this test with UPDATE_SCHEMA=1");
    }
}
