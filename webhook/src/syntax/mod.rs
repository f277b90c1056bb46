//! Parses text in any [`Format`] into a common tree type, and maps values back to their positions
//! in the text.

mod documents;
mod error;
mod format;
pub mod hcl;
mod json;
mod leniency;
mod lines;
mod long_list;
pub mod parameters;
mod plain_yaml;
pub mod pointer;
mod scalar;
mod scan;
pub mod script;
mod span;
mod split;
pub mod template;
mod toml;
mod tree;
pub mod typed;
mod yaml;

pub use documents::{decoded, first_document, helm_source, parse, spans};
pub use error::{MAX_DEPTH, SyntaxError};
pub use format::Format;
pub use json::Json;
pub use lines::Lines;
pub use long_list::LongList;
pub use scalar::Dialect;
pub use scan::scan;
pub use span::{Span, Style};
pub use split::{Chunk, Splitter, is_audit_event, split_documents};
pub use yaml::parser_is_running;
