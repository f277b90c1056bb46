//! Expands an Argo CD ApplicationSet into its Applications:
//! <https://github.com/argoproj/argo-cd/blob/master/docs/operator-manual/applicationset/Template.md>.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use super::generators::{Generators, MOST_APPLICATIONS, Row};
use super::{Lookup, Work, argo, go_template};
use crate::source::Gap;
use crate::syntax::template::{is_unfilled, literal_text};
use crate::syntax::{Json, first_document};

/// If the generated Applications would exceed this many bytes, the parameters are treated as
/// unknown.
const MOST_BYTES: usize = 32 << 20;

fn has_tag(text: &str) -> bool {
    text.contains("{{")
}

/// Returns the parts of the template that affect rendering, with the generator's own template
/// merged in.
fn template(spec: &Json<'static>, generator: &Json<'static>) -> Json<'static> {
    fn without_blanks(json: &Json<'static>) -> Json<'static> {
        let fields = json.fields().iter().filter(|(_, value)| value.as_str() != Some(""));
        let fields = fields.map(|(key, value)| (key.clone(), without_blanks(value)));
        if json.is_map() { Json::Map(fields.collect()) } else { json.clone() }
    }
    let mut whole = spec.get("template").clone();
    generator
        .fields()
        .iter()
        .for_each(|(_, settings)| whole.merge(&without_blanks(settings.get("template"))));
    let mut application = whole.take("spec");
    for key in ["syncPolicy", "ignoreDifferences", "info"] {
        application.take(key);
    }
    let name = whole.at("/metadata/name").clone();
    Json::of([("name", name), ("spec", application), ("patch", spec.get("templatePatch").clone())])
}

pub fn applications(lookup: &Lookup) -> Vec<Work> {
    let spec = &lookup.declaration.spec;
    let generators = Generators { lookup, uses_go_templates: spec.get("goTemplate").is_true() };
    let (mut works, mut bytes, mut count) = (Vec::new(), 0, 0);
    for generator in spec.get("generators").items() {
        let (template, mut rows) = (template(spec, generator), generators.rows(generator));
        let size = |json: &Json| json.to_value().to_string().len();
        // Estimate the size pessimistically, as if every `{{ }}` tag used the longest parameter.
        let tags = template.to_value().to_string().matches("{{").count();
        let longest = |row: &Row| {
            row.parameters.fields().iter().map(|(_, value)| size(value)).max().unwrap_or(0)
        };
        bytes += rows.len() * size(&template) + tags * rows.iter().map(longest).sum::<usize>();
        count += rows.len();
        let is_too_large = bytes > MOST_BYTES || count > MOST_APPLICATIONS;
        if is_too_large {
            rows = vec![Row::unknown()];
        }
        let by_engine = (generators.uses_go_templates && lookup.renderer.selection.renders)
            .then(|| run_go_templates(&template, &rows, lookup));
        for (index, row) in rows.iter().enumerate() {
            let done = by_engine.as_ref().and_then(|by_row| by_row.get(&index));
            works.extend(application(lookup, &template, row, done));
        }
        if is_too_large {
            works.push(Work::Unjudged(Gap::TOO_DEEP));
            break;
        }
    }
    works
}

/// Uses helm to evaluate the template strings that need more than simple substitution. Returns the
/// results by row index, and then by template string.
fn run_go_templates(
    template: &Json,
    rows: &[Row],
    lookup: &Lookup,
) -> HashMap<usize, HashMap<String, String>> {
    let complete = Vec::from_iter(rows.iter().enumerate().filter(|(_, row)| row.is_complete));
    let texts = RefCell::new(BTreeSet::new());
    template.has_text(&|text| {
        // Helm does not have these two Argo CD functions.
        let can_run = !text.contains("normalize") && !text.contains("slugify");
        if can_run && has_tag(text) && complete.iter().any(|(_, row)| has_tag(&row.fill(text))) {
            texts.borrow_mut().insert(text.to_owned());
        }
        false
    });
    let texts = texts.into_inner();
    let templates = Vec::from_iter(texts.iter().map(String::as_str));
    let parameters = Vec::from_iter(complete.iter().map(|(_, row)| &row.parameters));
    let filled =
        (!texts.is_empty()).then(|| go_template::render(&templates, &parameters, lookup.renderer));
    let by_row = complete.iter().zip(filled.flatten().unwrap_or_default());
    by_row
        .map(|((index, _), filled)| (*index, texts.iter().cloned().zip(filled).collect()))
        .collect()
}

fn application(
    lookup: &Lookup,
    template: &Json<'static>,
    row: &Row,
    by_engine: Option<&HashMap<String, String>>,
) -> Vec<Work> {
    let done = |text: &str| by_engine.and_then(|texts| texts.get(text));
    // A tag that could not be filled in is replaced with a placeholder word, so that the values
    // stay valid YAML.
    let fill = |text: &str| match row.fill(text) {
        filled if has_tag(&filled) => literal_text(&filled, 0),
        filled => filled,
    };
    let mut filled =
        template.with_texts(&mut |text| done(text).cloned().unwrap_or_else(|| fill(text)));
    let has_unknown = |text: &str| done(text).is_none() && has_tag(&row.fill(text));
    let written = argo::sources(template.get("spec"));
    let has_unknown_patch = template.get("patch").has_text(&has_unknown);
    let is_incomplete = row.may_differ
        || has_unknown_patch
        || written.iter().any(|source| {
            ["helm", "kustomize"].iter().any(|key| source.get(key).has_text(&has_unknown))
        });
    let mut spec = filled.take("spec");
    if !has_unknown_patch {
        spec.merge(first_document(filled.text("patch")).into_owned().get("spec"));
    }
    let mut works = argo::application(lookup, filled.text("name"), &spec);
    let mut is_listed = false;
    for work in &mut works {
        match work {
            Work::Install(install) => install.record_missing_values(is_incomplete),
            Work::Build(build) if is_incomplete && build.has_changes() => {
                (build.is_guess, is_listed) = (true, true)
            }
            _ => {}
        }
    }
    works.extend(is_listed.then_some(Work::Unjudged(Gap::UNSEEN_VALUES)));
    // Policies read the ApplicationSet's template, but cannot see a chart or version that is a
    // parameter. So give them the filled-in Application too.
    let keys = ["repoURL", "chart", "path", "targetRevision"];
    for (written, source) in written.iter().zip(argo::sources(&spec)) {
        let mut address = Json::of(keys.map(|key| (key, source.get(key).clone())));
        address.drop_nulls();
        let is_parameter = ["chart", "targetRevision"].iter().any(|key| has_tag(written.text(key)));
        if is_parameter && !address.has_text(&is_unfilled) {
            works.push(Work::Generated(Json::of([
                ("apiVersion", "argoproj.io/v1alpha1".to_owned().into()),
                ("kind", "Application".to_owned().into()),
                ("metadata", Json::of([("name", filled.get("name").clone())])),
                ("spec", Json::of([("source", address)])),
            ])));
        }
    }
    works
}
