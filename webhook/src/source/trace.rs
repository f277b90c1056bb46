//! Finds the line of a template, values file or patch that produced a line of rendered text.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::paths::display;
use super::snippet::{self, Offender};
use super::{Boundary, Location, Source};
use crate::syntax::Lines;
use crate::syntax::typed::Origin;
use crate::threads::lock;

/// The number of rendered lines on each side of a finding that are used to choose among identical
/// source lines.
const NEIGHBOURS: usize = 20;

/// The position of a finding in a rendered document.
pub struct Rendered<'r> {
    pub text: &'r str,
    pub lines: &'r Lines,
    pub range: Range<usize>,
    /// The finding's location in the whole output. For a chart, its `origin` is the template.
    pub source: &'r Source,
    pub offender: Offender<'r>,
}

pub struct Tracer {
    /// The files to search after a document's own template, most likely first.
    files: Vec<PathBuf>,
    boundary: Arc<Boundary>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    files: HashMap<PathBuf, File>,
    /// For each template and line of text, the last rendered line number that was traced, and how
    /// many copies were traced before it.
    repeats: HashMap<(Option<String>, String), (Option<usize>, usize)>,
}

/// How well a source line matches a rendered line, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// The line has the same key, and its value is a template action.
    Key,
    Value,
    KeyAndValue,
    Whole,
}

/// Line numbers in ascending order.
type Numbers = Arc<[usize]>;

