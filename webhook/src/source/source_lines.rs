//! Searches files that Foghorn cannot parse, such as programs, and passes matching lines to the
//! policies.
//!
//! Each line that contains a word that some policy asks for becomes a `foghorn.dev/SourceLine`
//! object. The policy decides whether the line really sets anything.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::file_type::{FileType, is_dependency};
use super::page::{At, Page};
use super::reader::Reader;
use super::{Boundary, Gap, Input, Item, Role, Site, classify, comments, program};
use crate::knowledge::Knowledge;
use crate::subject::Object;
use crate::syntax::{Format, Json};

/// The number of preceding lines of code that are passed with a matching line.
const LINES_BEFORE: usize = 12;

/// Longer lines are skipped as minified code or data. This is also the maximum length of a kernel
/// command line.
const LONGEST_LINE: usize = 4096;

/// The maximum number of lines of one file that are passed to the policies.
const MOST_LINES: usize = 2000;

pub fn read(
    input: &Arc<Input>,
    text: &str,
    boundary: &Boundary,
    known: &Arc<Knowledge>,
    sink: &mut dyn FnMut(Item),
) {
    if !known.may_have_source_line(text)
        || (input.met_in_walk && is_left_out(input, text, boundary))
    {
        return;
    }
    let extension = input.file_name().rsplit('.').next().unwrap_or_default().to_lowercase();
    let form = match input.file_type {
        FileType::Program | FileType::GeneralProgram | FileType::OtherProgram => "program",
        _ if extension == "txt" => "text",
        _ => "config",
    };
    let mentions_kubernetes = LazyCell::new(|| {
        classify::mentions_kubernetes(text) || classify::mentions_kubernetes(&input.name)
    });
    let (mut before, mut count) = (VecDeque::<String>::new(), 0);
    let lines = comments::code_lines(text.trim_start_matches('\u{feff}'), &extension).enumerate();
    for (index, line) in
        lines.filter(|(_, line)| line.len() <= LONGEST_LINE && !line.trim().is_empty())
    {
        if known.may_have_source_line(&line) {
            count += 1;
            if count > MOST_LINES {
                let gap = || Item::unjudged(Gap::UNREADABLE, input.opening());
                return mentions_kubernetes.then(gap).into_iter().for_each(sink);
            }
            let object = Object::source_line(Json::of([
                ("script", line.clone().into()),
                ("before", before.make_contiguous().join("\n").into()),
                ("form", form.to_owned().into()),
                ("mentionsKubernetes", Json::Bool(*mentions_kubernetes)),
            ]));
            let page = Page::new(input, index + 1, line.clone(), Format::Script);
            let reader = Reader::new(page, known);
            let site = Site::Page(reader.page.clone(), At::default());
            let role = Role::Alone { is_related: false, is_optional: true };
            sink(Item::object(object, site, role, &reader.budget));
        }
        if before.len() == LINES_BEFORE {
            before.pop_front();
        }
        before.push_back(line);
    }
}

/// Returns whether a file is binary, generated, third-party code or a test.
fn is_left_out(input: &Input, text: &str, boundary: &Boundary) -> bool {
    text.contains('\0')
        || text
            .lines()
            .take(30)
            .any(|line| line.contains("Code generated") && line.contains("EDIT"))
        || input.path().is_some_and(is_dependency)
        || program::is_test(input, boundary)
}
