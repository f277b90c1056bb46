//! The Kubernetes API client. Objects are kept as untyped JSON, because deserializing them into
//! typed structs would drop the removed and unknown fields that policies look for.

mod api;
mod connection;
mod credentials;
pub mod discovery;
pub mod facts;
mod kubeconfig;
mod pages;
mod proxy;

pub use api::{Api, ApiError, encoded};
pub use connection::Connection;
pub use pages::{Page, Pages};
