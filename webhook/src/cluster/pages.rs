//! Lists the objects of a resource one page at a time.

use std::ops::Range;

use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Api, ApiError, encoded};

/// The page size in bytes to aim for. The first page asks for few objects, in case each is a
/// megabyte. Later pages are sized from the average object size in the previous page.
const PAGE_BYTES: usize = 4 << 20;
const FIRST_PAGE: usize = 40;
const LARGEST_PAGE: usize = 1000;
const RESTARTS: usize = 3;

pub struct Pages<'a> {
    api: &'a Api,
    /// The request path, ending in the `?` or `&` to which the paging parameters are appended.
    path: String,
    /// The continue token for the next page. Empty before the first page, and `None` after the
    /// last.
    token: Option<String>,
    limit: usize,
    restarts: usize,
}

#[derive(Deserialize)]
struct Outline<'p> {
    #[serde(default)]
    metadata: Value,
    /// This field may be null but must be present, so that a response that is not a list is not
    /// mistaken for an empty list.
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'p RawValue>>,
}

/// One page of a list: the response text, and the byte range of each item. The items are not
/// parsed.
pub struct Page {
    text: String,
    items: Vec<Range<usize>>,
}

impl Page {
    /// Returns the JSON text of each item.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|range| &self.text[range.clone()])
    }
}

impl<'a> Pages<'a> {
    pub fn new(api: &'a Api, path: &str) -> Self {
        let path = format!("{path}{}", if path.contains('?') { '&' } else { '?' });
        Self { api, path, token: Some(String::new()), limit: FIRST_PAGE, restarts: 0 }
    }

    /// Returns the next page, or `None` after the last. If the continue token expires, the list may
    /// restart from the beginning, so callers can see an object twice.
    pub async fn next(&mut self) -> Result<Option<Page>, ApiError> {
        while let Some(token) = self.token.take() {
            let resume = if token.is_empty() {
                String::new()
            } else {
                format!("&continue={}", encoded(&token))
            };
            match self.api.get(&format!("{}limit={}{resume}", self.path, self.limit)).await {
                Ok(page) => {
                    let text = String::from_utf8(page.into()).map_err(ApiError::other)?;
                    let outline: Outline = serde_json::from_str(&text).map_err(|error| {
                        ApiError::other(format!("the answer is not a list: {error}"))
                    })?;
                    self.token = outline.metadata["continue"]
                        .as_str()
                        .filter(|next| !next.is_empty())
                        .map(Into::into);
                    if self.token.as_ref() == Some(&token) {
                        return Err(ApiError::other("the server gives the same page again"));
                    }
                    let range = |item: &RawValue| {
                        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
                        start..start + item.get().len()
                    };
                    let items: Vec<_> = outline.items.into_iter().flatten().map(range).collect();
                    self.limit =
                        (items.len().max(1) * PAGE_BYTES / text.len()).clamp(4, LARGEST_PAGE);
                    return Ok(Some(Page { text, items }));
                }
                Err(error) if error.is(StatusCode::GONE) && self.restarts < RESTARTS => {
                    self.restarts += 1;
                    // The 410 response may include a new token that continues from the same
                    // position in newer data. Without one, the list restarts.
                    self.token = Some(
                        error.body["metadata"]["continue"].as_str().unwrap_or_default().into(),
                    );
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Reads every page, calls `pick` on each item, and returns the values that are `Some`.
    pub async fn collect<T>(
        mut self,
        pick: impl Fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, ApiError> {
        let mut picked = Vec::new();
        while let Some(page) = self.next().await? {
            for item in page.items() {
                picked.extend(pick(&serde_json::from_str(item).map_err(ApiError::other)?));
            }
        }
        Ok(picked)
    }
}
