//! Searches a text for many words at once, ignoring ASCII case.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind};

/// If the words total at most this many bytes, the search uses a DFA. A DFA is the fastest
/// automaton, but takes many times as much memory as the words.
const DFA_BYTES: usize = 8 << 10;

/// The first this many bytes of text are searched word by word, without an automaton. Building the
/// automaton takes longer than it would save in a short run.
const BYTES_WITHOUT_AUTOMATON: usize = 8 << 10;
/// The fixed overhead of each word-by-word search, counted as this many bytes of text.
const SEARCH_BYTES: usize = 64;

/// A set of words to search for, each with a tag that is reported when the word is found. All words
/// must be added before the first search.
#[derive(Default)]
pub struct Words<T> {
    /// Each word, in lower case, with its tag.
    entries: Vec<(String, T)>,
    prefilter: OnceLock<Prefilter>,
    bytes_searched: AtomicUsize,
    /// Contains `None` if there are too many words to build an automaton.
    automaton: OnceLock<Option<AhoCorasick>>,
}

/// The length in bytes of the substrings ("pieces") of words that a [`Prefilter`] stores.
const PIECE: usize = 5;

/// For a text of at least this many bytes, checking for the short words separately is faster than
/// searching the whole text for all words.
const LONG_TEXT: usize = 1 << 10;

/// A Bloom filter that rules out most of a text before the real search. It stores several
/// overlapping pieces from the start of each word, so it needs to test only every `stride`th
/// position of the text. The prefilters built into `aho_corasick` do not ignore case, so they
/// cannot be used.
struct Prefilter {
    /// How many pieces of each word are stored, which is also the step between tested positions.
    stride: usize,
    /// The words that are too short to have several pieces. `short_search` finds them instead, and
    /// is built on first use.
    short_words: Vec<String>,
    short_search: OnceLock<Option<AhoCorasick>>,
    longest: usize,
    bits: Vec<u64>,
}

impl Prefilter {
    fn new<'w>(words: impl ExactSizeIterator<Item = &'w String> + Clone) -> Self {
        let bits = vec![0; words.len().next_power_of_two()];
        let short_words = words.clone().filter(|word| word.len() <= PIECE).cloned().collect();
        let words = words.filter(|word| word.len() > PIECE);
        let lengths = || words.clone().map(String::len);
        let stride = lengths().min().map_or(8, |shortest| (shortest + 1 - PIECE).min(8));
        let longest = lengths().max().unwrap_or(0);
        let mut prefilter =
            Self { stride, longest, bits, short_words, short_search: OnceLock::new() };
        for piece in words.flat_map(|word| word.as_bytes().array_windows().take(stride)) {
            let (index, bits) = prefilter.slot(piece);
            prefilter.bits[index] |= bits;
        }
        prefilter
    }

    /// Hashes a piece to an index into `bits` and a mask of bits there. The hash ignores case. It
    /// also confuses some other pairs of bytes, which only causes false positives.
    #[inline]
    fn slot(&self, &[a, b, c, d, e]: &[u8; PIECE]) -> (usize, u64) {
        let folded = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) | 0x20_2020_2020;
        let hash = folded.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> 32) as usize & (self.bits.len() - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
    }

    fn may_have_short_word(&self, text: &[u8]) -> bool {
        // `aho_corasick` uses SIMD only for a case-sensitive leftmost search. That is faster than
        // ignoring case, even though it needs a lower-cased copy of the text.
        let build = || {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(&self.short_words)
                .ok()
        };
        text.len() < LONG_TEXT
            || (self.short_search.get_or_init(build).as_ref())
                .is_none_or(|search| search.is_match(&text.to_ascii_lowercase()))
    }

    /// Calls `search` with each range of the text that may contain a word. The ranges do not
    /// overlap, and no word lies outside them.
    #[inline]
    fn stretches(&self, text: &[u8], mut search: impl FnMut(Range<usize>)) {
        if !self.short_words.is_empty() && self.may_have_short_word(text) {
            return search(0..text.len());
        }
        let (mut at, mut stretch) = (self.stride - 1, 0..0);
        while let Some(piece) = text.get(at..).and_then(<[u8]>::first_chunk) {
            let (index, bits) = self.slot(piece);
            if self.bits[index] & bits == bits {
                let start = at + 1 - self.stride;
                if start > stretch.end {
                    let done = std::mem::replace(&mut stretch, start..start);
                    (!done.is_empty()).then(|| search(done));
                }
                stretch.end = text.len().min(at + self.longest);
            }
            at += self.stride;
        }
        (!stretch.is_empty()).then(|| search(stretch));
    }
}

