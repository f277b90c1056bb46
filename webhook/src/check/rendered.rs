//! Checks the output of helm and kustomize. Each rendering is checked separately from the rest of
//! the repository.

use std::sync::Arc;

use super::context::Context;
use super::originals::Originals;
use crate::assess::{Assessor, ImageSource, Run};
use crate::budget::Budget;
use crate::contract::Evidence;
use crate::source::{
    Gap, Input, Item, Location, Rendering, Renderings, Role, Site, Source, file, stream,
};
use crate::subject::Object;

impl Context<'_> {
    /// Checks the renderings of one chart or kustomization. This empties their `outputs` and
    /// `items`, and leaves the other fields for the caller.
    pub fn check_renderings(&self, renderings: &mut Renderings) -> Run {
        let outputs = std::mem::take(&mut renderings.outputs);
        let mut run =
            Run::of_variants(outputs.into_iter().map(|output| self.check_rendering(output)));
        if !run.findings().is_empty() && !renderings.sources.is_empty() {
            let written =
                self.check_sources(renderings.sources.iter().map(|file| self.tree.input(file)));
            let mut originals = Originals::of(written.findings());
            run.map_findings(|finding| Some(originals.trace(finding, self.tree)));
        }
        for chart in &renderings.charts {
            let object = Object::chart(chart.metadata.clone(), Evidence::File, None);
            run.merge(self.check_generated(object, chart.is_exact, &chart.declared_at));
        }
        run.merged(Run::of(self.assessor, std::mem::take(&mut renderings.items)))
            .merged(self.check_sources(renderings.unrendered.iter().cloned()))
    }

    pub fn check_rendering(&self, Rendering { documents, targets }: Rendering) -> Run {
        let mut run = Run::default();
        for (input, chunk) in documents {
            file::read_chunk(&input, chunk, &self.assessor.set.knowledge, &mut |item| {
                let item = match (item, &input.rendered.declared_at) {
                    // The user cannot fix a downloaded chart, so malformed output from it is
                    // reported as not judged, not as an error.
                    (Item::Problem(_), Some(source)) => {
                        Item::unjudged(Gap::MALFORMED_DOWNLOAD, source.as_written())
                    }
                    (item, _) => item,
                };
                run.add(self.assessor, item)
            });
        }
        run.judge_waiting_alone(self.assessor);
        if targets.len() < self.renderer.targets.len() {
            run.map_findings(|finding| Some(finding.only_at(&targets)));
        }
        run
    }

    /// Checks an object that Foghorn built itself, such as a chart's metadata. It is counted as a
    /// checked object only if it has a finding.
    pub fn check_generated(&self, mut object: Object, is_exact: bool, source: &Source) -> Run {
        if !is_exact {
            object.mark_partial("");
        }
        let (site, budget) = (Site::Fixed(Location::at(source).into()), Budget::for_size(0));
        let role = Role::Alone { is_related: false, is_optional: true };
        Run::of(self.assessor, [Item::object(object, site, role, &budget)])
    }

    /// Checks the source files of a chart or kustomization without rendering them. Parse errors are
    /// ignored, and charts that the files deploy, such as through a HelmRelease, are not rendered.
    fn check_sources(&self, inputs: impl Iterator<Item = Arc<Input>>) -> Run {
        // The images in these files may be placeholders that the rendering replaces.
        let assessor = &Assessor { images: ImageSource::None, ..*self.assessor };
        let mut run = Run::default();
        for input in inputs {
            for batch in stream::batches(&input) {
                file::read(&input, batch, &self.modules, &assessor.set.knowledge, &mut |item| {
                    only_objects(item).into_iter().for_each(|item| run.add(assessor, item))
                });
            }
        }
        run.judge_waiting_alone(assessor);
        run
    }
}

fn only_objects(item: Item) -> Option<Item> {
    let filter = |items: Vec<_>| items.into_iter().filter_map(only_objects).collect();
    match item {
        Item::Guess { reading, if_related, if_unrelated } => Some(Item::Guess {
            reading: filter(reading),
            if_related: filter(if_related),
            if_unrelated: filter(if_unrelated),
        }),
        Item::Variants(readings) => {
            Some(Item::Variants(readings.into_iter().map(filter).collect()))
        }
        Item::Unjudged(..) | Item::Problem(_) | Item::Values(..) => None,
        Item::Declaration(_) | Item::Referent(_) | Item::CustomApi(_) => None,
        other => Some(other),
    }
}
