//! Fixes the objects in one YAML document, and checks each of them again before keeping the result.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::overlays::Patch;
use super::splice;
use crate::assess::edit::Edit;
use crate::assess::{Assessor, Finding, Run};
use crate::budget::Budget;
use crate::contract::Evidence;
use crate::judge::Level;
use crate::source::{Entry, Input, Item, Location, Role, file};
use crate::subject::Object;
use crate::syntax::{self, Chunk, Json, pointer};

/// The maximum number of rounds of fixes. One fix can uncover another, and the limit stops a policy
/// whose fixes undo each other.
const ROUNDS: usize = 8;

const ANCHOR: &str = "an anchor shares the value";
const PATCHED: &str = "a kustomize patch names it";
const LAYOUT: &str = "the text is laid out in a way that cannot be edited safely";
const UNSOUND: &str = "its document has a problem, which must be corrected first";
const INEFFECTIVE: &str = "the policy's fix would leave the finding in place";

/// Why some fixes were not applied.
pub type Reasons = BTreeSet<&'static str>;

pub struct Fixer<'f> {
    pub assessor: &'f Assessor<'f>,
    /// The kustomize patches that may apply to the file's objects.
    pub patches: Vec<&'f Patch>,
    pub input: &'f Arc<Input>,
    pub reasons: &'f mut Reasons,
}

/// An object with findings that have fixes.
struct Fixable {
    /// The object's byte range in the document, including any comment at the end of its last line.
    range: Range<usize>,
    json: Json<'static>,
    findings: Vec<Finding>,
}

/// A finding's rule, its path without list indexes, and its level. A fix has worked only if fewer
/// findings remain that have the same rule and path, and at least that level.
type Symptom = (String, String, Level);

fn symptom(finding: &Finding) -> Symptom {
    (finding.rule_id().into(), pointer::without_indexes(finding.path()), finding.level())
}

fn count_symptoms(findings: &[Finding]) -> HashMap<Symptom, usize> {
    let mut counts = HashMap::new();
    for (rule, path, worst) in findings.iter().map(symptom) {
        for level in
            [Level::Note, Level::Warning, Level::Error].into_iter().filter(|level| *level <= worst)
        {
            *counts.entry((rule.clone(), path.clone(), level)).or_default() += 1;
        }
    }
    counts
}