impl<T: Copy> Words<T> {
    pub fn add(&mut self, words: &[String], tag: T) {
        self.entries.extend(words.iter().map(|word| (word.to_ascii_lowercase(), tag)));
    }

    /// Calls `found` with the tag of each word that occurs in the text. It may report a tag more
    /// than once.
    pub fn find(&self, text: &str, mut found: impl FnMut(T)) {
        let prefilter = self
            .prefilter
            .get_or_init(|| Prefilter::new(self.entries.iter().map(|(word, _)| word)));
        prefilter.stretches(text.as_bytes(), |stretch| {
            if !self.record_search(stretch.len()) {
                let stretch =
                    text.floor_char_boundary(stretch.start)..text.ceil_char_boundary(stretch.end);
                let text = text[stretch].to_ascii_lowercase();
                let present = self.entries.iter().filter(|(word, _)| text.contains(word));
                return present.for_each(|(_, tag)| found(*tag));
            }
            match self.automaton.get_or_init(|| self.build_automaton()) {
                Some(automaton) => automaton
                    .find_overlapping_iter(Input::new(text).range(stretch))
                    .for_each(|word| found(self.entries[word.pattern().as_usize()].1)),
                // Without an automaton, report every word as found. That is safe because the words
                // are only a filter, so a false match just runs a rule needlessly.
                None => self.entries.iter().for_each(|(_, tag)| found(*tag)),
            }
        });
    }

    /// Records a search of this many bytes, and returns whether enough text has been searched to
    /// make the automaton worth using.
    fn record_search(&self, bytes: usize) -> bool {
        let cost = bytes + SEARCH_BYTES;
        self.automaton.get().is_some()
            || self.bytes_searched.fetch_add(cost, Ordering::Relaxed) + cost
                > BYTES_WITHOUT_AUTOMATON
    }

    fn build_automaton(&self) -> Option<AhoCorasick> {
        let words = || self.entries.iter().map(|(word, _)| word);
        let kind = match words().map(String::len).sum::<usize>() <= DFA_BYTES {
            true => AhoCorasickKind::DFA,
            false => AhoCorasickKind::ContiguousNFA,
        };
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(kind)).prefilter(false).build(words()).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::strategy::ValueTree;

    use super::*;

    #[test]
    fn it_finds_exactly_the_words_that_a_plain_search_finds() {
        let pieces = prop::sample::select(vec!["a", "A", "ab", "-", "\r", "é", "abAb", "babab"]);
        let text =
            |length| prop::collection::vec(pieces.clone(), length).prop_map(|parts| parts.concat());
        let cases = (prop::collection::vec(text(2..6), 0..4), text(0..200));
        let (mut runner, mut hits) = (proptest::test_runner::TestRunner::deterministic(), 0);
        for _ in 0..3000 {
            let (list, text) = cases.new_tree(&mut runner).unwrap().current();
            let text = text + &".".repeat(LONG_TEXT * (hits % 2));
            let (mut words, mut found) = (Words::default(), BTreeSet::new());
            list.chunks(1).enumerate().for_each(|(tag, word)| words.add(word, tag));
            words.find(&text, |tag| _ = found.insert(tag));
            let mut by_automaton = BTreeSet::new();
            words.record_search(BYTES_WITHOUT_AUTOMATON);
            words.find(&text, |tag| _ = by_automaton.insert(tag));
            assert_eq!(found, by_automaton);
            let has =
                |tag: &usize| text.to_ascii_lowercase().contains(&list[*tag].to_ascii_lowercase());
            assert_eq!(found, (0..list.len()).filter(has).collect(), "{list:?} in {text:?}");
            hits += found.len();
        }
        assert!((1000..5000).contains(&hits), "{hits}");
    }
}
