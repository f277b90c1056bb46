//! Sets up logging to standard error.

use std::io::{IsTerminal, Write};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Starts logging. If `format` is `None`, the log is text on a terminal and JSON otherwise.
pub fn init<W: Write + 'static>(format: Option<Format>, writer: fn() -> W) {
    let is_terminal = std::io::stderr().is_terminal();
    let logs =
        tracing_subscriber::fmt().with_writer(writer).with_target(false).log_internal_errors(false);
    match format.unwrap_or(if is_terminal { Format::Text } else { Format::Json }) {
        Format::Text => logs.with_ansi(is_terminal).init(),
        Format::Json => logs.json().flatten_event(true).init(),
    }
}
