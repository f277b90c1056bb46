//! Checks that the keys of an entry agree with each other, and turns it into an [`Addon`].
//!
//! An error starts with a JSON pointer into the entry, as in `/support/2/min: …`.

use std::collections::BTreeMap;

use super::value::{Day, Number, Text};
use super::{Api, Break, Entry, Meaning, Origin, Place, Retired, Source, Support};
use crate::data::{self, Addon, Numbering, Proof, Range, Releases};

type Result<T> = std::result::Result<T, String>;

/// Whether an add-on's entry is built into Foghorn or comes from the user's settings.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "the build script and the policy each use one variant")]
pub enum Author {
    /// A built-in file must be complete, with a date and a source for each fact.
    Foghorn,
    User,
}

/// A row of `chart_versions`, `image_versions` or `tag_versions`.
pub(super) struct Step {
    pub name: &'static str,
    pub from: Number,
    pub app: Number,
    pub through: Option<Number>,
    pub as_of: Option<Day>,
    pub source: Option<Text>,
}

fn ensure(holds: bool, pointer: &str, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(format!("{pointer}: {fault}")) }
}

fn texts(list: Vec<impl Into<&'static str>>) -> &'static [&'static str] {
    Vec::from_iter(list.into_iter().map(Into::into)).leak()
}

/// Converts each row of a list. `pointer` is the list's JSON pointer, which starts any error.
fn rows<Row, T>(
    pointer: &str,
    list: Vec<Row>,
    mut convert: impl FnMut(Row) -> Result<T>,
) -> Result<&'static [T]> {
    let numbered = list.into_iter().enumerate();
    let converted = numbered
        .map(|(index, row)| convert(row).map_err(|fault| format!("{pointer}/{index}{fault}")));
    Ok(converted.collect::<Result<Vec<_>>>()?.leak())
}

impl Entry {
    pub fn into_addon(self, author: Author) -> Result<Addon> {
        if author == Author::Foghorn {
            ensure(self.title.is_some(), "/title", "it is missing")?;
            ensure(self.upgrade_notes.is_some(), "/upgrade_notes", "it is missing")?;
            ensure(self.meaning.is_some() || self.support.is_empty(), "/meaning", "it is missing")?;
        }
        let reader = Reader { author, sources: self.sources };
        let images = texts(self.images);
        let retired = self.retired.map(|row| reader.retired(row)).transpose();
        let addon = Addon {
            name: self.name.0,
            title: self.title.map_or(self.name.0, Into::into),
            images,
            doubtful_images: texts(self.doubtful_images),
            rebuilt_images: texts(self.rebuilt_images),
            sidecars: texts(self.sidecars),
            not: texts(self.not),
            tag_prefixes: texts(self.tag_prefixes),
            labels: texts(self.labels),
            provider_names: texts(self.provider_names),
            repositories: texts(self.repositories),
            charts: texts(self.charts),
            shared_charts: texts(self.shared_charts),
            chart_versions: reader.numberings("/chart_versions", self.chart_versions)?,
            image_versions: reader.numberings("/image_versions", self.image_versions)?,
            tag_versions: reader.numberings("/tag_versions", self.tag_versions)?,
            upgrade_notes: self.upgrade_notes.map(Into::into),
            minors_per_upgrade: self.minors_per_upgrade.map(|count| count.get().into()),
            places: rows("/places", self.places, |row| reader.place(row))?,
            origins: rows("/origins", self.origins, origin)?,
            meaning: match self.meaning {
                None | Some(Meaning::Supported) => "supported",
                Some(Meaning::Tested) => "tested",
                Some(Meaning::Recommended) => "recommended",
            },
            fixed_ranges: self.fixed_ranges,
            advisory: self.advisory,
            support: reader.support(self.support)?,
            breaks: rows("/breaks", self.breaks, |row| reader.known_break(row, images))?,
            retired: retired.map_err(|fault| format!("/retired{fault}"))?,
            apis: rows("/apis", self.apis, |row| reader.api(row))?,
        };
        for (index, name) in addon.shared_charts.iter().enumerate() {
            let pointer = format!("/shared_charts/{index}");
            let is_listed = addon.chart_names().any(|chart| chart == *name);
            ensure(is_listed, &pointer, "it is in neither `charts` nor `chart_versions`")?;
            ensure(!addon.repositories.is_empty(), &pointer, "it needs `repositories`")?;
        }
        let has_failures = !addon.breaks.is_empty() || addon.retired.is_some();
        let fault = "it would lower `breaks` and `retired` to notes too";
        ensure(!(addon.advisory && has_failures), "/advisory", fault)?;
        ensure(addon.is_recognisable() || !addon.apis.is_empty(), "", Addon::UNRECOGNISABLE)?;
        Ok(addon)
    }
}

