//! Opening again the documents that are text in an object, to look at what was found in them.

use std::cell::OnceCell;

use super::{Hop, Path};
use crate::syntax::{self, Dialect, Json, Span};

/// Keeps the documents on the last path that it followed. Findings come a subject at a time, so a
/// document with many of them is not parsed for each.
pub struct Embedded<'o> {
    object: &'o Json<'o>,
    opened: Vec<Document>,
}

pub struct Document {
    pub hop: Hop,
    pub text: String,
    pub json: Json<'static>,
    span: OnceCell<Option<Span>>,
}

impl Document {
    fn open(holder: &Json, hop: &Hop) -> Option<Self> {
        let text = holder.at(&hop.pointer).as_str()?.get(hop.chunk.clone())?;
        let json = syntax::parse(text, Dialect::Kubectl).ok()?.into_iter().nth(hop.document)?;
        Some(Self {
            hop: hop.clone(),
            text: text.into(),
            json: json.into_owned(),
            span: OnceCell::new(),
        })
    }

    /// Where its values are in its text.
    pub fn span(&self) -> Option<&Span> {
        let read =
            || syntax::spans(&self.text, Dialect::Kubectl).into_iter().nth(self.hop.document);
        self.span.get_or_init(read).as_ref()
    }
}

impl<'o> Embedded<'o> {
    pub fn of(object: &'o Json<'o>) -> Self {
        Self { object, opened: Vec::new() }
    }

    /// The document after each hop, outermost first.
    pub fn follow(&mut self, hops: &[Hop]) -> Option<&[Document]> {
        let kept = self
            .opened
            .iter()
            .zip(hops)
            .take_while(|(document, hop)| document.hop == **hop)
            .count();
        self.opened.truncate(kept);
        for hop in &hops[kept..] {
            let holder = self.opened.last().map_or(self.object, |document| &document.json);
            self.opened.push(Document::open(holder, hop)?);
        }
        Some(&self.opened)
    }

    /// The text of the scalar at a path.
    pub fn scalar(&mut self, path: &Path) -> Option<String> {
        let object = self.object;
        let holder = self.follow(&path.hops)?.last().map_or(object, |document| &document.json);
        holder.at(&path.pointer).scalar().map(Into::into)
    }
}
