//! Describes why a download failed. The server's own error text is never shown, because it could
//! contain credentials.

use anyhow::Error;

pub const DENIED: &str = "the server refused access, so a login is missing or the name is wrong";
pub const NOT_FOUND: &str = "the server does not have it";
pub const NO_VERSION: &str = "the server has no such version";
pub const UNREACHABLE: &str = "the server cannot be reached";
pub const UNTRUSTED: &str = "the server's certificate is not trusted";

pub fn of_status(status: u16) -> String {
    match status {
        401 | 403 => DENIED.into(),
        404 | 410 => NOT_FOUND.into(),
        429 => "the server's rate limit was reached".into(),
        other => format!("the server answered with status {other}"),
    }
}

fn of_request(error: &reqwest::Error) -> String {
    match error.status() {
        Some(status) => of_status(status.as_u16()),
        None if error.is_timeout() => "the server was too slow".into(),
        None if error.is_builder() => "its URL is not valid".into(),
        None if format!("{error:?}").contains("InvalidCertificate") => UNTRUSTED.into(),
        None if error.is_connect() => UNREACHABLE.into(),
        None => "the server broke off the connection".into(),
    }
}

/// Returns a short phrase, without credentials, that explains why a download failed.
pub fn describe(error: &Error) -> String {
    match error.downcast_ref() {
        Some(request) => of_request(request),
        None => crate::text::without_credentials(&error.to_string()).into(),
    }
}
