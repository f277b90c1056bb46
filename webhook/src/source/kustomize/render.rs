//! Renders a build in three steps: helm for its charts, then kustomize, then Flux's variables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::assembly::{Content, Part};
use super::file::{append, visit};
use super::program::{Workspace, command, spellings};
use super::{Assembly, Build, Variables};
use crate::process::Failure;
use crate::source::chart::{self, Outcome};
use crate::source::explanation::{Explanation, explain};
use crate::source::paths::{opening, real};
use crate::source::renderer;
use crate::source::rendering::{Rendering, Renderings};
use crate::source::trace::Tracer;
use crate::source::{Gap, Input, Item, Located, Renderer, Source};
use crate::syntax::typed::Origin;
use crate::syntax::{self, Chunk, Dialect, Json, first_document};

/// For each chart in a build, an index into that chart's `Outcome::outputs`. A chart has several
/// outputs if it renders differently for different targets. The index is None if the chart could
/// not be rendered.
type Choice = Vec<Option<usize>>;

/// Returns the real paths of the local files that a kustomization includes, directly or through its
/// bases.
pub fn listed(folder: Located) -> BTreeSet<PathBuf> {
    Assembly::of(&Build::of(folder), None).parts.iter().map(|part| real(&part.path)).collect()
}

struct Builder<'b> {
    build: &'b Build,
    assembly: &'b Assembly,
    renderer: &'b Renderer<'b>,
    /// Each chart's index in the assembly, and the result of rendering it.
    charts: Vec<(usize, Outcome)>,
}

pub fn render(build: &Build, assembly: &Assembly, renderer: &Renderer) -> Renderings {
    let mut renderings = Renderings::default();
    renderings.items.extend(
        assembly.gaps.iter().map(|(gap, source)| Item::unjudged(gap.clone(), source.clone())),
    );
    let charts = assembly.charts().filter(|_| assembly.obstacle.is_none());
    let mut charts =
        Vec::from_iter(charts.map(|(at, install)| (at, chart::outcome(install, true, renderer))));
    for (_, outcome) in &mut charts {
        renderings.items.append(&mut outcome.items);
        renderings.charts.append(&mut outcome.charts);
    }
    let builder = Builder { build, assembly, renderer, charts };
    let outcome =
        assembly.obstacle.clone().map_or_else(|| builder.render_each(&mut renderings), Err);
    let in_tree = || assembly.parts.iter().filter(|part| part.declared_at.is_none());
    renderings.sources = in_tree().map(|part| real(&part.path)).collect();
    match (outcome, &assembly.parts[0]) {
        (Ok(is_lenient), Part { path, declared_at, .. }) => {
            // Skipping a plugin that generates Secrets normally hides nothing. It is reported as
            // not judged only if the build had to be retried without its `replacements`.
            let has_replacements = |part: &Part| match &part.content {
                Content::Recipe(recipe) => !recipe.get("replacements").is_null(),
                _ => false,
            };
            if is_lenient
                && renderings.items.is_empty()
                && assembly.parts.iter().any(has_replacements)
            {
                let source = declared_at.clone().unwrap_or_else(|| opening(path));
                renderings.items.push(Item::unjudged(Gap::PLUGIN, source));
            }
            // A file that lists something that was not downloaded is still checked by itself,
            // because its URLs and chart names can identify add-ons.
            renderings.covered = in_tree()
                .filter(|part| !part.lacks_download)
                .map(|part| real(&part.path))
                .collect();
            let patches =
                in_tree().filter(|part| matches!(part.content, Content::File { is_patch: true }));
            let partial =
                |part: &Part| Input { is_partial: true, ..Input::file(&part.path, true) }.into();
            renderings.unrendered =
                patches.filter(|_| is_lenient || builder.lacks_objects()).map(partial).collect();
        }
        (Err(cause), Part { declared_at: Some(source), .. }) => renderings
            .items
            .push(Item::unjudged(Gap::KUSTOMIZATION.because(&cause.cause()), source.clone())),
        (Err(cause), Part { path, .. }) => {
            let declared_at = build.source.as_ref().filter(|_| !path.is_file());
            let source = declared_at.map_or_else(|| opening(path), Source::as_written);
            renderings.items.push(Item::unjudged(Gap::KUSTOMIZATION, source));
            renderings.items.push(renderer::not_rendered(
                &build.folder.path,
                &command().join(" "),
                &cause,
            ));
        }
    }
    renderings
}

