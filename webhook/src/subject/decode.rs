//! Decodes text that is wrapped in base64, gzip, a `data:` URL or a MIME message.

use std::io::Read;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use mail_parser::{Encoding, MessageParser};

use crate::budget::{Budget, Limit};

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The number of base64 characters that are decoded to decide whether the content is text.
const OPENING: usize = 16;

fn base64(text: &[u8]) -> Option<Vec<u8>> {
    let letters: Vec<_> = text.iter().copied().filter(|byte| !b"\r\n =".contains(byte)).collect();
    BASE64_STANDARD_NO_PAD.decode(letters).ok()
}

/// Returns whether the bytes start like text. They may end in the middle of a character.
fn opens_like_text(bytes: &[u8]) -> bool {
    let opening = &bytes[..bytes.len().min(512)];
    str::from_utf8(opening).err().is_none_or(|error| error.error_len().is_none())
        && opening.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

pub fn is_mime(text: &str) -> bool {
    let opening = text.trim_start().as_bytes();
    ["mime-version:", "content-type: multipart/"].iter().any(|mark| {
        opening.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
    })
}

/// Returns whether the text may be encoded. This is a quick test: it never misses encoded text, but
/// may accept other text.
pub fn is_encoded(text: &str) -> bool {
    let opening = text
        .as_bytes()
        .get(..OPENING)
        .and_then(|opening| BASE64_STANDARD_NO_PAD.decode(opening).ok());
    opening.is_some_and(|bytes| bytes.starts_with(&GZIP) || opens_like_text(&bytes))
        || (text.starts_with("data:")
            && !text.starts_with("data:\n")
            && !text.starts_with("data: "))
        || is_mime(text)
}

/// Decodes base64 or a `data:` URL.
pub fn bytes(text: &str) -> Option<Vec<u8>> {
    match text.strip_prefix("data:").and_then(|url| url.split_once(',')) {
        _ if !is_encoded(text) => None,
        Some((kind, content)) => {
            let content: Vec<_> = percent_encoding::percent_decode_str(content).collect();
            if kind.ends_with(";base64") { base64(&content) } else { Some(content) }
        }
        None => base64(text.as_bytes()),
    }
}

/// Decompresses a gzip stream into `bytes`, charging the budget as it goes. Returns false if the
/// stream is corrupt.
pub fn inflate(
    stream: &mut impl Read,
    bytes: &mut Vec<u8>,
    budget: &Budget,
) -> Result<bool, Limit> {
    loop {
        match stream.take(64 << 10).read_to_end(bytes) {
            Ok(0) => return Ok(true),
            Ok(length) => budget.spend_bytes(length)?,
            Err(_) => return Ok(false),
        }
    }
}

/// Converts bytes to text, decompressing them first if they are gzipped. Returns None if they are
/// not text.
pub fn text(mut bytes: Vec<u8>, budget: &Budget) -> Result<Option<String>, Limit> {
    budget.spend_bytes(bytes.len())?;
    if bytes.starts_with(&GZIP) {
        let (mut stream, mut inflated) =
            (flate2::read::MultiGzDecoder::new(&bytes[..]), Vec::new());
        let is_text = inflate(&mut (&mut stream).take(512), &mut inflated, budget)?
            && opens_like_text(&inflated)
            && inflate(&mut stream, &mut inflated, budget)?;
        if !is_text {
            return Ok(None);
        }
        bytes = inflated;
    }
    Ok(opens_like_text(&bytes).then(|| {
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }))
}

pub enum Part {
    /// A part that needs no decoding, given as a byte range of the message.
    Plain(Range<usize>),
    Decoded(Vec<u8>),
}

pub fn mime_parts(text: &str, budget: &Budget) -> Result<Vec<Part>, Limit> {
    // Charge the budget for every line, because each could become a header or a part, and those
    // take much memory.
    budget.spend(4 * text.lines().count(), text.len())?;
    let start = text.len() - text.trim_start().len();
    let message = MessageParser::default().parse(&text[start..]).unwrap_or_default();
    let parts = message.parts.iter().filter(|part| !part.is_multipart());
    let part = |part: &mail_parser::MessagePart| match part.encoding {
        Encoding::None => {
            Part::Plain(start + part.offset_body as usize..start + part.offset_end as usize)
        }
        _ => Part::Decoded(part.contents().into()),
    };
    Ok(parts.map(part).collect())
}
