//! Records where an object was found, which decides how its findings are located.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::cluster::owner;
use super::page::{At, Page, Quote};
use super::{Location, Source};
use crate::subject::{Object, Path};
use crate::syntax::pointer;

pub enum Site<'a> {
    Page(Arc<Page>, At),
    /// In a Terraform block, which override files may have changed.
    Layered(Layers),
    /// In a live cluster. The text is the JSON that the server sent. It is empty for data from
    /// metrics or from a kubelet.
    Live(Cow<'a, str>),
    /// In something that a report cannot point into, such as a Helm release record. Every finding
    /// gets this same location.
    Fixed(Box<Location>),
    /// In a policy's test case.
    Case,
}

/// The location of a Terraform block.
pub(super) type Block = (Arc<Page>, At);

/// Where a Terraform resource is written: its original block, and the blocks in override files
/// that replace some of its attributes.
#[derive(Clone)]
pub struct Layers {
    pub(super) base: Block,
    /// For each top-level key that a later block sets, the last such block.
    pub(super) replaced: BTreeMap<String, Block>,
}

impl Layers {
    pub(super) fn new(page: Arc<Page>, at: At) -> Self {
        Self { base: (page, at), replaced: BTreeMap::new() }
    }

    /// Returns the block that sets a top-level key.
    pub(super) fn of(&self, key: &str) -> &Block {
        self.replaced.get(key).unwrap_or(&self.base)
    }

    pub(super) fn source(&self) -> Source {
        self.base.0.source(&self.base.1)
    }
}

impl Site<'_> {
    pub fn into_owned(self) -> Site<'static> {
        match self {
            Self::Page(page, at) => Site::Page(page, at),
            Self::Layered(layers) => Site::Layered(layers),
            Self::Live(text) => Site::Live(text.into_owned().into()),
            Self::Fixed(location) => Site::Fixed(location),
            Self::Case => Site::Case,
        }
    }

    /// Returns the location of the object as a whole.
    pub fn source(&self) -> Option<Source> {
        match self {
            Self::Page(page, at) => Some(page.source(at)),
            Self::Layered(layers) => Some(layers.source()),
            Self::Fixed(location) => location.source().cloned(),
            Self::Live(_) | Self::Case => None,
        }
    }

    /// Returns the file that the object is in, or was rendered from. It is empty for a live object.
    pub fn file(&self) -> Cow<'_, str> {
        match self {
            Self::Page(page, _) | Self::Layered(Layers { base: (page, _), .. }) => {
                page.input.place()
            }
            Self::Fixed(location) if let Location::File { source, .. } = &**location => {
                source.file.as_str().into()
            }
            _ => "".into(),
        }
    }

    /// Returns the byte range of the object in its document, or None if the object is a YAML alias
    /// of another.
    pub fn range(&self) -> Option<Range<usize>> {
        let Self::Page(page, at) = self else { return None };
        page.with_span(at, |span| {
            span.alias.is_none().then_some(page.offset + span.start..page.offset + span.end)
        })?
    }

    /// Returns a function that gives the location of each finding in the object.
    pub fn locator<'s>(&'s self, object: &'s Object) -> impl Fn(Quote, &Path) -> Location + 's {
        let link = LazyCell::new(|| owner::link(object).map(Arc::new));
        // `managedFields` is skipped when an object is first parsed, so the text is parsed again if
        // a manager is needed.
        let stored = LazyCell::new(move || match self {
            Self::Live(text) => serde_json::from_str(text).unwrap_or_default(),
            _ => Value::Null,
        });
        move |quote, path| match self {
            Self::Page(page, at) => page.locate(quote, path, object, at),
            Self::Layered(layers) => {
                let documents = path.documents();
                let outermost = documents.first().map_or(&path.pointer, |first| &first.pointer);
                let (page, at) =
                    layers.of(&pointer::segments(outermost).next().unwrap_or_default());
                page.locate(quote, path, object, at)
            }
            Self::Live(_) => Location::Live {
                owner: owner::tool(object)
                    .or_else(|| owner::manager(object, &stored, &path.to_string())),
                link: (*link).clone(),
                release: None,
                is_own: true,
                folded: Default::default(),
            },
            Self::Fixed(location) => (**location).clone(),
            Self::Case => Location::Given { is_dangling: !exists(object, path) },
        }
    }
}

fn exists(object: &Object, path: &Path) -> bool {
    let holder = path.holder(object);
    let is_key = |(parent, key): (&str, &str)| {
        let key = pointer::segments(&format!("/{key}")).collect::<String>();
        holder.json.at(parent).fields().iter().any(|(name, _)| *name == key)
    };
    !holder.json.at(&path.pointer).is_null()
        || path.pointer.rsplit_once('/').is_some_and(is_key)
        || holder.written_as.iter().any(|written| written.pointer == path.pointer)
}
