//! Passes each batch of a file's documents to the right reader for the file's format.

use std::io::ErrorKind;
use std::sync::Arc;

use super::file_type::FileType;
use super::item::ProblemLimit;
use super::page::{At, Page};
use super::reader::Reader;
use super::stream::Batch;
use super::terraform::{self, Module, terragrunt};
use super::{
    Gap, Input, Item, Modules, Source, classify, manifests, program, source_lines, templates,
};
use crate::knowledge::Knowledge;
use crate::subject::list_items;
use crate::syntax::{
    self, Chunk, Dialect, Format, Json, LongList, SyntaxError, hcl, helm_source, script, template,
};

/// A callback that receives items one at a time, so that only one document is in memory.
type Sink<'s> = &'s mut dyn FnMut(Item);
type Known<'k> = &'k Arc<Knowledge>;

/// Reads a batch and sends its items to `sink`. A batch that is a whole file always produces at
/// least one item.
pub fn read(input: &Arc<Input>, batch: Batch, modules: &Modules, known: Known, sink: Sink) {
    let (mut limit, mut is_silent) = (ProblemLimit::default(), batch.is_whole);
    let mut counted = |item: Item| {
        is_silent = false;
        limit.pass(item).into_iter().for_each(&mut *sink);
    };
    // A folder walk can find large unrelated files, such as a JavaScript bundle. Do not report such
    // a file as a problem for being over the size limit.
    let is_too_large = batch.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Other);
    let is_excused = input.file_type.is_only_searched()
        || (is_too_large && input.file_type == FileType::GeneralProgram);
    if !(is_excused && input.met_in_walk) {
        batch.remarks(input).for_each(&mut counted);
    }
    dispatch(input, batch, modules, known, &mut counted);
    limit.finish().into_iter().chain(is_silent.then_some(Item::Unrelated)).for_each(sink);
}

fn dispatch(input: &Arc<Input>, batch: Batch, modules: &Modules, known: Known, sink: Sink) {
    let whole = batch.chunks.iter().filter(|_| batch.is_whole).map(|chunk| &chunk.bytes[..]);
    let mut text = String::from_utf8_lossy(&Vec::from_iter(whole).concat()).into_owned();
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    let page = |text, format| Page::new(input, 1, text, format);
    let is_terraform = Module::is_code(&input.name);
    let search = |text: &str, sink: Sink| {
        source_lines::read(input, text, &modules.boundary, known, sink);
    };
    match input.file_type {
        _ if is_terraform && modules.hides(input) => sink(Item::Skipped),
        FileType::Yaml if is_terraform && batch.is_whole && modules.of(input).has_overrides() => {
            let text = text.trim_start_matches('\u{feff}').into();
            let reader = Reader::new(page(text, Format::Yaml), known);
            if let Err(error) = blocks(&reader, Some(&modules.of(input)), sink) {
                malformed(&reader.page, &error, known, sink);
            }
        }
        FileType::Yaml if is_script(&text, input) => {
            whole_file(page(text, Format::Script), known, sink)
        }
        FileType::Yaml if is_named_text(&text, input, known) => search(&text, sink),
        FileType::Yaml if is_one_template(&batch) => templates::read(input, &text, 1, known, sink),
        FileType::Unknown if text.contains('\0') => {}
        FileType::Unknown if !is_yaml(&text, input) => {
            whole_file(page(text, Format::Script), known, sink)
        }
        FileType::Yaml | FileType::Unknown => {
            batch.chunks.into_iter().for_each(|chunk| read_chunk(input, chunk, known, sink))
        }
        FileType::Script => whole_file(page(text, Format::Script), known, sink),
        FileType::Template => templates::read(input, &text, 1, known, sink),
        FileType::Toml => whole_file(page(text, Format::Toml), known, sink),
        FileType::Hcl => {
            let module = modules.of(input);
            let format = Format::Hcl(module.scope.clone());
            hcl_file(input, &text, format, is_terraform.then_some(&*module), known, sink)
        }
        FileType::OtherHcl if input.met_in_walk && !terragrunt::is_included_file(&text) => {
            search(&text, sink)
        }
        FileType::Terragrunt | FileType::OtherHcl => {
            let format = Format::Hcl(terragrunt::scope(&text).into());
            hcl_file(input, &text, format, None, known, sink)
        }
        FileType::Program | FileType::GeneralProgram => {
            if program::writes_manifests(input, &text, &modules.boundary) {
                sink(Item::unjudged(Gap::LANGUAGE, input.opening()));
            }
            search(&text, sink)
        }
        FileType::OtherProgram | FileType::OtherText => search(&text, sink),
        FileType::Other => {}
    }
}

