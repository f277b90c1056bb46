//! Checks the literal parts of a template that cannot be rendered because its variables are
//! unknown.

use std::sync::Arc;

use super::page::{At, Page};
use super::reader::Reader;
use super::{Gap, Input, Item, Role, Source, classify, manifests};
use crate::knowledge::Knowledge;
use crate::subject::Object;
use crate::syntax::{Format, template};

/// Reads a template once for each branch of its `if` actions. `line` is the line of the input on
/// which the template starts.
pub fn read(
    input: &Arc<Input>,
    text: &str,
    line: usize,
    known: &Arc<Knowledge>,
    sink: &mut dyn FnMut(Item),
) {
    let partial = Arc::new(Input { is_partial: true, ..(**input).clone() });
    let reader = |input, format| Reader::new(Page::new(input, line, text.into(), format), known);
    let branches =
        (0..template::branches(text)).map(|branch| reader(input, Format::Template(branch)));
    let (branches, script) = (Vec::from_iter(branches), reader(&partial, Format::Script));
    let items = |reader| manifests::read(reader).unwrap_or_default();
    // A template that is not YAML may still contain shell commands.
    let commands = Format::Script.read(text, &script.budget).into_iter().flatten().map(|json| {
        let role = Role::Alone { is_related: false, is_optional: true };
        script.object(Object::without_kind(json), At::default(), role)
    });
    let as_yaml_or_script = Item::Guess {
        reading: vec![Item::Variants(branches.iter().map(items).collect())],
        if_related: Vec::new(),
        if_unrelated: Vec::from_iter(commands.flatten()),
    };
    let source = Source { line: Some(line), ..Source::file(&input.name) };
    let gap = || Item::unjudged(Gap::TEMPLATE, source.clone());
    let is_manifest = text.contains("apiVersion:")
        || (input.file_name().contains(".y") && classify::mentions_kubernetes(text));
    let if_unrelated = match input.met_in_walk {
        true => [Item::Skipped].into_iter().chain(is_manifest.then(gap)).collect(),
        false => {
            vec![Item::problem(
                source.clone(),
                "this is a template; render it and check the output",
            )]
        }
    };
    sink(Item::Guess { reading: vec![as_yaml_or_script], if_related: vec![gap()], if_unrelated });
}