impl Builder<'_> {
    fn lacks_objects(&self) -> bool {
        self.assembly.lacks_objects || self.charts.iter().any(|(_, chart)| chart.outputs.is_empty())
    }

    /// Runs kustomize once for each distinct combination of chart outputs. Returns whether a build
    /// needed [`Self::relaxed`].
    fn render_each(&self, renderings: &mut Renderings) -> Result<bool, Explanation> {
        let mut choices = BTreeMap::<Choice, Vec<usize>>::new();
        for target in 0..self.renderer.targets.len() {
            let output = |(_, chart): &(_, Outcome)| {
                chart.outputs.iter().position(|output| output.targets.contains(&target))
            };
            choices.entry(self.charts.iter().map(output).collect()).or_default().push(target);
        }
        let (mut outputs, mut any_is_lenient) = (Vec::new(), false);
        for (choice, targets) in choices {
            let may_lack = self.assembly.lacks_objects
                || choice.contains(&None)
                || self
                    .charts
                    .iter()
                    .any(|(_, chart)| chart.outputs.iter().any(|output| !output.is_exact));
            let (built, is_lenient) = match self.run(&choice, false) {
                Err(failure @ Failure::Exited { .. }) if may_lack => {
                    (self.run(&choice, true).map_err(|_| self.explain(&failure))?, true)
                }
                outcome => (outcome.map_err(|failure| self.explain(&failure))?, false),
            };
            any_is_lenient |= is_lenient;
            let input = self.input(is_lenient);
            let mut documents = Vec::new();
            for (number, mut chunk) in built {
                let mut input = self.input_of(number, &choice, &input);
                if let Some(variables) = &self.build.variables
                    && substitute(variables, &mut chunk, &mut input)
                {
                    let source = self.build.source.as_ref().map(Source::as_written);
                    renderings.items.push(Item::Unjudged(Gap::UNSEEN_VARIABLES, source));
                }
                documents.push((input.into(), chunk));
            }
            outputs.push(Rendering { documents, targets });
        }
        renderings.outputs = outputs;
        Ok(any_is_lenient)
    }

    fn run(
        &self,
        choice: &Choice,
        is_lenient: bool,
    ) -> Result<Vec<(Option<usize>, Chunk)>, Failure> {
        let mut workspace = Workspace::default();
        workspace.has_secret_values =
            self.assembly.charts().any(|(_, install)| install.has_secret_values);
        let mut outputs = self.charts.iter().zip(choice);
        for (position, part) in self.assembly.parts.iter().enumerate() {
            let name = format!("{position}.yaml");
            match &part.content {
                Content::Recipe(recipe) if is_lenient => {
                    workspace.write_recipe(position, self.relaxed(recipe))
                }
                Content::Recipe(recipe) => workspace.write_recipe(position, recipe.clone()),
                Content::File { .. } => {
                    let bytes = std::fs::read(&part.path).map_err(Failure::CannotRun)?;
                    workspace.write(part.owner, &name, bytes)
                }
                Content::Chart(_) => {
                    let output =
                        outputs.next().and_then(|((_, chart), at)| chart.outputs.get((*at)?));
                    let bytes = output.map(|output| output.bytes.clone()).unwrap_or_default();
                    workspace.write(part.owner, &name, bytes)
                }
                Content::Inlined => {}
            }
        }
        workspace.build(self.renderer)
    }

    /// Returns the kustomization without the parts that fail when an object is missing. Each patch
    /// is given a `target`, because kustomize allows a targeted patch to match nothing.
    fn relaxed(&self, recipe: &Json<'static>) -> Json<'static> {
        let (mut recipe, mut patches) = (recipe.clone(), Vec::new());
        for key in ["replacements", "vars", "replicas"] {
            recipe.take(key);
        }
        for path in ["configMapGenerator/*", "secretGenerator/*"] {
            visit(&mut recipe, path, &mut |entry, _| {
                matches!(entry.text("behavior"), "" | "create")
            });
        }
        for path in ["patchesStrategicMerge/*", "patches/*"] {
            visit(&mut recipe, path, &mut |entry, _| {
                if entry.get("target").is_map() {
                    patches.push(entry.clone());
                    return false;
                }
                let text =
                    entry.as_str().or(entry.get("path").as_str()).unwrap_or(entry.text("patch"));
                let part = text
                    .strip_suffix(".yaml")
                    .and_then(|name| self.assembly.parts.get(name.parse::<usize>().ok()?));
                let text = part
                    .map_or(text.into(), |part| Origin::open(&part.path).unwrap_or_default().text);
                let documents = syntax::parse(&text, Dialect::Kubectl).unwrap_or_default();
                patches.extend(documents.iter().filter(|patch| patch.is_map()).map(with_target));
                false
            });
        }
        append(&mut recipe, "patches", patches);
        recipe
    }

    fn explain(&self, failure: &Failure) -> Explanation {
        let parts = self.assembly.parts.iter().enumerate();
        let files = parts.filter(|(_, part)| {
            part.declared_at.is_none() && matches!(part.content, Content::File { .. })
        });
        let names = files.flat_map(|(position, part)| {
            spellings(&format!("{position}.yaml")).map(|name| (name, &*part.path))
        });
        explain(command()[0], failure, names)
    }

    /// Creates the input for documents that come from local files, so that findings are traced back
    /// to those files.
    fn input(&self, is_lenient: bool) -> Input {
        let files = self.assembly.parts.iter().filter(|part| part.declared_at.is_none());
        let declaration = self.build.source.as_ref().filter(|_| self.build.has_changes());
        let declaration = declaration.map(|source| PathBuf::from(source.as_written().file));
        let files = BTreeSet::from_iter(files.map(|part| part.path.clone()));
        let tracer = Tracer::new(
            files.into_iter().chain(declaration).collect(),
            self.renderer.selection.boundary.clone(),
        );
        let input = match &self.assembly.parts[0] {
            Part { declared_at: Some(source), .. } => Input::foreign(source),
            Part { path, .. } => Input::rendered(&command().join(" "), path, tracer),
        };
        Input {
            is_partial: is_lenient || self.assembly.lacks_changes || self.build.is_guess,
            ..input
        }
    }

    /// Creates the input for one document of kustomize's output. `number` is the index in
    /// `assembly.parts` of the file or chart that the document came from, if that is known.
    fn input_of(&self, number: Option<usize>, choice: &Choice, common: &Input) -> Input {
        let mut input = common.clone();
        let Some(part) = number.and_then(|number| self.assembly.parts.get(number)) else {
            return input;
        };
        match &part.declared_at {
            Some(source) => {
                input.rendered.declared_at =
                    Some(Source { origin: common.origin(""), ..source.clone() })
            }
            None => input.rendered.file = Some(real(&part.path)),
        }
        let chart =
            self.charts.iter().zip(choice).find(|((position, _), _)| Some(*position) == number);
        let output = chart.and_then(|((_, chart), at)| chart.outputs.get((*at)?));
        input.is_partial |= output.is_some_and(|output| !output.is_exact);
        input
    }
}

