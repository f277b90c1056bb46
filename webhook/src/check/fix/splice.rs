//! Applies edits to the YAML text of an object, and leaves all other text exactly as it was.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::spell::Spelling;
use crate::assess::edit::{Change, Edit};
use crate::syntax::{self, Dialect, Json, Span, Style, pointer};

/// Applies the edits and returns the new text. As a safety check, the new text is parsed and must
/// equal the edited object. Returns None if it does not, or if an edited value is shared through a
/// YAML anchor, because other places would change too.
pub fn apply(text: &str, edits: &[Edit], newline: &str) -> Option<String> {
    let mut expected = syntax::parse(text, Dialect::Kubectl).ok()?.pop()?;
    edits.iter().try_for_each(|edit| edit.apply(&mut expected))?;
    let (mut edited, mut pending) = (text.to_owned(), Vec::from_iter(edits));
    while !pending.is_empty() {
        (edited, pending) = pass(&edited, pending, newline)?;
    }
    let read_back = syntax::parse(&edited, Dialect::Kubectl).ok()?.pop()?.to_value();
    (read_back == expected.to_value()).then_some(edited)
}

/// Returns whether an edit would change a value that is shared through a YAML anchor or alias.
pub fn is_shared(text: &str, edits: &[Edit]) -> bool {
    let Some(root) = syntax::spans(text, Dialect::Kubectl).pop() else {
        // The text does not parse by itself if it has an alias whose anchor is in another object.
        return text.contains('*');
    };
    edits.iter().any(|edit| {
        let steps = pointer::segments(&edit.pointer);
        let mut trail =
            steps.scan(&root, |span, step| span.child(&step).inspect(|child| *span = child));
        is_anchored(&root) || trail.any(is_anchored)
    })
}

fn is_anchored(span: &Span) -> bool {
    span.anchored || span.merged || span.alias.is_some()
}

/// Applies the edits that do not overlap, and returns the new text with the edits that must wait
/// for another pass. Two edits overlap if they change the same list or mapping, or one inside the
/// other. Batching means that an Ingress is parsed a few times, not once for each backend.
fn pass<'e>(text: &str, edits: Vec<&'e Edit>, newline: &str) -> Option<(String, Vec<&'e Edit>)> {
    let root = syntax::spans(text, Dialect::Kubectl).pop()?;
    let editor = Editor { text, newline, spelling: Spelling::of(text, &root) };
    let (mut splices, mut later, mut holders) = (Vec::new(), Vec::new(), BTreeSet::new());
    for edit in edits {
        let steps: Vec<_> = pointer::segments(&edit.pointer).collect();
        let mut trail = vec![&root];
        while let Some(next) =
            steps.get(trail.len() - 1).and_then(|step| trail[trail.len() - 1].child(step))
        {
            trail.push(next);
        }
        let holder = steps[..trail.len().min(steps.len()).checked_sub(1)?].to_vec();
        let is_inside = (0..holder.len()).any(|length| holders.contains(&holder[..length]));
        let next = holders.range(holder.clone()..).next();
        if is_inside || next.is_some_and(|other: &Vec<_>| other.starts_with(&holder)) {
            later.push(edit);
        } else {
            splices.push(editor.splice(&edit.change, &trail, &steps[trail.len() - 1..])?);
        }
        holders.insert(holder);
    }
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut copied) = (String::new(), 0);
    for (range, replacement) in splices {
        edited.extend([text.get(copied..range.start)?, &replacement]);
        copied = range.end;
    }
    Some((edited + text.get(copied..)?, later))
}

/// A range of bytes and its replacement, or None if the edit cannot be made safely.
type Splice = Option<(Range<usize>, String)>;

struct Editor<'t> {
    text: &'t str,
    newline: &'t str,
    spelling: Spelling,
}

/// Returns the offset at which an entry starts. For an entry of a mapping, that is the start of its
/// key.
fn start_of(span: &Span) -> usize {
    span.key.as_ref().map_or(span.written().start, |key| key.range.start)
}