/// Converts the rows that state facts, and resolves their sources.
struct Reader {
    author: Author,
    sources: BTreeMap<String, Source>,
}

impl Reader {
    fn proof(&self, as_of: Option<Day>, source: Option<Text>) -> Result<Proof> {
        let is_proven = self.author == Author::User || (as_of.is_some() && source.is_some());
        ensure(is_proven, "", "it needs `as_of` and `source`")?;
        let find = |Text(key)| {
            self.sources.get(key).ok_or_else(|| format!("/source: `sources` has no `{key}`"))
        };
        let source = source.map(find).transpose()?;
        Ok(Proof {
            as_of: as_of.map(Into::into),
            url: source.map(|source| source.url.0),
            second_hand: source.is_some_and(|source| source.second_hand),
        })
    }

    /// Groups the rows by the chart, image or tag prefix that they are about.
    fn numberings(
        &self,
        pointer: &str,
        list: Vec<impl Into<Step>>,
    ) -> Result<&'static [Numbering]> {
        let steps = rows(pointer, list, |row| {
            let step: Step = row.into();
            self.proof(step.as_of, step.source).map(|_| step)
        })?;
        let numbered = Vec::from_iter(steps.iter().enumerate());
        let mut numberings: Vec<Numbering> = Vec::new();
        for run in numbered.chunk_by(|(_, step), (_, next)| step.name == next.name) {
            let ((start, first), (end, last)) = (run[0], run[run.len() - 1]);
            let name = first.name;
            let is_new = numberings.iter().all(|earlier| earlier.name != name);
            let fault = format!("the rows of {name} must be next to each other");
            ensure(is_new, &format!("{pointer}/{start}"), &fault)?;
            for [(_, earlier), (index, step)] in run.array_windows() {
                let is_ordered = earlier.from.0 < step.from.0;
                ensure(is_ordered, &format!("{pointer}/{index}/from"), OUT_OF_ORDER)?;
            }
            let through = last.through.map(|through| through.0);
            let through = through.filter(|through| through.last() >= last.from.0).ok_or_else(|| {
                format!("{pointer}/{end}: the last row of {name} needs a `through` of at least `from`")
            })?;
            let steps = Vec::from_iter(run.iter().map(|(_, step)| (step.from.0, step.app.0)));
            numberings.push(Numbering { name, steps: steps.leak(), through });
        }
        Ok(numberings.leak())
    }

    fn place(&self, row: Place) -> Result<data::Place> {
        let Place { kind: Text(kind), path: Text(path), image, prefix, beside, containing, .. } =
            row;
        let is_kind = kind.matches('/').count() <= 1 && !kind.contains(' ');
        ensure(
            is_kind,
            "/kind",
            "expected GROUP/Kind with no version, or / for a file with no kind",
        )?;
        let is_escaped = path.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
        ensure(
            path.starts_with('/') && is_escaped,
            "/path",
            "expected a JSON pointer such as /spec/version",
        )?;
        ensure(
            image.is_none() || prefix.is_none(),
            "",
            "it cannot have both `image` and `prefix`",
        )?;
        ensure(
            beside.is_some() == containing.is_some(),
            "",
            "`beside` and `containing` must be used together",
        )?;
        self.proof(row.as_of, row.source)?;
        Ok(data::Place {
            kind,
            path,
            image: image.map(Into::into),
            prefix: prefix.map(Into::into),
            beside: beside.zip(containing).map(|(key, words)| (key.0, words.0)),
            embedded: row.embedded,
        })
    }

    fn support(&self, list: Vec<Support>) -> Result<&'static [data::Support]> {
        let mut previous = None;
        rows("/support", list, |row| {
            let version = row.version.0;
            ensure(previous.replace(version) < Some(version), "/version", OUT_OF_ORDER)?;
            let (min, max) = (row.min.map(|min| min.0), row.max.map(|max| max.0));
            ensure(min.or(max).is_some(), "", "it needs `min` or `max`")?;
            ensure(max.is_none() || min <= max, "/min", "it is above `max`")?;
            Ok(data::Support {
                version,
                range: Range { min, max },
                end_of_life: row.end_of_life.map(Into::into),
                proof: self.proof(row.as_of, row.source)?,
            })
        })
    }

    fn known_break(&self, row: Break, addon_images: &[&str]) -> Result<data::Break> {
        let (from, below) = (row.from.map(|from| from.0), row.below.map(|below| below.0));
        ensure(below.is_none() || from < below, "/from", "it must be less than `below`")?;
        let releases = match (row.since.map(|since| since.0), row.before.map(|before| before.0)) {
            (Some(since), None) if below.is_some() => Releases::Since(since),
            (None, Some(before)) if from.is_some() => Releases::Before(before),
            (Some(since), Some(before)) if below.is_some() => {
                ensure(since < before, "/since", "it must be less than `before`")?;
                Releases::Between(since, before)
            }
            _ => return Err(": it needs either `below` and `since`, or `from` and `before`".into()),
        };
        let images = rows("/images", row.images, |image| {
            ensure(addon_images.contains(&image.0), "", "it is not in the add-on's `images`")?;
            Ok(image.0)
        })?;
        let is_narrowed = !images.is_empty() || !row.commands.is_empty();
        let fault = "`component` must be used together with `images` or `commands`";
        ensure(row.component.is_some() == is_narrowed, "", fault)?;
        Ok(data::Break {
            from,
            below,
            releases,
            why: row.why.0,
            component: row.component.map(Into::into),
            images,
            commands: texts(row.commands),
            only_if: row.only_if.map(Into::into),
            unless_env: row.unless_env.map(Into::into),
            proof: self.proof(row.as_of, row.source)?,
        })
    }

    fn retired(&self, row: Retired) -> Result<data::Retired> {
        let proof = self.proof(row.as_of, row.source)?;
        Ok(data::Retired { on: row.on.0, instead: row.instead.0, proof })
    }

    fn api(&self, row: Api) -> Result<data::Api> {
        let [deprecated, removed] = [row.deprecated, row.removed].map(|number| Some(number?.0));
        ensure(deprecated.or(removed).is_some(), "", "it needs `deprecated` or `removed`")?;
        let is_ordered = removed.is_none() || deprecated <= removed;
        ensure(is_ordered, "/deprecated", "it is after `removed`")?;
        ensure(row.api_version.0.contains('/'), "/api_version", "expected GROUP/VERSION")?;
        Ok(data::Api {
            api_version: row.api_version.0,
            kinds: texts(row.kinds),
            deprecated,
            removed,
            successor: row.successor.map(Into::into),
            proof: self.proof(row.as_of, row.source)?,
        })
    }
}

const OUT_OF_ORDER: &str = "it must be newer than the version in the row before";

fn origin(row: Origin) -> Result<data::Origin> {
    ensure(!row.addresses.is_empty(), "/addresses", "it is empty")?;
    ensure(!row.paths.is_empty(), "/paths", "it is empty")?;
    let addresses = rows("/addresses", row.addresses, |address| {
        ensure(!address.0.contains("://"), "", "leave out the scheme").map(|()| address.0)
    })?;
    Ok(data::Origin {
        addresses,
        paths: texts(row.paths),
        tag_prefixes: rows("/tag_prefixes", row.tag_prefixes, |prefix| Ok(&*prefix.leak()))?,
        chart: row.chart.map(Into::into),
        shared: row.shared,
        versionless: row.versionless,
    })
}