/// Reads one document of a YAML or JSON stream, and sends its items to `sink`.
pub fn read_chunk(input: &Arc<Input>, mut chunk: Chunk, known: Known, sink: Sink) {
    chunk.bytes.drain(..chunk.bom());
    let may_skip = |bytes: &[u8]| input.met_in_walk && !classify::mentions_object(bytes);
    let text = match String::from_utf8(chunk.bytes) {
        Ok(text) => text,
        Err(error) if may_skip(error.as_bytes()) => {
            return unreadable(input, &String::from_utf8_lossy(error.as_bytes()), sink);
        }
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = Some(chunk.line + memchr::memchr_iter(b'\n', valid).count());
            let source = Source { line, ..Source::file(&input.name) };
            return sink(Item::problem(source, "not UTF-8 text; save the file as UTF-8"));
        }
    };
    let reader = Reader::new(Page::new(input, chunk.line, text, Format::Yaml), known);
    let (page, text) = (&reader.page, &reader.page.text);
    match yaml(&reader, sink) {
        Ok(()) => {}
        Err(error) if error.limit().is_none() && template::is_template(text, error.offset) => {
            templates::read(input, text, chunk.line, known, sink)
        }
        Err(_) if may_skip(text.as_bytes()) => unreadable(input, text, sink),
        Err(error) => {
            sink(Item::problem(page.source_at(error.offset), classify::explained(text, &error)))
        }
    }
}

/// Reads a page of YAML or JSON. A very large List is parsed one item at a time, which takes far
/// less memory. Any other document is parsed whole.
fn yaml(reader: &Reader, sink: Sink) -> Result<(), SyntaxError> {
    let page = &reader.page;
    let Some(list) = LongList::of(&page.text).filter(|_| helm_source(&page.text).is_none()) else {
        return manifests::read(reader).map(|items| items.into_iter().for_each(sink));
    };
    let at = At { is_editable: page.input.path().is_some(), ..At::default() };
    let mut read_alone = |(range, lines): &(std::ops::Range<usize>, usize)| {
        let text = page.text[range.clone()].into();
        let part = Page::new(&page.input, page.first_line + lines, text, Format::Yaml);
        let part = Reader::new(part.starting_at(range.start), &reader.known);
        let [json] =
            <[_; 1]>::try_from(Format::Yaml.read(&part.page.text, &part.budget).ok()?).ok()?;
        let mut alone = list.rest.clone();
        alone.set("items", if list.is_json { Json::List(vec![json]) } else { json });
        let [json] = <[_; 1]>::try_from(list_items(&mut alone)?).ok()?;
        let at = at.join(if list.is_json { "" } else { "/0" });
        let at = if list.rest.text("kind") == "List" { at } else { at.read_only() };
        let json = Some(json).filter(classify::is_object)?;
        manifests::value(&part, json, at).into_iter().for_each(&mut *sink);
        Some(())
    };
    // An item may fail to parse by itself, for example if it has an alias to another item. In that
    // case, parse the whole document and continue from that item.
    let Some(done) = list.items.iter().position(|item| read_alone(item).is_none()) else {
        return Ok(());
    };
    let mut json = Format::Yaml.read(&page.text, &reader.budget)?.pop().unwrap_or_default();
    let items = manifests::list(reader, &mut json, &at, done);
    items.unwrap_or_else(|| manifests::value(reader, json, at)).into_iter().for_each(sink);
    Ok(())
}

fn whole_file(page: Page, known: Known, sink: Sink) {
    let reader = Reader::new(page, known);
    match manifests::read(&reader) {
        Ok(items) => items.into_iter().for_each(sink),
        Err(error) => malformed(&reader.page, &error, known, sink),
    }
}

/// Reads a page of HCL or of Terraform's JSON syntax, and sends its items to `sink`.
fn blocks(reader: &Reader, module: Option<&Module>, sink: Sink) -> Result<(), SyntaxError> {
    let items = match module {
        Some(_) => manifests::documents(reader)?
            .flat_map(|(json, at)| terraform::read(reader, &json, at, module))
            .collect(),
        None => manifests::read(reader)?,
    };
    items.into_iter().for_each(sink);
    Ok(())
}

