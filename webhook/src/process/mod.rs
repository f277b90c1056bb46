//! Runs other programs with limits on time and output, and cleans up child processes and temporary
//! folders when a signal ends Foghorn.

pub mod cleanup;
mod program;

pub use program::{
    Failure, Limits, find_on_path, limit_file_size, output, show_messages, shows_messages,
};
