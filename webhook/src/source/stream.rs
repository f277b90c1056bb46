//! Splits an input into batches of documents, and enforces the limits on file size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use super::file_type::FileType;
use super::{Input, Item, Source};
use crate::syntax::{self, Chunk, Json, Splitter, is_audit_event};

const MAX_FILE: u64 = 512 << 20;
/// The size limit for formats other than YAML and JSON, which must be read into memory whole.
const MAX_WHOLE: u64 = 16 << 20;
/// Documents go to a worker in batches of about this many bytes.
const BATCH: usize = 64 << 10;
/// An input up to this size is a single batch, so that a template's `if` can span several
/// documents.
const FIRST_BATCH: usize = 1 << 20;

#[derive(Default)]
pub struct Batch {
    pub chunks: Vec<Chunk>,
    /// Whether this batch is the whole input.
    pub is_whole: bool,
    /// The error that stopped reading, if any.
    pub error: Option<io::Error>,
    /// Whether the first line of an audit log was incomplete, and has been left out.
    pub lacks_first_line: bool,
}

impl Batch {
    /// Returns the problems and notices about reading the stream, as opposed to its content.
    pub(super) fn remarks<'a>(&self, input: &Input) -> impl Iterator<Item = Item<'a>> {
        let name = &input.name;
        let problem = |error| Item::problem(Source::file(name), format!("cannot be read: {error}"));
        let notice = || {
            Item::Notice(format!("{name}:1: the log's first line is incomplete, and was left out"))
        };
        self.error.as_ref().map(problem).into_iter().chain(self.lacks_first_line.then(notice))
    }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the file limit of {} MiB", limit >> 20))
}

/// A reader that fails once more than `limit` bytes have been read.
struct Limited {
    stream: io::Take<Box<dyn Read + Send>>,
    limit: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        if self.stream.limit() == 0 { Err(too_large(self.limit)) } else { Ok(length) }
    }
}

fn open(input: &Input) -> io::Result<impl BufRead + Send + use<>> {
    let is_yaml = input.file_type == FileType::Yaml;
    let limit = if is_yaml { MAX_FILE } else { MAX_WHOLE };
    let is_guess = input.file_type == FileType::Unknown || input.file_type.is_only_searched();
    let stream: Box<dyn Read + Send> = match input.path() {
        None => Box::new(io::stdin()),
        Some(_) if input.file_type == FileType::Other => Box::new(io::empty()),
        Some(path) => match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)))? {
            // A large file of unknown type is probably a binary or an archive, so it is not read.
            (size, _) if size > FIRST_BATCH as u64 && is_guess => Box::new(io::empty()),
            (size, _) if size > limit => return Err(too_large(limit)),
            (_, file) => Box::new(file),
        },
    };
    let mut stream = BufReader::new(stream);
    let stream: Box<dyn Read + Send> =
        match is_yaml && stream.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            true => Box::new(flate2::bufread::MultiGzDecoder::new(stream)),
            false => Box::new(stream),
        };
    Ok(BufReader::new(syntax::decoded(Limited { stream: stream.take(limit + 1), limit })))
}

/// Returns the batches of an input. There is always at least one.
pub fn batches(input: &Input) -> impl Iterator<Item = Batch> + Send + use<> {
    let may_split = input.file_type == FileType::Yaml;
    let (mut state, mut is_first) = (Some(open(input).map(Splitter::new)), true);
    std::iter::from_fn(move || {
        let mut batch = Batch { is_whole: std::mem::take(&mut is_first), ..Batch::default() };
        let mut splitter = match state.take()? {
            Ok(splitter) => splitter,
            Err(error) => return Some(Batch { error: Some(error), ..batch }),
        };
        let (mut bytes, full) = (0, if batch.is_whole { FIRST_BATCH } else { BATCH });
        while !may_split || bytes < full {
            let chunk = match splitter.next() {
                Some(Ok(chunk)) => chunk,
                // The documents before a read error are still checked.
                end => return Some(Batch { error: end.and_then(Result::err), ..batch }),
            };
            if chunk.line == 2 && is_audit_event(&chunk.bytes) {
                batch.lacks_first_line = batch.chunks.pop_if(|first| is_cut(first)).is_some();
            }
            bytes += chunk.bytes.len();
            batch.chunks.push(chunk);
        }
        state = Some(Ok(splitter));
        Some(Batch { is_whole: false, ..batch })
    })
}

fn is_cut(line: &Chunk) -> bool {
    !Json::parse(&String::from_utf8_lossy(&line.bytes)).is_ok_and(|event| event.is_map())
}
