//! Holds all the conditions of a rule, and finds the places in a subject where they hold together.

use std::fmt;

use foghorn_sdk::{Interest, Node, Subject, Value};
use serde::{Deserialize, Serialize};

use crate::field_test::{FieldTest, NO_PLACE, check_path};
use crate::never;
use crate::settings::{self, Written, under};

/// Longer values are cut short in a message.
const MAX_SHOWN: usize = 100;

#[derive(Deserialize, Serialize)]
pub struct Conditions {
    /// The path of the items that are tested one by one. If it is `None`, the whole subject is
    /// tested once.
    each: Option<String>,
    tests: Vec<FieldTest>,
    /// Notices about conditions that may never hold.
    #[serde(skip)]
    pub notices: Vec<String>,
}

/// One place where every condition holds.
pub struct Match<'s> {
    /// The value that a finding points at. `None` means the whole subject.
    pub place: Option<Node<'s>>,
    /// The item of `each`, or else the whole subject.
    pub item: Node<'s>,
    /// The values that conditions name with `as`.
    named: Vec<(&'s str, Node<'s>)>,
}

impl Conditions {
    /// Takes the conditions out of a rule as it was written, and validates them.
    pub fn parse(rule: &mut Written) -> Result<Self, String> {
        let each = rule.each.take();
        if let Some(each) = &each {
            check_path(each, rule.subject).map_err(|cause| format!("/each: {cause}"))?;
        }
        let doubt = each.as_ref().and_then(|each| never::path_doubt(each, rule));
        let notices = Vec::from_iter(doubt.map(String::from).map(under("each")));
        let mut conditions = Self { each, tests: Vec::new(), notices };
        if let Some(test) = FieldTest::parse(rule.take_test(), rule.subject, conditions.each())? {
            let doubt = conditions.add(test, rule)?;
            conditions.notices.extend(doubt);
        }
        for (index, entry) in rule.all.iter().enumerate() {
            let locate = under(format!("all/{index}"));
            let doubt = conditions.add_entry(entry, rule).map_err(&locate)?;
            conditions.notices.extend(doubt.map(locate));
        }
        Ok(conditions)
    }

    fn add_entry(&mut self, entry: &Value, rule: &Written) -> Result<Option<String>, String> {
        let written = settings::typed(entry)?;
        settings::refuse_blanks(entry)?;
        self.add(FieldTest::parse(written, rule.subject, self.each())?.ok_or(NO_PLACE)?, rule)
    }

    /// Adds a condition, and returns any notice about it.
    fn add(&mut self, test: FieldTest, rule: &Written) -> Result<Option<String>, String> {
        if self.tests.iter().any(|earlier| never::contradict(earlier, &test)) {
            return Err("it contradicts an earlier condition, so the rule can never match".into());
        }
        if let Some(name) = &test.name {
            if self.tests.iter().any(|earlier| earlier.name == test.name) {
                return Err("/as: an earlier condition has the same name".into());
            }
            let mark = format!("{{{name}}}");
            if !rule.message.contains(&mark) && !rule.remedy.contains(&mark) {
                return Err(format!("/as: neither `message` nor `remedy` holds {mark}"));
            }
        }
        let doubt = never::condition_doubt(&test, self.each(), rule);
        self.tests.push(test);
        Ok(doubt)
    }

    pub fn each(&self) -> Option<&str> {
        self.each.as_deref()
    }

    fn positive(&self) -> impl Iterator<Item = &FieldTest> {
        self.tests.iter().filter(|test| !test.is_absent)
    }

    /// The conditions that apply to each item, or to the subject if the rule has no `each`.
    fn of_item(&self) -> impl Iterator<Item = &FieldTest> {
        self.tests.iter().filter(|test| test.is_relative() || self.each.is_none())
    }

    /// Returns the first condition without `absent`. Findings point at the values that it matches.
    fn lead(&self) -> Option<&FieldTest> {
        self.of_item().find(|test| !test.is_absent)
    }

    pub fn look_into_items(&self) -> bool {
        self.tests.iter().any(FieldTest::is_relative)
    }

    /// Whether findings point at a value that a condition matched, and not at a whole item or
    /// subject.
    pub fn match_a_value(&self) -> bool {
        self.lead().is_some()
    }

    /// The prefix of the keys that findings point at, as for `annotation: example.com/*`.
    pub fn key_prefix(&self) -> Option<&str> {
        self.lead()?.key_prefix.as_deref()
    }

    /// The path of the only condition, if that asks for one value to be absent.
    pub fn absent_path(&self) -> Option<&str> {
        match Vec::from_iter(self.of_item())[..] {
            [test] if test.is_absent && test.key_prefix.is_none() && !test.path.contains('*') => {
                Some(&test.path)
            }
            _ => None,
        }
    }

