//! Splits Helm's output into documents, and records which file each document's findings should
//! point to.

use std::path::PathBuf;
use std::sync::Arc;

use super::helm::{self, COMMAND, Outcome, Output};
use super::stage::Subchart;
use super::{Chart, Install, Values};
use crate::source::file_type::FileType;
use crate::source::kustomize::post_render;
use crate::source::rendering::{Rendering, Renderings};
use crate::source::trace::Tracer;
use crate::source::{Gap, Input, Item, Renderer, Source};
use crate::syntax::{helm_source, split_documents};

pub fn render(install: &Install, renderer: &Renderer) -> Renderings {
    let Outcome { outputs, items, charts, subcharts, chart } =
        helm::outcome(install, !install.post_renderers.is_empty(), renderer);
    let mut renderings = Renderings { items, charts, ..Renderings::default() };
    let (Some(chart), Ok(folder)) = (chart, &install.chart) else { return renderings };
    let declared_at = install.source.as_ref().map(Source::as_written);
    let foreign = declared_at.as_ref().filter(|_| folder.checkout.is_foreign());
    for mut output in outputs {
        for kustomization in &install.post_renderers {
            match post_render(&output.bytes, kustomization, install.has_secret_values, renderer) {
                Ok(bytes) => output.bytes = bytes,
                Err(cause) => {
                    output.is_exact = false;
                    let gap = Gap::POST_RENDERER.because(&cause.cause());
                    renderings.items.push(Item::Unjudged(gap, declared_at.clone()));
                }
            }
        }
        let input = foreign.map_or_else(|| traced_input(&chart, install, renderer), Input::foreign);
        renderings.outputs.push(rendering(output, input, &subcharts));
    }
    if renderings.outputs.is_empty() && foreign.is_none() {
        renderings.unrendered = literal_parts(&chart);
    }
    renderings
}

/// Creates the input for a local chart, whose findings are traced back to its templates and values.
fn traced_input(chart: &Chart, install: &Install, renderer: &Renderer) -> Input {
    let boundary = &renderer.selection.boundary;
    let release = install.source.as_ref().map(|source| PathBuf::from(source.as_written().file));
    // Later values win, so they are searched first.
    let files = install.values.iter().rev().filter_map(|values| match values {
        Values::Text(_, None) => release.clone(),
        values => values.file_in_tree().map(Into::into),
    });
    let defaults = Some(chart.folder.join("values.yaml"));
    let defaults = defaults.filter(|file| !install.replaces_defaults && boundary.has_file(file));
    let mut files = Vec::from_iter(files.chain(defaults));
    files.dedup();
    Input::rendered(COMMAND, &chart.recipe(), Tracer::new(files, boundary.clone()))
}

fn rendering(output: Output, input: Input, subcharts: &[Subchart]) -> Rendering {
    let shared = |input| Arc::new(Input { is_partial: !output.is_exact, ..input });
    let downloaded = subcharts.iter().map(|subchart| {
        (format!("charts/{}/", subchart.name), shared(Input::foreign(&subchart.declared_at)))
    });
    let (downloaded, input) = (Vec::from_iter(downloaded), shared(input));
    let documents = split_documents(&output.bytes).map(|chunk| {
        let text = String::from_utf8_lossy(&chunk.bytes);
        let template =
            helm_source(&text).and_then(|path| path.split_once('/')).unwrap_or_default().1;
        let subchart = downloaded.iter().find(|(folder, _)| template.starts_with(folder));
        (subchart.map_or(&input, |(_, input)| input).clone(), chunk)
    });
    Rendering { documents: documents.collect(), targets: output.targets }
}

/// Returns the templates and values of a chart that could not be rendered, so that their literal
/// text can still be checked.
fn literal_parts(chart: &Chart) -> Vec<Arc<Input>> {
    let files = chart.files.iter().filter(|file| {
        FileType::of(file) == FileType::Yaml
            && chart.renders(file, false)
            && !file.ends_with("Chart.yaml")
            && !file.ends_with("values.schema.json")
    });
    let partial =
        |file: &PathBuf| Input { is_partial: true, is_sample: true, ..Input::file(file, true) };
    files.map(|file| partial(file).into()).collect()
}
