//! Answers a policy's questions about other objects.

use std::time::Duration;

use wasmtime::format_err;

use super::bindings::foghorn::policy::related;
use super::recorder::OUTPUT;
use super::state::State;
use crate::contract::{Filter, Query};

fn query(related::Query { kind, namespace, filter, limit }: related::Query) -> Query {
    let filter = match filter {
        related::Filter::All => Filter::All,
        related::Filter::Equals((pointer, text)) => Filter::Equals { pointer, text },
        related::Filter::SelectedBy((pointer, selector)) => {
            Filter::SelectedBy { pointer, selector }
        }
        related::Filter::Selecting((pointer, labels)) => Filter::Selecting { pointer, labels },
    };
    Query { kind, namespace, filter, limit: limit.map(|limit| limit as usize) }
}

impl related::Host for State {
    fn find(&mut self, asked: related::Query) -> wasmtime::Result<Vec<String>> {
        let Some(lookup) = &self.lookup else { return Ok(Vec::new()) };
        let mut indexing = Duration::ZERO;
        let found = lookup.find(&query(asked), &mut indexing).map_err(wasmtime::Error::msg)?;
        if found.iter().map(|json| json.len()).sum::<usize>() > OUTPUT {
            return Err(format_err!(
                "it asks for more than {} MiB of objects at once",
                OUTPUT >> 20
            ));
        }
        let found = found.into_iter().map(Into::into).collect();
        // The time spent building an index is not charged to the policy, because the index serves
        // every later call and its cost depends on the input.
        self.extend_call(indexing);
        Ok(found)
    }

    fn is_complete(&mut self, kind: String) -> wasmtime::Result<bool> {
        let answer = self.lookup.as_ref().map_or(Ok(false), |lookup| lookup.is_complete(&kind));
        answer.map_err(wasmtime::Error::msg)
    }
}
