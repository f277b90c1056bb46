//! Reads a request body within a memory budget that all requests share. If the budget is used up,
//! the body is not read yet, which slows down its sender.

use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use memchr::memmem;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout_at;

/// The largest body that is accepted. It allows two objects of 3 MiB, plus the rest of the review.
pub const MAX_BODY: usize = 8 << 20;
/// A body up to this size is always read, so that large requests cannot delay ordinary ones.
pub const SMALL: usize = 64 << 10;

/// The size classes: the largest body in each, and the total bytes that its bodies may hold. A body
/// reserves all the memory that it needs at once, so it never waits while holding some, and small
/// bodies never wait behind large ones.
static CLASSES: [(usize, Semaphore); 2] =
    [(512 << 10, Semaphore::const_new(32 << 20)), (MAX_BODY, Semaphore::const_new(96 << 20))];

/// How long to keep reading and discarding a body that has been answered without being read.
const DISCARDING: Duration = Duration::from_secs(5);

pub enum Received {
    /// The whole body. A large body comes with its share of the memory budget.
    Whole(Bytes, Option<SemaphorePermit<'static>>),
    /// No memory became free in time. This holds [the part of the review before its
    /// object](envelope).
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
            let Ok(Ok(permit)) =
                timeout_at(deadline.into(), budget.acquire_many(room as u32)).await
            else {
                return Received::Shed(envelope(&[&bytes[..], &part].concat()));
            };
            share = Some(permit);
        } else if bytes.is_empty() && Some(total) == declared {
            return Received::Whole(part, None);
        }
        // Reserving is cheap, because memory pages are used only as bytes arrive.
        bytes.reserve(declared.unwrap_or(0).min(room).saturating_sub(bytes.len()));
        bytes.extend_from_slice(&part);
    }
}

/// Reads and drops the rest of a refused body while the answer is sent. A client whose upload is
/// cut off would report that error, and never see the answer.
fn discard(mut body: Body) {
    let read = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(tokio::time::timeout(DISCARDING, read));
}

/// Builds a small review from the start of a body, by cutting it off where the object begins. This
/// works because the API server writes the user and operation first. Of the object, it keeps only
/// whether it seems to have an owner.
pub fn envelope(opening: &[u8]) -> Vec<u8> {
    let end = memmem::find(&opening[..opening.len().min(SMALL)], br#""object":"#).unwrap_or(0);
    let object: &[u8] = match memmem::find(opening, br#""ownerReferences""#) {
        Some(_) => br#""object":{"metadata":{"ownerReferences":[{}]}}}}"#,
        None => br#""object":null}}"#,
    };
    [&opening[..end], object].concat()
}
