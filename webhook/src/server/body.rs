//! Reading a review's body within a budget of memory that all requests share. One that finds no
//! room waits, unread, and that holds its sender back.

use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use memchr::memmem;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout_at;

/// Two objects of 3 MiB, and the envelope.
pub const MAX_BODY: usize = 8 << 20;
/// A body up to this size is always read: everyday requests must not suffer for large ones.
pub const SMALL: usize = 64 << 10;

/// The largest body of each class, and the bytes that its bodies may hold between them. A body takes
/// all that it needs at once, so none waits while it holds a part, and none waits for a larger class.
static CLASSES: [(usize, Semaphore); 2] =
    [(512 << 10, Semaphore::const_new(32 << 20)), (MAX_BODY, Semaphore::const_new(96 << 20))];

/// How long the rest of a body that is answered unread is taken in.
const DISCARDING: Duration = Duration::from_secs(5);

pub enum Received {
    /// With its share of the budget, if it is large.
    Whole(Bytes, Option<SemaphorePermit<'static>>),
    /// There was no room for it in time. This is [what comes before its object](envelope).
    Shed(Vec<u8>),
    TooLarge,
    Late,
    Broken(axum::Error),
}

pub async fn receive(mut body: Body, deadline: Instant) -> Received {
    let received = read(&mut body, deadline).await;
    if matches!(received, Received::Shed(_) | Received::TooLarge) {
        discard(body);
    }
    received
}

async fn read(body: &mut Body, deadline: Instant) -> Received {
    let declared = body.size_hint().exact().map(|size| size.try_into().unwrap_or(usize::MAX));
    if declared > Some(MAX_BODY) {
        return Received::TooLarge;
    }
    let (mut bytes, mut share, mut room) = (Vec::new(), None, SMALL);
    loop {
        let part = match timeout_at(deadline.into(), body.frame()).await {
            Ok(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
            Ok(Some(Err(error))) => return Received::Broken(error),
            Ok(None) => return Received::Whole(bytes.into(), share),
            Err(_) => return Received::Late,
        };
        let total = bytes.len() + part.len();
        if total > room {
            let size = declared.unwrap_or(0).max(total);
            let Some((largest, budget)) = CLASSES.iter().find(|(largest, _)| size <= *largest)
            else {
                return Received::TooLarge;
            };
            room = if declared.is_some() { size } else { *largest };
            let Ok(Ok(own)) = timeout_at(deadline.into(), budget.acquire_many(room as u32)).await
            else {
                return Received::Shed(envelope(&[&bytes[..], &part].concat()));
            };
            share = Some(own);
        } else if bytes.is_empty() && Some(total) == declared {
            return Received::Whole(part, None);
        }
        // Pages are touched only as bytes arrive.
        bytes.reserve(declared.unwrap_or(0).min(room).saturating_sub(bytes.len()));
        bytes.extend_from_slice(&part);
    }
}

/// Reads and drops the rest of a refused body while its answer goes out. A client that is cut off
/// as it sends reports that, and never sees the answer.
fn discard(mut body: Body) {
    let read = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(tokio::time::timeout(DISCARDING, read));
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