impl Fixer<'_> {
    /// Returns the fixed text of a document. It adds the original byte ranges of the fixable
    /// objects to `objects`.
    pub fn fix(&mut self, chunk: Chunk, objects: &mut Vec<Range<usize>>) -> String {
        let whole = String::from_utf8_lossy(&chunk.bytes);
        let (bom, original) = whole.split_at(chunk.bom());
        let (mut last_sound, mut text) = (original.to_owned(), original.to_owned());
        for round in 0..=ROUNDS {
            let (fixables, is_sound) = self.fixables(&text, chunk.line);
            if !is_sound {
                self.reasons.extend((!fixables.is_empty()).then_some(UNSOUND));
                break;
            } else if round == 0 {
                let start = chunk.offset + bom.len();
                objects.extend(
                    fixables
                        .iter()
                        .map(|object| start + object.range.start..start + object.range.end),
                );
            }
            let mut left = Reasons::new();
            let fixed = self.apply(&text, &fixables, &mut left);
            last_sound = std::mem::replace(&mut text, fixed);
            if text == last_sound {
                self.reasons.append(&mut left);
                break;
            }
        }
        format!("{bom}{last_sound}")
    }

    /// Returns the objects that have fixable findings, and whether the document is safe to edit. It
    /// is safe if it contains at least one object and can be read and checked without an error.
    fn fixables(&self, text: &str, line: usize) -> (Vec<Fixable>, bool) {
        let (mut fixables, mut is_sound, mut has_objects) = (Vec::new(), true, false);
        let mut visit = |entry: Entry| {
            let (range, json) = (entry.site.range(), entry.object.json.clone().into_owned());
            // Check the object without looking at other objects, because that is how it is checked
            // again after the fix.
            let role = Role::Alone { is_related: true, is_optional: false };
            let run = Run::of(self.assessor, [Item::Object(Entry { role, ..entry }.into())]);
            let tally = run.finish(self.assessor, crate::engine::Extent::Files);
            let range = range.filter(|_| tally.findings.iter().any(Finding::is_fixable));
            fixables.extend(range.map(|range| Fixable {
                range: with_comment(text, range),
                json,
                findings: tally.findings,
            }));
            tally.problems.is_empty()
        };
        let chunk = Chunk { bytes: text.into(), offset: 0, line };
        file::read_chunk(self.input, chunk, &self.assessor.set.knowledge, &mut |item| {
            let mut items = vec![item];
            while let Some(item) = items.pop() {
                match item {
                    Item::Object(entry) => {
                        (has_objects, is_sound) = (true, visit(*entry) && is_sound)
                    }
                    Item::Guess { reading, .. } => items.extend(reading.into_iter().rev()),
                    Item::Problem(_) => is_sound = false,
                    _ => {}
                }
            }
        });
        (fixables, is_sound && has_objects)
    }

    /// Applies one round of fixes and returns the new text of the document. The reasons for any
    /// fixes that were not applied are added to `left`.
    fn apply(&self, text: &str, fixables: &[Fixable], left: &mut Reasons) -> String {
        let (mut fixed, mut copied) = (String::new(), 0);
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for fixable in fixables {
            let Some(between) = text.get(copied..fixable.range.start) else { continue };
            fixed += between;
            let written = &text[fixable.range.clone()];
            // With its original indentation, an item of a List parses as a document, so it can be
            // fixed without parsing the List again.
            let column = fixed.bytes().rev().take(1024).take_while(|byte| *byte != b'\n').count();
            let indent = if written.starts_with('{') { 0 } else { column };
            fixed += &self.fix_object(&format!("{:indent$}{written}", ""), fixable, newline, left)
                [indent..];
            copied = fixable.range.end;
        }
        fixed + &text[copied..]
    }

    /// Applies the fixes of one object, leaving out any whose finding would still be there.
    fn fix_object(
        &self,
        text: &str,
        fixable: &Fixable,
        newline: &str,
        left: &mut Reasons,
    ) -> String {
        let before = count_symptoms(&fixable.findings);
        let mut wanted =
            Vec::from_iter(fixable.findings.iter().filter(|finding| finding.is_fixable()));
        loop {
            let (fixed, applied) = self.splice(text, &wanted, &fixable.json, newline, left);
            let after = if applied.is_empty() { None } else { self.findings_in(&fixed) };
            let failed: BTreeSet<_> = match after.as_deref().map(count_symptoms) {
                Some(after) => count_each(&applied)
                    .into_iter()
                    .filter(|(symptom, fixes)| {
                        after.get(symptom).unwrap_or(&0) + fixes
                            > *before.get(symptom).unwrap_or(&0)
                    })
                    .map(|(symptom, _)| symptom)
                    .collect(),
                None => applied.iter().copied().map(symptom).collect(),
            };
            if failed.is_empty() {
                return fixed;
            }
            left.insert(INEFFECTIVE);
            wanted.retain(|finding| !failed.contains(&symptom(finding)));
        }
    }

    /// Parses `text` as one object and returns its findings, or None if it could not be checked.
    fn findings_in(&self, text: &str) -> Option<Vec<Finding>> {
        let json = syntax::first_document(text);
        let object = match json.text("kind") {
            "" => Object::without_kind(json),
            _ => Object::written(json, Evidence::File, None),
        };
        let work = self.assessor.work(&object, &Budget::for_size(text.len()));
        let assessment = self.assessor.assess(&object, work, &|_, _| Location::GIVEN);
        assessment.failures.is_empty().then_some(assessment.findings)
    }

    /// Applies each fix that does not touch anything an earlier fix has moved. The next round
    /// applies the rest.
    fn splice<'f>(
        &self,
        text: &str,
        findings: &[&'f Finding],
        json: &Json,
        newline: &str,
        left: &mut Reasons,
    ) -> (String, Vec<&'f Finding>) {
        let patches = Vec::from_iter(self.patches.iter().filter(|patch| patch.may_apply_to(json)));
        let (mut text, mut moved, mut applied) =
            (text.to_owned(), Vec::<String>::new(), Vec::new());
        for &finding in findings {
            let edits = finding.edits();
            if edits.iter().any(|edit| moved.iter().any(|place| edit.overlaps(place))) {
                continue;
            }
            if edits.iter().any(|edit| patches.iter().any(|patch| patch.names(edit, json))) {
                left.insert(PATCHED);
            } else if let Some(fixed) = splice::apply(&text, edits, newline) {
                text = fixed;
                moved.extend(edits.iter().map(Edit::disturbs));
                applied.push(finding);
            } else {
                left.insert(if splice::is_shared(&text, edits) { ANCHOR } else { LAYOUT });
            }
        }
        (text, applied)
    }
}

fn count_each(findings: &[&Finding]) -> HashMap<Symptom, usize> {
    let mut counts = HashMap::new();
    findings.iter().for_each(|finding| *counts.entry(symptom(finding)).or_default() += 1);
    counts
}

/// Extends an object's byte range to the end of its last line, to include a trailing comment. An
/// object in braces is not extended, because more values may follow it on the same line.
fn with_comment(text: &str, range: Range<usize>) -> Range<usize> {
    if text[range.start..].starts_with('{') || text[..range.end].ends_with('\n') {
        return range;
    }
    range.start
        ..range.end + text[range.end..].bytes().take_while(|byte| !b"\r\n".contains(byte)).count()
}
