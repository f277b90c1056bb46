//! Compares the tables with a server's OpenAPI document.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::Tally;
use super::tables::Fact;

/// Words in a field's description that mean that a table should list the field.
const TELLTALES: [&str; 4] = ["deprecated", "feature gate", "feature-gate", "feature flag"];

/// A definition's name and one of its properties.
type Field<'a> = (&'a str, &'a str);

#[derive(Clone, Copy)]
struct Schema<'a>(&'a Map<String, Value>);

impl<'a> Schema<'a> {
    /// Each served version of each kind: `group/Kind` and its definition.
    fn kinds(self) -> impl Iterator<Item = (String, &'a str)> {
        self.0.iter().filter_map(|(name, definition)| {
            let [kind] = &definition["x-kubernetes-group-version-kind"].as_array()?[..] else {
                return None;
            };
            Some((format!("{}/{}", kind["group"].as_str()?, kind["kind"].as_str()?), name.as_str()))
        })
    }

    fn fields(self, definition: &'a str) -> impl Iterator<Item = Field<'a>> {
        let properties =
            self.0[definition]["properties"].as_object().into_iter().flat_map(Map::keys);
        properties.map(move |name| (definition, name.as_str()))
    }

    fn property(self, (definition, name): Field) -> &'a Value {
        &self.0[definition]["properties"][name]
    }

    /// The definition of a field's value, or of its items.
    fn target(self, field: Field) -> Option<&'a str> {
        let property = self.property(field);
        let inner =
            property.get("items").or(property.get("additionalProperties")).unwrap_or(property);
        inner["$ref"].as_str()?.rsplit('/').next()
    }

    /// Returns the chain of fields for each way in which a path can be followed from a definition.
    fn trails(self, definition: &'a str, path: &[&str]) -> Vec<Vec<Field<'a>>> {
        let mut trails = Vec::new();
        for field in
            self.fields(definition).filter(|(_, name)| *name == path[0] || path[0].starts_with('*'))
        {
            let is_list = self.property(field).get("items").is_some();
            let rest = &path[if is_list && path.get(1) == Some(&"*") { 2 } else { 1 }..];
            let tails = match (rest, self.target(field)) {
                ([], _) => vec![Vec::new()],
                (_, Some(target)) => self.trails(target, rest),
                _ => Vec::new(),
            };
            trails.extend(tails.into_iter().map(|tail| [vec![field], tail].concat()));
        }
        trails
    }

    /// Every field that a user can write.
    fn writable(self) -> Vec<Field<'a>> {
        let mut waiting: Vec<_> = self.kinds().map(|(_, definition)| definition).collect();
        let (mut seen, mut fields) = (BTreeSet::from_iter(waiting.clone()), Vec::new());
        while let Some(definition) = waiting.pop() {
            for field in self.fields(definition).filter(|(_, name)| *name != "status") {
                fields.push(field);
                waiting.extend(self.target(field).filter(|target| seen.insert(target)));
            }
        }
        fields
    }
}

/// Checks that each field exists when its table says so, and that the tables have every field
/// that is described as deprecated or gated.
pub fn compare(document: &Value, facts: &[Fact], tally: &mut Tally) {
    let schema = Schema(document["definitions"].as_object().unwrap());
    let kinds: Vec<_> = schema.kinds().collect();
    let mut listed: BTreeSet<Field> = BTreeSet::new();
    for fact in facts {
        for (kind, place) in &fact.places {
            let pointer = format!("{place}{}", fact.path);
            let path: Vec<_> = pointer.split('/').skip(1).collect();
            let versions: Vec<_> = kinds.iter().filter(|(served, _)| served == kind).collect();
            let trails: Vec<_> =
                versions.iter().flat_map(|(_, root)| schema.trails(root, &path)).collect();
            listed.extend(
                trails
                    .iter()
                    .flatten()
                    .filter(|(_, name)| fact.path.split('/').any(|step| step == *name)),
            );
            let (claimed, exists) = (fact.exists_in(tally.minor), !trails.is_empty());
            // A row about a new value or a removed plugin says nothing about whether its field
            // exists. Nor does a row whose parent field is newer than the release.
            let says_something = claimed || (fact.is_field && fact.is_enforced);
            let place: Vec<_> = place.split('/').skip(1).collect();
            let has_place = versions
                .iter()
                .any(|(_, root)| place.is_empty() || !schema.trails(root, &place).is_empty());
            if says_something && has_place {
                let disagreement = format!("in the tables: {claimed}; in the schema: {exists}");
                tally.record(
                    "schema",
                    &format!("{kind} {pointer}"),
                    (claimed != exists).then_some(disagreement),
                );
            }
        }
    }
    for field @ (definition, name) in schema.writable() {
        let description = schema.property(field)["description"].as_str().unwrap_or_default();
        if TELLTALES.iter().any(|words| description.to_lowercase().contains(words)) {
            let subject = format!("{}.{name}", definition.rsplit('.').next().unwrap());
            tally.record(
                "descriptions",
                &subject,
                (!listed.contains(&field)).then(|| format!("no row for {description:?}")),
            );
        }
    }
}
