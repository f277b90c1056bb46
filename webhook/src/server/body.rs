//! Reading a review's body within a budget of memory that all requests share.

use std::time::Instant;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use memchr::memmem;
use tokio::sync::{Semaphore, SemaphorePermit};

/// Two objects of 3 MiB, and the envelope.
pub const MAX_BODY: usize = 8 << 20;
/// A body up to this size is always read: everyday requests must not suffer for large ones.
pub const SMALL: usize = 64 << 10;

/// Bytes that large bodies may hold between them. They are counted as they arrive, so that a slow
/// client holds no more than it has sent.
static BUDGET: Semaphore = Semaphore::const_new(64 << 20);

pub enum Received {
    /// With its share of the budget, if it is large.
    Whole(Bytes, Option<SemaphorePermit<'static>>),
    /// There was no room for it. This is [what comes before its object](envelope).
    Shed(Vec<u8>),
    /// With the rest of it, unread.
    TooLarge(Body),
    Broken(axum::Error),
}

pub async fn receive(mut body: Body) -> Received {
    let declared = body.size_hint().lower();
    if declared > MAX_BODY as u64 {
        return Received::TooLarge(body);
    }
    let (mut bytes, mut share, mut shed, mut total) =
        (Vec::new(), None::<SemaphorePermit>, None, 0);
    while let Some(frame) = body.frame().await {
        let part = match frame {
            Ok(frame) => frame.into_data().unwrap_or_default(),
            Err(error) => return Received::Broken(error),
        };
        total += part.len();
        match total {
            _ if total > MAX_BODY => return Received::TooLarge(body),
            ..=SMALL if bytes.is_empty() && total as u64 == declared => {
                return Received::Whole(part, None);
            }
            // The rest of a shed body is read and dropped, so that the client can hear the answer.
            _ if shed.is_some() => continue,
            _ => {}
        }
        // Pages are touched only as bytes arrive.
        bytes.reserve((declared as usize).saturating_sub(bytes.len()));
        bytes.extend_from_slice(&part);
        let owed =
            total.saturating_sub(SMALL) - share.as_ref().map_or(0, SemaphorePermit::num_permits);
        match (BUDGET.try_acquire_many(owed as u32), &mut share) {
            (Ok(more), Some(share)) => share.merge(more),
            (Ok(first), None) => share = Some(first),
            (Err(_), _) => (shed, share) = (Some(envelope(&std::mem::take(&mut bytes))), None),
        }
    }
    shed.map_or_else(|| Received::Whole(bytes.into(), share), Received::Shed)
}

/// Reads and drops the rest of a refused body while its answer goes out. A client that is cut off
/// as it sends reports that, and never sees the answer.
pub fn discard(mut body: Body, deadline: Instant) {
    let read = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(tokio::time::timeout_at(deadline.into(), read));
}

/// A review that ends where this one's object begins. The API server writes who asks for what first.
/// Of the object, it keeps only whether it seems to have an owner.
pub fn envelope(opening: &[u8]) -> Vec<u8> {
    let end = memmem::find(&opening[..opening.len().min(SMALL)], br#""object":"#).unwrap_or(0);
    let object: &[u8] = match memmem::find(opening, br#""ownerReferences""#) {
        Some(_) => br#""object":{"metadata":{"ownerReferences":[{}]}}}}"#,
        None => br#""object":null}}"#,
    };
    [&opening[..end], object].concat()
}
