//! The data about an add-on. `data/README.md` explains each field.
//!
//! The build script writes these types as code with their derived `Debug`.

use std::fmt;

use crate::version::{Bound, Version};

type Names = &'static [&'static str];

#[derive(Debug)]
pub struct Addon {
    pub name: &'static str,
    pub title: &'static str,
    pub images: Names,
    pub doubtful_images: Names,
    pub rebuilt_images: Names,
    pub sidecars: Names,
    pub not: Names,
    pub tag_prefixes: Names,
    pub labels: Names,
    pub provider_names: Names,
    pub repositories: Names,
    pub charts: Names,
    /// The charts whose name another product's chart has too.
    pub shared_charts: Names,
    pub chart_versions: &'static [Numbering],
    pub image_versions: &'static [Numbering],
    pub tag_versions: &'static [Numbering],
    pub upgrade_notes: Option<&'static str>,
    pub minors_per_upgrade: Option<u32>,
    pub places: &'static [Place],
    pub origins: &'static [Origin],
    pub meaning: &'static str,
    /// Whether each version's Kubernetes range is final, so that maintainers never extend it to
    /// newer releases.
    pub fixed_ranges: bool,
    /// Whether a release outside a version's range is only a note.
    pub advisory: bool,
    pub support: &'static [Support],
    pub breaks: &'static [Break],
    pub retired: Option<Retired>,
    pub apis: &'static [Api],
}

impl Addon {
    pub const UNRECOGNISABLE: &str =
        "nothing can recognise it; give it `images`, `charts`, `labels`, `origins` or `places`";

    /// Whether installations of the add-on can be recognised. If not, the entry lists only API
    /// versions, and gets no rule of its own.
    pub fn is_recognisable(&self) -> bool {
        self.image_names().chain(self.chart_names()).next().is_some()
            || !self.labels.is_empty()
            || !self.provider_names.is_empty()
            || !self.places.is_empty()
            || !self.origins.is_empty()
    }

    pub fn image_names(&self) -> impl Iterator<Item = &'static str> {
        let plain = self.images.iter().chain(self.doubtful_images).chain(self.sidecars);
        plain.copied().chain(self.image_versions.iter().map(|numbering| numbering.name))
    }

    pub fn chart_names(&self) -> impl Iterator<Item = &'static str> {
        let renumbered = self.chart_versions.iter().map(|numbering| numbering.name);
        self.charts.iter().copied().chain(renumbered)
    }

    pub fn origin_addresses(&self) -> impl Iterator<Item = &'static str> {
        self.origins.iter().flat_map(|origin| origin.addresses).copied()
    }

    /// Returns the environment variables that a user can set to avoid a known failure of the
    /// add-on.
    pub fn switches(&self) -> impl Iterator<Item = &'static str> {
        self.breaks.iter().filter_map(|known| known.unless_env)
    }

    /// Whether an image's or a chart's address belongs to another product with the same name.
    pub fn disowns(&self, address: &str) -> bool {
        self.not.iter().any(|words| address.contains(words))
    }

    /// Whether a chart belongs to this add-on. `address` must be in lower case.
    pub fn has_chart(&self, name: &str, address: &str) -> bool {
        self.chart_names().any(|known| known == name)
            && !self.disowns(address)
            && (!self.shared_charts.contains(&name) || self.is_its_repository(address))
    }

    pub fn is_its_repository(&self, address: &str) -> bool {
        self.repositories.iter().any(|words| address.contains(words))
    }

    /// Reads the add-on's version from a tag or a label. Returns `None` for a number far above any
    /// known version, such as a date.
    pub fn version(&self, text: &str) -> Option<Version> {
        for numbering in self.tag_versions {
            if let Some(number) = text.strip_prefix(numbering.name) {
                return numbering.app(Version::parse(number)?);
            }
        }
        let bare = self.tag_prefixes.iter().find_map(|prefix| text.strip_prefix(prefix));
        let listed = self.support.last().map_or(97, |row| row.version.major);
        let edges = self.breaks.iter().filter_map(|known| known.below.or(known.from));
        let newest = edges.fold(listed, |newest, edge| newest.max(edge.major));
        Version::parse(bare.unwrap_or(text)).filter(|version| version.major <= newest + 2)
    }

    /// The day on which support ends for the minor of this version.
    pub fn end_of_life(&self, version: Version) -> Option<&'static str> {
        let mut rows = self.support.iter().filter(|row| row.version.line() == version.line());
        rows.find_map(|row| row.end_of_life)
    }
}

/// A field that holds the version of a distribution or an installer.
#[derive(Debug)]
pub struct Place {
    pub kind: &'static str,
    pub path: &'static str,
    /// The field is an image whose path has these words, and whose tag is the version.
    pub image: Option<&'static str>,
    /// The text before the version.
    pub prefix: Option<&'static str>,
    /// A sibling key, and the words that its value must contain.
    pub beside: Option<(&'static str, &'static str)>,
    /// Whether the field is also read in a document that is embedded in another object.
    pub embedded: bool,
}

impl Place {
    /// Returns a word to search for, which every document that has this field must contain.
    pub fn word(&self) -> Option<&'static str> {
        let last_key = self.path.rsplit('/').find(|key| key.contains(char::is_alphabetic));
        self.image.or(self.prefix).or(self.beside.map(|(_, words)| words)).or(last_key)
    }
}

/// A git repository or a download site from which the add-on is installed.
#[derive(Debug)]
pub struct Origin {
    pub addresses: Names,
    /// The prefixes of the paths or release asset names that install the add-on.
    pub paths: Names,
    /// The text before the version in a tag or a branch.
    pub tag_prefixes: Names,
    /// The chart's name, if the repository's tags are versions of a chart and not of the add-on.
    pub chart: Option<&'static str>,
    /// Whether the repository also holds other products.
    pub shared: bool,
    /// Whether the files at a tag may install another version than the tag names.
    pub versionless: bool,
}