/// A source file, indexed so that a search does not have to read every line.
struct File {
    text: String,
    lines: Lines,
    by_content: HashMap<String, Numbers>,
    by_word: HashMap<String, Numbers>,
    /// The lines that have a template action, indexed by each key on them.
    by_key: HashMap<String, Numbers>,
    /// A cache of earlier searches, by key and value.
    searched: HashMap<(String, String), Option<(Likeness, Numbers)>>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn find_value(line: &str, value: &str) -> Option<Range<usize>> {
    let mut places = line.match_indices(value).map(|(at, _)| at..at + value.len());
    places.find(|place| {
        !line[..place.start].ends_with(char::is_alphanumeric)
            && !line[place.end..].starts_with(char::is_alphanumeric)
    })
}

fn find_key(line: &str, key: &str) -> Option<Range<usize>> {
    line.find(&format!("{key}:")).filter(|_| !key.is_empty()).map(|at| at..at + key.len())
}

impl File {
    fn new(text: String) -> Self {
        let lines = Lines::new(&text);
        let mut indexes: [HashMap<&str, Vec<usize>>; 3] = Default::default();
        for number in 1..=lines.count() {
            let line = text[lines.range(&text, number)].trim();
            let keys = line.split([' ', '{', ',']).filter_map(|word| word.strip_suffix(':'));
            let has_action = line.contains("{{");
            let terms = [(0, line)].into_iter().chain(words(line).map(|word| (1, word)));
            let terms = terms.chain(keys.filter(|_| has_action).map(|key| (2, key)));
            for (index, term) in terms.filter(|_| !line.starts_with('#')) {
                let numbers = indexes[index].entry(term).or_default();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        let [by_content, by_word, by_key] = indexes.map(|index| {
            index.into_iter().map(|(term, numbers)| (term.into(), numbers.into())).collect()
        });
        Self { text, lines, by_content, by_word, by_key, searched: HashMap::new() }
    }

    fn line(&self, number: usize) -> &str {
        &self.text[self.lines.range(&self.text, number)]
    }

    /// Returns the lines that best match a rendered line.
    fn search(&mut self, line: &str, key: &str, value: &str) -> Option<(Likeness, Numbers)> {
        if let Some(numbers) = self.by_content.get(line) {
            return Some((Likeness::Whole, numbers.clone()));
        }
        let query = (key.to_owned(), value.to_owned());
        if !self.searched.contains_key(&query) {
            self.searched.insert(query.clone(), self.search_value(key, value));
        }
        let by_key = || Some((Likeness::Key, self.by_key.get(key)?.clone()));
        self.searched[&query].clone().or_else(by_key)
    }

    fn search_value(&self, key: &str, value: &str) -> Option<(Likeness, Numbers)> {
        let lists: Option<Vec<_>> = words(value).map(|word| self.by_word.get(word)).collect();
        let rarest = lists?.into_iter().min_by_key(|numbers| numbers.len())?;
        let (with_key, without): (Vec<_>, Vec<_>) = (rarest.iter().copied())
            .filter(|&number| find_value(self.line(number), value).is_some())
            .partition(|&number| find_key(self.line(number), key).is_some());
        if !with_key.is_empty() {
            return Some((Likeness::KeyAndValue, with_key.into()));
        }
        // A short value without its key could match by accident.
        (value.len() > 5 && !without.is_empty()).then(|| (Likeness::Value, without.into()))
    }

    /// Chooses among equally good source lines, using the nearest rendered line that occurs only
    /// once in this file. Simply counting occurrences would go wrong after an `if` that was not
    /// taken.
    fn choose(&self, candidates: &[usize], rendered: &Rendered, number: usize) -> Option<usize> {
        let line = |number: usize| {
            let exists = (1..=rendered.lines.count()).contains(&number);
            exists.then(|| rendered.text[rendered.lines.range(rendered.text, number)].trim())
        };
        // For each side, the number of copies of the finding's line between it and the neighbour.
        let mut copies = [0, 0];
        for distance in 1..=NEIGHBOURS {
            for (side, other) in
                [number.saturating_sub(distance), number + distance].into_iter().enumerate()
            {
                copies[side] += usize::from(line(other) == line(number));
                let unique = line(other).filter(|text| words(text).next().is_some());
                let Some(&[anchor]) =
                    unique.and_then(|text| self.by_content.get(text)).map(|numbers| &**numbers)
                else {
                    continue;
                };
                let after = candidates.partition_point(|&candidate| candidate < anchor);
                let index = [Some(after + copies[0]), after.checked_sub(copies[1] + 1)][side];
                if let Some(&chosen) = index.and_then(|index| candidates.get(index)) {
                    return Some(chosen);
                }
            }
        }
        None
    }
}

impl Tracer {
    pub fn new(files: Vec<PathBuf>, boundary: Arc<Boundary>) -> Self {
        Self { files, boundary, state: Mutex::default() }
    }

    /// Returns the location in a source file of a finding in rendered text, or None if no source
    /// line resembles it.
    pub fn trace(&self, rendered: &Rendered) -> Option<Location> {
        let Rendered { text, lines, range, source, offender } = rendered;
        let number = lines.position(text, range.start).line;
        let whole = lines.range(text, number);
        let before = text.get(whole.start..range.start)?.trim_end_matches([' ', '"', '\'']);
        let key = before.strip_suffix(':').and_then(|key| key.rsplit([' ', '{', ',']).next());
        let value = text.get(range.start..range.end.min(whole.end))?.trim_matches(['"', '\'']);
        let (line, key) = (text[whole].trim(), key.unwrap_or_default());

        let state = &mut *lock(&self.state);
        let template = source.origin.as_deref().map(Path::new);
        let mut best = None::<(&Path, Likeness, Numbers)>;
        for path in template.into_iter().chain(self.files.iter().map(PathBuf::as_path)) {
            // A template can write any path in its `# Source:` line, so check that the file is
            // inside the repository.
            let is_allowed =
                || self.files.iter().any(|file| file == path) || self.boundary.has_file(path);
            let read =
                || Some(path).filter(|_| is_allowed()).and_then(|path| Origin::open(path).ok());
            let file = state.files.entry(path.into());
            let file = file.or_insert_with(|| File::new(read().unwrap_or_default().text));
            if let Some((likeness, numbers)) = file.search(line, key, value)
                && best.as_ref().is_none_or(|(_, known, _)| likeness > *known)
            {
                best = Some((path, likeness, numbers));
            }
        }
        let (path, likeness, candidates) = best?;
        let (last, repeats) =
            state.repeats.entry((source.origin.clone(), line.into())).or_default();
        *repeats += usize::from(last.is_some() && *last != source.line);
        *last = source.line;
        let file = &state.files[path];
        let chosen = file.choose(&candidates, rendered, number);
        let chosen = chosen.unwrap_or(candidates[*repeats % candidates.len()]);

        let (found, bytes) = (file.line(chosen), file.lines.range(&file.text, chosen));
        let (place, offender) = match likeness {
            Likeness::Key => (find_key(found, key)?, Offender { key: Some(key), ..*offender }),
            _ => (find_value(found, value)?, *offender),
        };
        let place = bytes.start + place.start..bytes.start + place.end;
        let source = Source {
            file: display(path),
            line: Some(chosen),
            column: Some(file.lines.position(&file.text, place.start).column),
            origin: source.origin.clone(),
        };
        let snippet = snippet::of(&file.text, bytes, place, offender);
        Some(Location::File { source, snippet, is_editable: false })
    }
}
