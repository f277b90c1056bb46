//! `matches`, and Kubernetes' `find` and `findAll`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cel::ExecutionError;
use cel::common::types::{CelBool, CelList, CelString};
use cel::common::value::{CowVal, Val};
use regex_lite::{Regex, RegexBuilder};

use super::{Answer, Function, cost, integer, refusal, text};

pub const ALL: &[Function] = &[
    Function::test("matches", &[2], matches),
    Function::test(".matches", &[2], matches),
    Function::value(".find", &[2], find),
    Function::value(".findAll", &[2, 3], find_all),
];

/// The most bytes that a compiled pattern may take.
const MAX_SIZE: usize = 128 << 10;

/// Searching one byte costs one unit for this many bytes of compiled pattern.
const SIZE_PER_UNIT: usize = 512;

struct Compiled {
    regex: Regex,
    /// The cost of searching one byte.
    weight: u64,
}

thread_local! {
    static COMPILED: RefCell<BTreeMap<String, Rc<Compiled>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Compiles a pattern and works out its cost. A search takes time in proportion to the size of the
/// compiled pattern, which the crate does not expose. So this compiles under growing size limits,
/// and uses the first limit that fits as the size.
fn compile(pattern: &str) -> Result<Compiled, String> {
    let usual = (pattern.len() * 24).next_power_of_two().clamp(SIZE_PER_UNIT, MAX_SIZE);
    let mut limit = usual;
    loop {
        // Only counted repetition makes a pattern larger than usual, and it is slow to search.
        let weight = (limit / SIZE_PER_UNIT) as u64 * if limit > usual { 4 } else { 1 };
        match RegexBuilder::new(pattern).size_limit(limit).build() {
            Ok(regex) => return Ok(Compiled { regex, weight }),
            Err(error) if limit == MAX_SIZE => return Err(error.to_string()),
            Err(_) => limit = MAX_SIZE.min(limit * 4),
        }
    }
}

pub fn check_pattern(pattern: &str) -> Result<(), String> {
    compile(pattern).map(drop).map_err(|cause| format!("bad regular expression: {cause}"))
}

/// Charges for one search of the first argument with the second, and hands both to `search`.
fn with_regex<'v>(
    args: &[CowVal<'_, 'v>],
    search: impl FnOnce(&Compiled, &str) -> Result<Box<dyn Val + 'v>, ExecutionError>,
) -> Answer<'v> {
    let (haystack, pattern) = (text(args, 0)?, text(args, 1)?);
    // Charge for compiling even if the pattern is cached. Otherwise one rule's cost would depend on
    // which other rules ran.
    if let Err(error) = cost::charge(pattern.len() as u64) {
        return Some(Err(error));
    }
    let compiled = COMPILED.with_borrow_mut(|cache| {
        if !cache.contains_key(pattern) {
            cache.insert(pattern.into(), compile(pattern).ok()?.into());
        }
        cache.get(pattern).cloned()
    });
    let Some(compiled) = compiled else {
        return cost::charge(10_000).map_or_else(|error| Some(Err(error)), |()| refusal());
    };
    let units = (haystack.len() as u64 + 16) * compiled.weight;
    Some(cost::charge(units).and_then(|()| search(&compiled, haystack)))
}

fn matches<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    with_regex(args, |compiled, text| Ok(Box::new(CelBool::from(compiled.regex.is_match(text)))))
}

fn string<'v>(text: &str) -> Box<dyn Val + 'v> {
    Box::new(CelString::from(text.to_owned()))
}

fn find<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    with_regex(args, |compiled, text| {
        Ok(string(compiled.regex.find(text).map_or("", |found| found.as_str())))
    })
}

fn find_all<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    let limit = if args.len() > 2 { integer(args, 2)? } else { -1 };
    with_regex(args, |compiled, text| {
        let mut matches = Vec::new();
        for found in compiled.regex.find_iter(text).take(limit.try_into().unwrap_or(usize::MAX)) {
            // Charge for the rest of the text too, because the search may have read to the end
            // before it settled on this match.
            cost::charge((text.len() - found.end()) as u64 * compiled.weight + 1)?;
            matches.push(string(found.as_str()));
        }
        Ok(Box::new(CelList::from(matches)))
    })
}