/// A chart, an image or a series of tags that is numbered differently from the add-on.
#[derive(Debug)]
pub struct Numbering {
    pub name: &'static str,
    /// Pairs of the chart's or image's version and the add-on version that it holds from then on.
    pub steps: &'static [(Version, Version)],
    pub through: Version,
}

impl Numbering {
    /// Whether the chart or image could have held this add-on version: the major version is in the
    /// table, and the version is not newer than the table.
    pub fn may_have_held(&self, version: Version) -> bool {
        self.steps.iter().any(|(_, app)| app.major == version.major)
            && self.steps.iter().any(|(_, app)| app.line() >= version.line())
    }

    /// Returns the add-on version that a version of the chart or image holds. Outside the table,
    /// the result is only a lower or upper bound. Returns `None` if a range such as `4.0.x` spans
    /// several minor versions of the add-on.
    pub fn app(&self, number: Version) -> Option<Version> {
        let (&(oldest, first_app), &(_, last_app)) = self.steps.first().zip(self.steps.last())?;
        if number.line() > self.through.line() {
            // A much higher number is a date, or comes from a repackager.
            let is_plausible = u32::from(number.major) <= 2 * u32::from(self.through.major) + 10;
            return is_plausible.then_some(Version { bound: Bound::OrLater, ..last_app });
        }
        if number.last() < oldest.first() {
            let newest =
                if first_app.line() == Version::ZERO { first_app } else { first_app.line() };
            return Some(Version { bound: Bound::OrEarlier, ..newest });
        }
        let app_at = |number| Some(self.steps.iter().rfind(|step| step.0.first() <= number)?.1);
        let (low, high) = (app_at(number.first())?, app_at(number.last())?);
        // Before 0.1, every release is numbered as a patch, and so has its own row.
        let is_exact = low.patch.is_none() || (low.line() == Version::ZERO && low == high);
        let bound = if is_exact { Bound::Exact } else { Bound::OrLaterPatch };
        (low.line() == high.line()).then_some(Version { bound, ..low })
    }
}

/// Where a fact was read, and when. An add-on in the settings may leave out either.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub as_of: Option<&'static str>,
    pub url: Option<&'static str>,
    pub second_hand: bool,
}

#[derive(Debug)]
pub struct Support {
    pub version: Version,
    pub range: Range,
    pub end_of_life: Option<&'static str>,
    pub proof: Proof,
}

/// A range of Kubernetes releases, given by their minor numbers. `None` means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    pub min: Option<u16>,
    pub max: Option<u16>,
}

impl Range {
    /// The smallest range that contains both ranges.
    pub fn union(self, other: Self) -> Self {
        let max = self.max.zip(other.max).map(|(left, right)| left.max(right));
        Self { min: self.min.min(other.min), max }
    }

    pub fn holds(self, minor: u16) -> bool {
        self.min.is_none_or(|min| min <= minor) && self.max.is_none_or(|max| minor <= max)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "1.{min}"),
            (Some(min), Some(max)) => write!(f, "1.{min} to 1.{max}"),
            (Some(min), None) => write!(f, "1.{min} and later"),
            (None, Some(max)) => write!(f, "1.{max} and earlier"),
            (None, None) => write!(f, "any release"),
        }
    }
}

#[derive(Debug)]
pub struct Break {
    pub from: Option<Version>,
    pub below: Option<Version>,
    pub releases: Releases,
    pub why: &'static str,
    /// The part of the add-on that fails, such as "cluster operator".
    pub component: Option<&'static str>,
    /// The images that contain the failing part. Empty if all of the add-on's images do.
    pub images: Names,
    /// The words in a container's `command` or `args` that start that part. Empty if it is the main
    /// program.
    pub commands: Names,
    pub only_if: Option<&'static str>,
    pub unless_env: Option<&'static str>,
    pub proof: Proof,
}

impl Break {
    /// Whether this failure affects any version that `version` could stand for.
    pub fn may_concern(&self, version: Version) -> bool {
        let (first, last) = (version.first(), version.last());
        self.concerns(first) || self.from.is_some_and(|from| (first..=last).contains(&from.first()))
    }

    /// Whether this failure affects an exact version of the add-on.
    pub fn concerns(&self, version: Version) -> bool {
        self.from.is_none_or(|from| from.first() <= version)
            && self.below.is_none_or(|below| version < below.first())
    }
}

/// The Kubernetes releases on which an add-on breaks, given by their minor numbers.
#[derive(Clone, Copy, Debug)]
pub enum Releases {
    Since(u16),
    Before(u16),
    /// It fails from the first release, up to but not including the second release.
    Between(u16, u16),
}

impl Releases {
    pub fn hold(self, minor: u16) -> bool {
        match self {
            Self::Since(since) => minor >= since,
            Self::Before(before) => minor < before,
            Self::Between(since, before) => (since..before).contains(&minor),
        }
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Since(minor) => write!(f, "from 1.{minor}"),
            Self::Before(minor) => write!(f, "before 1.{minor}"),
            Self::Between(since, before) => {
                write!(f, "on {}", Range { min: Some(*since), max: Some(before - 1) })
            }
        }
    }
}

#[derive(Debug)]
pub struct Retired {
    pub on: &'static str,
    pub instead: &'static str,
    pub proof: Proof,
}

#[derive(Debug)]
pub struct Api {
    pub api_version: &'static str,
    pub kinds: Names,
    pub deprecated: Option<Version>,
    pub removed: Option<Version>,
    pub successor: Option<&'static str>,
    pub proof: Proof,
}
