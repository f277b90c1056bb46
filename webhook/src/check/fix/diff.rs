//! Builds a unified diff that shows nothing of a file's other objects, because one of them could be
//! a Secret.

use std::fmt::Write;
use std::ops::Range;

use similar::{DiffOp, DiffTag, TextDiff};

/// What a line of the original text holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Only punctuation, such as `---`.
    Nothing,
    /// Only objects that were fixed. This is the index of the first of them.
    Fixed(usize),
    Other,
}

fn contents(lines: &[&str], objects: &[Range<usize>]) -> Vec<Content> {
    let mut start = 0;
    let content = |line: &&str| {
        let (mut content, offset) = (Content::Nothing, start);
        start += line.len();
        for (at, _) in line.bytes().enumerate().filter(|(_, byte)| !b" \t\r\n-[]{},".contains(byte))
        {
            let object = objects.partition_point(|object| object.end <= offset + at);
            match objects.get(object) {
                Some(range) if range.start <= offset + at && content == Content::Nothing => {
                    content = Content::Fixed(object)
                }
                Some(range) if range.start <= offset + at => {}
                _ => return Content::Other,
            }
        }
        content
    };
    lines.iter().map(content).collect()
}

/// Returns the hunks that turn `before` into `after`. Each has one line of context if that line is
/// in the same object. `objects` are the byte ranges of the fixed objects. Returns `None` if a
/// changed line holds anything else.
pub fn hunks(before: &str, after: &str, objects: &[Range<usize>]) -> Option<String> {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (diff, contents) = (TextDiff::from_slices(&old, &new), contents(&old, objects));
    // Whether a line may be shown as context for another line.
    let may_show = |line: usize, beside: usize| match (contents[line], contents.get(beside)) {
        (Content::Fixed(object), Some(&Content::Fixed(other))) => object == other,
        (content, _) => content != Content::Other,
    };
    let mut groups = Vec::<Vec<DiffOp>>::new();
    for &change in diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal) {
        contents[change.old_range()]
            .iter()
            .all(|content| *content != Content::Other)
            .then_some(())?;
        let end = groups.last().and_then(|group| group.last()).map(|last| last.old_range().end);
        let between =
            end.map(|end| end..change.old_range().start).filter(|between| between.len() <= 2);
        match groups.last_mut() {
            Some(group)
                if between.is_some_and(|lines| !contents[lines].contains(&Content::Other)) =>
            {
                group.push(change)
            }
            _ => groups.push(vec![change]),
        }
    }
    let mut text = String::new();
    for group in groups {
        let (first, last) = (group[0], group[group.len() - 1]);
        let (start, end) = (first.old_range().start, last.old_range().end);
        // `patch` takes uneven context to mean the start or the end of the file.
        let has_context = (start == 0 || may_show(start - 1, start.min(end.max(1) - 1)))
            && (end == old.len() || may_show(end, end.max(1) - 1));
        let (lead, trail) =
            (usize::from(has_context && start > 0), usize::from(has_context && end < old.len()));
        let header = |lines: Range<usize>| {
            format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
        };
        let added = first.new_range().start - lead..last.new_range().end + trail;
        writeln!(text, "@@ -{} +{} @@", header(start - lead..end + trail), header(added)).ok()?;
        let mut shown = start - lead;
        for change in group {
            push_lines(&mut text, ' ', &old[shown..change.old_range().start]);
            push_lines(&mut text, '-', &old[change.old_range()]);
            push_lines(&mut text, '+', &new[change.new_range()]);
            shown = change.old_range().end;
        }
        push_lines(&mut text, ' ', &old[end..end + trail]);
    }
    Some(text)
}

fn push_lines(text: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        text.push(mark);
        text.extend([
            *line,
            if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" },
        ]);
    }
}