fn hcl_file(
    input: &Arc<Input>,
    text: &str,
    format: Format,
    module: Option<&Module>,
    known: Known,
    sink: Sink,
) {
    let mut line = 1;
    let outcome = hcl::in_pieces(text, |range| {
        let reader = Reader::new(Page::new(input, line, text[range].into(), format.clone()), known);
        blocks(&reader, module, sink)?;
        line += reader.page.text.matches('\n').count();
        Ok(())
    });
    if let Err((start, error)) = outcome {
        malformed(&Page::new(input, line, text[start..].into(), format), &error, known, sink);
    }
}

/// Handles a TOML or Terraform file that cannot be parsed. This is reported as a problem only if
/// the user named the file.
fn malformed(page: &Page, error: &SyntaxError, known: Known, sink: Sink) {
    let input = &page.input;
    if !input.met_in_walk {
        return sink(Item::problem(page.source_at(error.offset), error.to_string()));
    }
    // Fall back to reading the file as a script, so that its command lines and here-documents are
    // still checked.
    let script =
        Reader::new(Page::new(input, page.first_line, page.text.clone(), Format::Script), known);
    manifests::read(&script).into_iter().flatten().for_each(&mut *sink);
    unreadable(input, &page.text, sink);
}

/// Skips a file that a folder walk found, that cannot be parsed, and that does not look like a
/// manifest. If the file seems related to Kubernetes, it is also reported as not judged.
fn unreadable(input: &Input, text: &str, sink: Sink) {
    sink(Item::Skipped);
    // Editor settings are JSON with comments, which does not parse. They often mention Kubernetes
    // schemas, but they deploy nothing.
    let is_for_editor =
        input.name.split('/').any(|part| matches!(part, ".vscode" | ".devcontainer" | ".zed"));
    let is_deployer =
        ["helmfile", "fleet."].iter().any(|start| input.file_name().starts_with(start))
            || (text.contains("releases:") && text.contains("chart:"));
    if is_deployer || (classify::mentions_kubernetes(text) && !is_for_editor) {
        sink(Item::unjudged(Gap::UNREADABLE, input.opening()));
    }
}

/// Returns whether a file that was assumed to be YAML is really a script, an environment file or a
/// node's MIME user data.
fn is_script(text: &str, input: &Input) -> bool {
    let is_variables = || {
        let mut lines = script::code_lines(text).map(|(_, line)| line.trim());
        let first = lines.find(|line| !line.is_empty()).unwrap_or_default();
        first.trim_start_matches("export ").split_once('=').is_some_and(|(name, _)| {
            name.bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
        })
    };
    crate::subject::is_mime(text)
        || (!input.met_in_walk && (script::is_script(text) || is_variables()))
}

/// Returns whether a file that the user named, such as `cmdline.txt`, is plain text rather than
/// YAML and contains a word that some policy searches for.
fn is_named_text(text: &str, input: &Input, known: Known) -> bool {
    input.path().is_some_and(|path| FileType::of(path) == FileType::OtherText)
        && ![": ", ":\n", ":\r", "\":"].iter().any(|mark| text.contains(mark))
        && known.may_have_source_line(text)
}

/// Guesses whether a file is YAML when its extension does not show its format.
fn is_yaml(text: &str, input: &Input) -> bool {
    let mut lines = script::code_lines(text).map(|(_, line)| line.trim_end());
    let is_config = lines.any(|line| line.starts_with("kind: ") && line.ends_with("Configuration"));
    !script::is_script(text)
        && (text.starts_with("#cloud-config") || input.name.contains("_vars/") || is_config)
}

/// Returns whether the file must be read as a single template. That is needed if a document fails
/// to parse and has an `if` or a loop, because such a block may span several documents.
fn is_one_template(batch: &Batch) -> bool {
    let is_template = |chunk: &Chunk| {
        let text = String::from_utf8_lossy(&chunk.bytes);
        template::has_blocks(&text)
            && syntax::parse(&text, Dialect::Kubectl)
                .is_err_and(|error| template::is_template(&text, error.offset))
    };
    batch.is_whole && batch.chunks.iter().any(is_template)
}
