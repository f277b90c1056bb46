//! The format of an add-on's entry, in a file of `data/` or in the policy's settings.
//!
//! The build script includes this module too. The doc comments become the descriptions in
//! `data/addon.schema.json`, and `data/README.md` explains each key in full.

mod convert;
mod value;

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;

pub use convert::Author;
use value::{ChartName, Day, Id, ImagePath, Link, Minor, Number, Text, Word};

/// Declares a mapping that refuses unknown keys.
macro_rules! mapping {
    ($(#[$doc:meta])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a mapping")]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        pub struct $name { $($fields)* }
    };
}

/// Declares a mapping that states a fact. It gets the keys `as_of` and `source`, which say where
/// the fact was read.
macro_rules! fact {
    ($(#[$doc:meta])* struct $name:ident { $($fields:tt)* }) => {
        mapping! {
            $(#[$doc])*
            struct $name {
                $($fields)*
                /// The day on which the source was read.
                as_of: Option<Day>,
                /// A key of `sources`.
                source: Option<Text>,
            }
        }
    };
}

/// Declares a row that maps the version of a chart, an image or a tag to the add-on's version. Its
/// first key names that chart, image or tag prefix.
macro_rules! numbering {
    ($(#[$doc:meta])* struct $name:ident { $key:ident: $kind:ty }) => {
        fact! {
            $(#[$doc])*
            struct $name {
                $key: $kind,
                /// The first version of the chart, image or tag that holds `app`.
                from: Number,
                /// The version of the add-on.
                app: Number,
                /// In the last row only, the newest known version of the chart, image or tag.
                through: Option<Number>,
            }
        }

        impl From<$name> for convert::Step {
            fn from(row: $name) -> Self {
                let $name { $key: name, from, app, through, as_of, source } = row;
                Self { name: name.0, from, app, through, as_of, source }
            }
        }
    };
}

mapping! {
    /// An add-on: how to recognise it, and the Kubernetes releases that its versions support.
    struct Entry {
        /// The add-on's id. Its rule is called addons/NAME. An entry with the name of a built-in
        /// add-on replaces that add-on.
        name: Id,
        /// The name that reports show. The default is `name`.
        title: Option<Text>,
        /// Images whose tag is the add-on's version.
        #[serde(default)]
        images: Vec<ImagePath>,
        /// Images whose name other software uses too. A finding is only likely.
        #[serde(default)]
        doubtful_images: Vec<ImagePath>,
        /// More image names that identify the add-on under any registry path. A finding is only
        /// likely.
        #[serde(default)]
        rebuilt_images: Vec<ImagePath>,
        /// Images that the add-on injects into other Pods. A finding is only likely.
        #[serde(default)]
        sidecars: Vec<ImagePath>,
        /// Words in an image's or a chart's address that show that it is another product with the
        /// same name.
        #[serde(default)]
        not: Vec<Word>,
        /// Text that may come before the version in a tag, such as `stable-`.
        #[serde(default)]
        tag_prefixes: Vec<Word>,
        /// The add-on's values for the labels app.kubernetes.io/name and app.kubernetes.io/part-of.
        #[serde(default)]
        labels: Vec<Word>,
        /// Its names as an EKS add-on.
        #[serde(default)]
        provider_names: Vec<Word>,
        /// Words in the address of the repository that publishes its charts.
        #[serde(default)]
        repositories: Vec<Word>,
        /// Helm charts whose version is the add-on's.
        #[serde(default)]
        charts: Vec<ChartName>,
        /// Charts that count only if their address contains a word from `repositories`, because
        /// other products use the same chart name.
        #[serde(default)]
        shared_charts: Vec<ChartName>,
        /// Charts that are numbered differently from the add-on, oldest version first.
        #[serde(default)]
        chart_versions: Vec<ChartVersion>,
        /// Images that are numbered differently from the add-on, oldest version first.
        #[serde(default)]
        image_versions: Vec<ImageVersion>,
        /// Series of tags that are numbered differently from the add-on, oldest version first.
        #[serde(default)]
        tag_versions: Vec<TagVersion>,
        /// Fields that hold its version.
        #[serde(default)]
        places: Vec<Place>,
        /// The git repositories and download sites from which it is installed.
        #[serde(default)]
        origins: Vec<Origin>,
        /// The maintainers' page on upgrading.
        upgrade_notes: Option<Link>,
        /// How many minor versions one upgrade may advance.
        minors_per_upgrade: Option<NonZeroU16>,
        /// The maintainers' word for the ranges in `support`. The default is `supported`.
        meaning: Option<Meaning>,
        /// Whether each version's Kubernetes range is final, so that maintainers never extend it to
        /// newer releases.
        #[serde(default)]
        fixed_ranges: bool,
        /// Whether a release outside a version's range is only a note.
        #[serde(default)]
        advisory: bool,
        /// The Kubernetes releases that each version supports, oldest version first. Any other
        /// release is a warning.
        #[serde(default)]
        support: Vec<Support>,
        /// The versions that stop working on some releases. These are errors.
        #[serde(default)]
        breaks: Vec<Break>,
        /// Makes every version a warning, because the add-on is no longer maintained.
        retired: Option<Retired>,
        /// The API versions of its custom resources that it has deprecated or removed.
        #[serde(default)]
        apis: Vec<Api>,
        /// The links that rows refer to with `source`.
        #[serde(default)]
        sources: BTreeMap<String, Source>,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
enum Meaning {
    Supported,
    Tested,
    Recommended,
}

mapping! {
    /// A page that states a fact.
    struct Source {
        url: Link,
        /// Whether the source was written by someone other than the add-on's maintainers.
        #[serde(default)]
        second_hand: bool,
    }
}

numbering! {
    /// The version of the add-on that a chart installs.
    struct ChartVersion { chart: ChartName }
}

numbering! {
    /// The version of the add-on that an image holds.
    struct ImageVersion { image: ImagePath }
}

numbering! {
    /// The version of the add-on that a tag with this prefix stands for.
    struct TagVersion { prefix: Word }
}

fact! {
    /// A field that holds the version.
    struct Place {
        /// `group/Kind`, or `/` for a file with no kind.
        kind: Text,
        /// A JSON pointer, in which `*` is any key or index.
        path: Text,
        /// The field is an image whose path has these words, and whose tag is the version.
        image: Option<Text>,
        /// The text before the version.
        prefix: Option<Text>,
        /// Another key of the same mapping, whose value must have the words in `containing`.
        beside: Option<Text>,
        containing: Option<Text>,
        /// Whether the field is also read in a document that is embedded in another object.
        #[serde(default)]
        embedded: bool,
    }
}

mapping! {
    /// A git repository or a download site.
    struct Origin {
        /// `github.com/OWNER/REPOSITORY`, or the part of a URL before the version, with no scheme.
        addresses: Vec<Word>,
        /// The prefixes of the paths or release asset names that install the add-on.
        paths: Vec<Word>,
        /// Text that comes before the version in a tag or a branch.
        #[serde(default)]
        tag_prefixes: Vec<String>,
        /// The chart whose versions the tags are, if they are not the add-on's.
        chart: Option<ChartName>,
        /// Whether the repository holds other products too.
        #[serde(default)]
        shared: bool,
        /// Whether the files at a tag may install a different version than the tag names.
        #[serde(default)]
        versionless: bool,
    }
}

fact! {
    /// The Kubernetes releases of one version. It needs `min`, `max` or both.
    struct Support {
        version: Number,
        min: Option<Minor>,
        max: Option<Minor>,
        /// The day on which the maintainers stop supporting this minor version.
        end_of_life: Option<Day>,
    }
}

fact! {
    /// A known failure. `since` needs `below`, and `before` alone needs `from`.
    struct Break {
        /// The first version that fails.
        from: Option<Number>,
        /// The first version that no longer fails.
        below: Option<Number>,
        /// The first Kubernetes release on which it fails.
        since: Option<Minor>,
        /// The first Kubernetes release on which it no longer fails.
        before: Option<Minor>,
        /// A clause that follows "does not work from 1.22: ".
        why: Text,
        /// The part that fails, if the add-on has several. It needs `images`, `commands` or both.
        component: Option<Text>,
        /// The entries of the add-on's `images` that hold that part.
        #[serde(default)]
        images: Vec<ImagePath>,
        /// Words in a container's `command` or `args` that start that part.
        #[serde(default)]
        commands: Vec<Text>,
        /// A condition, as a clause that follows "if". The failure is then only a warning.
        only_if: Option<Text>,
        /// An environment variable that avoids the failure.
        unless_env: Option<Text>,
    }
}

fact! {
    /// The end of an add-on's maintenance.
    struct Retired {
        on: Day,
        /// A sentence that says what to use instead.
        instead: Text,
    }
}

fact! {
    /// An API version of the add-on's custom resources. It needs `deprecated`, `removed` or both.
    struct Api {
        /// GROUP/VERSION.
        api_version: Text,
        /// The default is all kinds.
        #[serde(default)]
        kinds: Vec<Text>,
        /// The version of the add-on that deprecated it.
        deprecated: Option<Number>,
        /// The version of the add-on that removed it.
        removed: Option<Number>,
        /// The API version to move to.
        #[serde(rename = "use")]
        successor: Option<Text>,
    }
}