fn with_target(patch: &Json) -> Json<'static> {
    let target = [("kind", patch.text("kind")), ("name", patch.get("metadata").text("name"))];
    let target = Json::of(target.map(|(key, text)| (key, text.to_owned().into())));
    Json::of([("patch", patch.to_value().to_string().into()), ("target", target)])
}

/// Fills in a document's Flux variables. Returns whether any of their values are unknown.
fn substitute(variables: &Variables, chunk: &mut Chunk, input: &mut Input) -> bool {
    let Some(text) = str::from_utf8(&chunk.bytes).ok().filter(|text| text.contains('$')) else {
        return false;
    };
    let object = first_document(text);
    let metadata = object.get("metadata");
    let is_disabled =
        |key: &&str| metadata.get(key).text("kustomize.toolkit.fluxcd.io/substitute") == "disabled";
    if object.text("kind") == "Secret" || ["labels", "annotations"].iter().any(is_disabled) {
        return false;
    }
    let filled = variables.fill(text);
    let is_sound = first_document(&filled.text).is_map();
    let is_unknown = filled.has_unknown || filled.has_guess || !is_sound;
    input.rendered.names = Some(
        ["namespace", "name"].map(|key| metadata.get(key).scalar().unwrap_or_default().into()),
    );
    input.rendered.has_unknown_variables = is_unknown;
    input.is_partial |= filled.has_guess;
    if is_sound {
        chunk.bytes = filled.text.into_bytes();
    }
    is_unknown
}