impl Editor<'_> {
    /// Turns one edit into a text replacement. `trail` holds the existing values along the edit's
    /// path, and `missing` holds the remaining path segments, which do not exist yet.
    fn splice(&self, change: &Change, trail: &[&Span], missing: &[Cow<str>]) -> Splice {
        if trail.iter().copied().any(is_anchored) {
            return None;
        }
        match (change, trail, missing) {
            (Change::Set(value), [.., parent, span], []) => self.replace(parent, span, value),
            (Change::Set(value), [.., parent], [key, rest @ ..]) => {
                let nested = rest
                    .iter()
                    .rev()
                    .fold(value.clone(), |inner, key| Json::Map(vec![(key.clone(), inner)]));
                self.add(parent, key, &nested)
            }
            (Change::Rename(name), [.., span], []) => {
                let key = span.key.as_ref()?.range.clone();
                Some((key.clone(), self.spelling.like(&self.text[key], name)))
            }
            (Change::Remove, [.., parent, span], []) => self.remove(parent, span),
            _ => None,
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// Returns the offset after a value's last character. The span of a block scalar includes the
    /// following line break, which must not be replaced.
    fn end_of(&self, span: &Span) -> usize {
        self.text[..span.written().end].trim_end().len()
    }

    fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }

    /// Returns the comments in `range`, which must contain `span`. A `#` inside a scalar does not
    /// start a comment.
    fn comments(&self, span: &Span, range: Range<usize>) -> Vec<&str> {
        let (mut taken, mut open) = (Vec::new(), vec![span]);
        while let Some(span) = open.pop() {
            let mut scalar = span.written();
            // A block scalar's first line is its header, which may end in a comment.
            if span.style == Style::BlockScalar && span.alias.is_none() {
                scalar.start = self.line_end(scalar.start);
            }
            taken.extend(
                span.key
                    .iter()
                    .map(|key| key.range.clone())
                    .chain(span.style.is_scalar().then_some(scalar)),
            );
            open.extend(&span.children);
        }
        let (mut comments, mut after) = (Vec::new(), 0);
        for at in self.text[range.clone()].match_indices('#').map(|(at, _)| range.start + at) {
            if at >= after && !taken.iter().any(|scalar| scalar.contains(&at)) {
                after = self.line_end(at);
                comments.push(&self.text[at..after]);
            }
        }
        comments
    }

    /// Joins lines, putting a line break and `column` spaces before each.
    fn on_new_lines(
        &self,
        column: usize,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> String {
        lines
            .into_iter()
            .map(|line| format!("{}{:column$}{}", self.newline, "", line.as_ref()))
            .collect()
    }

    fn replace(&self, parent: &Span, span: &Span, value: &Json) -> Splice {
        let old = span.start..self.end_of(span).max(span.start);
        let in_place = span.style.is_scalar() && !old.is_empty() && Spelling::is_inline(value);
        if in_place || parent.style.is_flow() || span.style.is_flow() {
            let spelt = value
                .as_str()
                .filter(|_| in_place)
                .map(|text| self.spelling.like(&self.text[old.clone()], text));
            return self
                .comments(span, old.clone())
                .is_empty()
                .then(|| (old, spelt.unwrap_or_else(|| self.spelling.flow(value))));
        }
        let key = span.key.as_ref()?.range.clone();
        let whole = key.end..self.line_end(old.end.max(key.end));
        let comments = self.comments(span, whole.clone()).join(" ");
        let comments = if comments.is_empty() { comments } else { format!(" {comments}") };
        Some(if Spelling::is_inline(value) {
            (whole, format!(": {}{comments}", self.spelling.flow(value)))
        } else {
            (
                whole,
                format!(
                    ":{comments}{}",
                    self.on_new_lines(
                        self.column(key.start) + self.spelling.step,
                        self.spelling.block(value)
                    )
                ),
            )
        })
    }

    fn add(&self, parent: &Span, key: &str, value: &Json) -> Splice {
        let entry = Json::Map(vec![(key.into(), value.clone())]);
        let last = parent.children.iter().rfind(|child| !child.merged);
        match (parent.style, last) {
            (Style::BlockMap, Some(last)) => {
                let at = self.line_end(self.end_of(last));
                Some((
                    at..at,
                    self.on_new_lines(self.column(start_of(last)), self.spelling.block(&entry)),
                ))
            }
            (Style::FlowMap, Some(last)) => {
                let (at, entry) = (last.written().end, self.spelling.flow_entry(key, value));
                if self.text[parent.start..start_of(last)].contains('\n')
                    && self.text[at..parent.end].contains('\n')
                {
                    // Add the entry after any comment on this line. It gets a trailing comma if the
                    // previous entry had one.
                    let rest = &self.text[at..self.line_end(at)];
                    let (comma, trailing) =
                        if rest.starts_with(',') { ("", ",") } else { (",", "") };
                    let line = self.on_new_lines(self.column(start_of(last)), [entry]);
                    return Some((at..at + rest.len(), format!("{comma}{rest}{line}{trailing}")));
                }
                Some((at..at, format!(", {entry}")))
            }
            (Style::FlowMap, None) => {
                Some((parent.start + 1..parent.start + 1, self.spelling.flow_entry(key, value)))
            }
            _ => None,
        }
    }

    fn remove(&self, parent: &Span, span: &Span) -> Splice {
        let index = parent.children.iter().position(|child| std::ptr::eq(child, span))?;
        let (before, after) = (parent.children[..index].last(), parent.children.get(index + 1));
        let (start, end) = (start_of(span), self.end_of(span));
        if before.is_none() && after.is_none() && !parent.style.is_flow() {
            let empty =
                if parent.style.is_list() { Json::List(Vec::new()) } else { Json::Map(Vec::new()) };
            return self.replace(&Span::default(), parent, &empty);
        }
        let opening = self.text[self.line_start(start)..start].trim();
        let has_own_lines =
            if parent.style.is_list() { opening == "-" } else { opening.is_empty() };
        if !parent.style.is_flow() && has_own_lines && self.line_start(start) > 0 {
            let line = self.line_start(start);
            let whole = line - self.newline.len().min(line)..self.line_end(end);
            let column = self.text[line..].bytes().take_while(|byte| *byte == b' ').count();
            return Some((whole.clone(), self.on_new_lines(column, self.comments(span, whole))));
        }
        let whole = match (before, after) {
            (_, Some(after)) => start..start_of(after),
            (Some(before), None) => before.written().end..end,
            (None, None) => parent.start + 1..parent.end - 1,
        };
        let kept = self.comments(span, whole.clone());
        let column = self.column(start);
        let kept = kept
            .iter()
            .map(|comment| format!("{comment}{}{:column$}", self.newline, ""))
            .collect::<String>();
        Some((whole, if after.is_none() && !kept.is_empty() { format!(" {kept}") } else { kept }))
    }
}
