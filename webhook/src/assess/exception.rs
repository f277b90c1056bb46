//! Exceptions: entries in the config file that silence findings, for a reason and optionally until
//! a date. The doc comments on the fields become descriptions in the file's JSON Schema.

use std::path::Path;

use globset::{Glob, GlobSet, GlobSetBuilder};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Tally;
use crate::contract::{Identity, Rule, today};
use crate::source::Source;
use crate::source::paths::real;
use crate::text::counted;

/// Silences some rules for some objects, or accepts that some things were not judged.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a mapping with `rules` and a `reason`")]
pub struct Exception {
    /// Rule ids, or `POLICY/*`.
    #[serde(default, deserialize_with = "some_names")]
    #[schemars(!default)]
    pub rules: Vec<String>,
    /// In place of `rules`: the ids of things that were not judged, such as `remote-chart`.
    #[serde(default, deserialize_with = "some_names")]
    #[schemars(!default)]
    unjudged: Vec<String>,
    /// With `unjudged`: patterns for the files, relative to this file's folder. `*` matches any
    /// text. By default, all files.
    #[serde(default, deserialize_with = "patterns")]
    #[schemars(with = "Option<Vec<String>>", !default)]
    paths: Option<GlobSet>,
    /// Why the exception is needed. Reports show this wherever it applies.
    #[serde(deserialize_with = "some_words")]
    pub reason: String,
    /// Patterns for the objects' namespaces. `*` matches any text. By default, all namespaces.
    #[serde(default, deserialize_with = "patterns")]
    #[schemars(with = "Option<Vec<String>>", !default)]
    namespaces: Option<GlobSet>,
    /// Patterns for the objects' kinds. By default, all kinds.
    #[serde(default, deserialize_with = "patterns")]
    #[schemars(with = "Option<Vec<String>>", !default)]
    kinds: Option<GlobSet>,
    /// Patterns for the objects' names. By default, all names.
    #[serde(default, deserialize_with = "patterns")]
    #[schemars(with = "Option<Vec<String>>", !default)]
    names: Option<GlobSet>,
    /// The last day on which it applies, in UTC, such as 2027-03-01. By default, it never ends.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>", !default)]
    until: Option<Date>,
}

/// Reads a list that must not be empty. A template may leave a list empty, and treating that as
/// missing would silently widen the exception.
fn some_names<'de, D: Deserializer<'de>>(reader: D) -> Result<Vec<String>, D::Error> {
    Some(Vec::deserialize(reader)?)
        .filter(|names| !names.is_empty())
        .ok_or_else(|| Error::custom("the list is empty"))
}

fn some_words<'de, D: Deserializer<'de>>(reader: D) -> Result<String, D::Error> {
    Some(String::deserialize(reader)?)
        .filter(|words| !words.trim().is_empty())
        .ok_or_else(|| Error::custom("say why the exception is needed"))
}

fn patterns<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<GlobSet>, D::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in some_names(reader)? {
        set.add(Glob::new(&pattern).map_err(Error::custom)?);
    }
    set.build().map(Some).map_err(Error::custom)
}

fn date<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Date>, D::Error> {
    let text = String::deserialize(reader)?;
    let refuse = |_| Error::custom(format!("`{text}` is not a date such as 2027-03-01"));
    text.parse().map(Some).map_err(refuse)
}

impl Exception {
    /// Fails if the exception combines keys in a way that would make one of them be ignored.
    pub fn check(&self) -> Result<(), String> {
        let names_objects =
            self.namespaces.is_some() || self.kinds.is_some() || self.names.is_some();
        Err(match (self.rules.is_empty(), self.unjudged.is_empty()) {
            (true, true) => "an exception needs `rules` or `unjudged`",
            (false, false) => "an exception cannot have both `rules` and `unjudged`",
            (false, true) if self.paths.is_some() => {
                "`paths` can be used only with `unjudged`, not with `rules`"
            }
            (true, false) if names_objects => {
                "`namespaces`, `kinds` and `names` can be used only with `rules`, not with `unjudged`"
            }
            _ => return Ok(()),
        }
        .into())
    }

    /// Removes the unjudged input that this exception accepts, such as a chart that was not
    /// downloaded, from the tally, and counts it as accepted. The exception's paths are relative to
    /// `folder`.
    pub fn accept_unjudged(&self, folder: &Path, tally: &mut Tally) {
        if self.unjudged.is_empty() || !self.is_in_force() {
            return;
        }
        let (folder, mut count) = (real(folder), 0);
        let is_accepted = |source: &Source| {
            let fits = |paths: &GlobSet| {
                real(source.file.as_ref())
                    .strip_prefix(&folder)
                    .is_ok_and(|path| paths.is_match(path))
            };
            self.paths.as_ref().is_none_or(fits)
        };
        tally.unjudged.retain(|gap, places| {
            if self.unjudged.iter().any(|id| *id == gap.id) {
                let before = places.count();
                places.sources.retain(|source| !is_accepted(source));
                places.elsewhere = self.paths.as_ref().map_or(0, |_| places.elsewhere);
                count += before - places.count();
            }
            places.count() > 0
        });
        tally.accepted += count;
        tally.notices.push(self.describe(count));
    }

    /// Whether the exception matches this rule and this object, even if it has expired.
    pub fn covers(&self, rule: &Rule, object: &Identity) -> bool {
        let fits = |set: &Option<GlobSet>, name| set.as_ref().is_none_or(|set| set.is_match(name));
        self.rules.iter().any(|pattern| rule.is_named_by(pattern))
            && fits(&self.namespaces, &object.namespace)
            && fits(&self.kinds, &object.kind)
            && fits(&self.names, &object.name)
    }

    /// Returns the exception's last day, if that has passed.
    fn ended(&self) -> Option<Date> {
        self.until.filter(|until| *until < today())
    }

    pub fn is_in_force(&self) -> bool {
        self.ended().is_none()
    }

    /// Describes the exception for a report, given how many findings or unjudged inputs it matched.
    pub fn describe(&self, silenced: usize) -> String {
        let (names, effect) = match self.unjudged.is_empty() {
            true => (&self.rules, format!("silences {}", counted(silenced, "finding"))),
            false => (&self.unjudged, format!("accepts {} not judged", counted(silenced, "thing"))),
        };
        let state = match (self.ended(), self.until) {
            (Some(day), _) => format!("expired on {day}, and no longer applies"),
            (_, Some(day)) => format!("{effect} until {day}"),
            (_, None) => effect,
        };
        format!("the exception for {} {state}: {}", names.join(", "), self.reason)
    }
}
