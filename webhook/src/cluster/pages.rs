//! Listing a resource a page at a time.

use bytes::Bytes;
use http::StatusCode;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Api, ApiError, encoded};

/// Pages grow towards this size, from a first one small enough for objects of a megabyte.
const PAGE_BYTES: usize = 4 << 20;
const FIRST_PAGE: usize = 40;
const LARGEST_PAGE: usize = 1000;
const RESTARTS: usize = 3;

pub struct Pages<'a> {
    api: &'a Api,
    /// Up to and including the `?` or `&` before the paging parameters.
    path: String,
    /// None once the list has ended; empty before it starts.
    token: Option<String>,
    limit: usize,
    restarts: usize,
}

#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    metadata: Value,
    /// Required, so that a stray answer is not taken for an empty list.
    #[serde(deserialize_with = "Option::deserialize")]
    items: Option<Vec<IgnoredAny>>,
}

impl<'a> Pages<'a> {
    pub fn new(api: &'a Api, path: &str) -> Self {
        let path = format!("{path}{}", if path.contains('?') { '&' } else { '?' });
        Self { api, path, token: Some(String::new()), limit: FIRST_PAGE, restarts: 0 }
    }

    /// The next page's JSON. If a token expires the list may start over, so objects can come twice.
    pub async fn next(&mut self) -> Result<Option<Bytes>, ApiError> {
        while let Some(token) = self.token.take() {
            let resume = if token.is_empty() {
                String::new()
            } else {
                format!("&continue={}", encoded(&token))
            };
            match self.api.get(&format!("{}limit={}{resume}", self.path, self.limit)).await {
                Ok(page) => {
                    let outline: Outline = serde_json::from_slice(&page).map_err(|error| {
                        ApiError::other(format!("the answer is not a list: {error}"))
                    })?;
                    self.token = outline.metadata["continue"]
                        .as_str()
                        .filter(|next| !next.is_empty())
                        .map(Into::into);
                    if self.token.as_ref() == Some(&token) {
                        return Err(ApiError::other("the server gives the same page again"));
                    }
                    let count = outline.items.map_or(0, |items| items.len());
                    self.limit = (count.max(1) * PAGE_BYTES / page.len()).clamp(4, LARGEST_PAGE);
                    return Ok(Some(page));
                }
                Err(error) if error.is(StatusCode::GONE) && self.restarts < RESTARTS => {
                    self.restarts += 1;
                    // The server may offer a token that goes on from the same place in newer data.
                    self.token = Some(
                        error.body["metadata"]["continue"].as_str().unwrap_or_default().into(),
                    );
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// What `pick` takes from each item of the whole list.
    pub async fn collect<T>(
        mut self,
        pick: impl Fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, ApiError> {
        let mut picked = Vec::new();
        while let Some(page) = self.next().await? {
            let page: Value = serde_json::from_slice(&page).map_err(ApiError::other)?;
            picked.extend(page["items"].as_array().into_iter().flatten().filter_map(&pick));
        }
        Ok(picked)
    }
}