    /// Whether any condition asks for a particular value or key.
    pub fn are_selective(&self) -> bool {
        self.positive().any(FieldTest::is_selective)
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Whether the conditions can be met only by a value that is present.
    pub fn need_a_value(&self) -> bool {
        self.each.is_some() || self.positive().next().is_some()
    }

    /// Narrows the filter by which the host selects objects for the rule, using one value that
    /// every match must have. A condition with `absent` cannot narrow the filter.
    pub fn narrow(&self, interest: Interest) -> Interest {
        match (self.positive().min_by_key(|test| !test.is_selective()), self.each()) {
            (Some(test), each) => test.narrow(interest, each),
            (None, Some(each)) => interest.at(each),
            (None, None) => interest,
        }
    }

    /// The paths in a subject that the conditions read. The items of `each` are read whole, so that
    /// an item without the tested fields is still seen.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let absolute = self.tests.iter().filter(|test| !test.is_relative());
        self.each().into_iter().chain(absolute.map(|test| &*test.path))
    }

    /// Returns at most `limit` matches. Each item gives one match for each value of its first
    /// condition without `absent`, or a single match if there is no such condition. `accept` is
    /// called only for items that meet the conditions.
    pub fn find<'s>(
        &'s self,
        subject: &'s Subject,
        limit: usize,
        mut accept: impl FnMut(Node<'s>) -> bool,
    ) -> Vec<Match<'s>> {
        let (of_item, of_subject): (Vec<_>, Vec<_>) =
            self.tests.iter().partition(|test| test.is_relative() || self.each.is_none());
        let Some(shared) = named_values(&of_subject, subject.root()) else { return Vec::new() };
        let lead = of_item.iter().position(|test| !test.is_absent);
        let mut others = of_item;
        let lead = lead.map(|index| others.remove(index));
        let mut matches = Vec::new();
        for item in subject.select(self.each().unwrap_or_default()) {
            let places: Vec<_> = match lead {
                Some(test) => test.find(item).take(limit - matches.len()).map(Some).collect(),
                None => vec![self.each().map(|_| item)],
            };
            let Some(named) = named_values(&others, item) else { continue };
            if places.is_empty() || !accept(item) {
                continue;
            }
            for place in places {
                let value = lead.and_then(|test| test.name.as_deref()).zip(place);
                let named = named.iter().chain(&shared).copied().chain(value).collect();
                matches.push(Match { place, item, named });
            }
            if matches.len() >= limit {
                break;
            }
        }
        matches
    }

    /// Says why no item meets the conditions.
    pub fn explain(&self, subject: &Subject) -> String {
        let items = subject.select(self.each().unwrap_or_default());
        let fails = |test: &&FieldTest| match test.is_relative() {
            true => !items.iter().any(|item| test.holds(*item)),
            false => !test.holds(subject.root()),
        };
        match (self.each(), self.tests.iter().find(fails)) {
            (Some(each), _) if items.is_empty() => format!("there is no item at `{each}`"),
            (Some(each), Some(test)) if test.is_relative() => {
                format!("no item at `{each}` meets the condition that it has {test}")
            }
            (_, Some(test)) => format!("it does not meet the condition that it has {test}"),
            (_, None) => "no single item meets all the conditions".into(),
        }
    }
}

/// Returns the first value of each condition that has an `as` name, or `None` unless all the
/// conditions hold.
fn named_values<'s>(tests: &[&'s FieldTest], start: Node<'s>) -> Option<Vec<(&'s str, Node<'s>)>> {
    let named = |test: &&'s FieldTest| Some((test.name.as_deref()?, test.find(start).next()?));
    tests.iter().all(|test| test.holds(start)).then(|| tests.iter().filter_map(named).collect())
}

/// Describes the conditions in words, for the rule's generated manual.
impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tests: Vec<_> = self.tests.iter().map(ToString::to_string).collect();
        if let Some(each) = &self.each {
            write!(f, ", for some item at `{each}`,")?;
        }
        write!(f, " {}", tests.join(", and "))
    }
}

impl Match<'_> {
    /// Puts each named value in place of its `{name}`. Other braces stay as they are.
    pub fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let replaced = self.named.iter().find_map(|(name, value)| {
                let rest = piece.strip_prefix(name)?.strip_prefix('}')?;
                Some(shown(*value) + rest)
            });
            filled += &replaced.unwrap_or_else(|| format!("{{{piece}"));
        }
        filled
    }
}

/// Formats a value as one short line, for use in a message.
fn shown(value: Node<'_>) -> String {
    let text = value.scalar().filter(|text| !text.is_empty());
    let text = text.unwrap_or_else(|| value.to_value().to_string().into());
    let mut letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = letters.by_ref().take(MAX_SHOWN).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
