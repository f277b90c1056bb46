//! Running other programs within limits, and leaving nothing behind when a signal ends Foghorn.

pub mod cleanup;
mod program;

pub use program::{
    Failure, Limits, find_on_path, limit_file_size, output, show_messages, shows_messages,
};
