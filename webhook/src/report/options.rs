//! The options that control how a report is written.

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Github,
    Markdown,
    Html,
    Openreports,
}

/// The output format and its settings.
#[derive(Clone, Copy)]
pub struct Options {
    pub format: Format,
    pub has_colour: bool,
    /// Whether to list every finding separately, in formats that normally group similar findings.
    pub is_verbose: bool,
}
