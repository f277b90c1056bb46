//! Groups the findings that several overlays or releases produce from the same source line.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::{Finding, Repeats, Verdict};
use crate::contract::Confidence;
use crate::source::kustomize::Kustomization;
use crate::source::paths::KUSTOMIZATION_FILES;
use crate::source::{Location, Source};

/// The kustomization file that a place was rendered from, if there is one.
pub(super) fn kustomization_of(source: &Source) -> Option<&str> {
    let origin = source.origin.as_deref()?;
    let name = Path::new(origin).file_name()?.to_str()?;
    // A chart may have a template with that name, for a Flux Kustomization.
    let is_template = Path::new(origin).parent()?.ends_with("templates");
    (KUSTOMIZATION_FILES.contains(&name) && !is_template && source.file != "<stdin>")
        .then_some(origin)
}

impl Finding {
    /// The release and the kustomization whose rendering has this finding.
    fn rendering(&self) -> (Option<&Source>, Option<&str>) {
        let release = self.lineage.release.as_ref();
        let places = release.into_iter().chain(self.location.source());
        (release, places.filter_map(kustomization_of).next())
    }

    /// Whether the finding was rendered for an overlay or a release, so that other renderings may
    /// repeat it.
    pub(super) fn is_rendered(&self) -> bool {
        matches!(self.location, Location::File { .. }) && self.rendering() != (None, None)
    }

    /// The folder of the kustomization that rendered it, or else the file of its release.
    fn overlay(&self) -> Option<&str> {
        match self.rendering() {
            (_, Some(kustomization)) => Path::new(kustomization).parent()?.to_str(),
            (release, None) => Some(&release?.file),
        }
    }

    /// A value that is equal for findings with the same cause at the same place in the same file.
    fn line_key(&self) -> Option<impl Ord> {
        let Location::File { source, .. } = &self.location else { return None };
        let template = source.origin.as_deref().filter(|_| kustomization_of(source).is_none());
        let place = Source { origin: None, ..source.in_repository() };
        // Overlays may pull the same version of an add-on from different registries.
        let cause = (!self.is_addon()).then_some(&self.cause);
        Some((place, template, self.rule_id(), &self.object.kind, cause, self.minor_version()))
    }
}

/// The positions of the findings, grouped by source line. Each finding is in exactly one group.
pub(super) fn group(findings: &[Finding]) -> Vec<Vec<usize>> {
    let any_is_rendered = findings.iter().any(Finding::is_rendered);
    let (mut lines, mut places) = (Vec::new(), BTreeMap::<_, BTreeMap<_, Vec<usize>>>::new());
    for (at, finding) in findings.iter().enumerate() {
        match any_is_rendered.then(|| finding.line_key()).flatten() {
            Some(key) => {
                places.entry(key).or_default().entry(finding.rendering()).or_default().push(at)
            }
            None => lines.push(vec![at]),
        }
    }
    lines.extend(places.into_values().flat_map(|place| pair_off(findings, place.into_values())));
    lines.sort();
    lines
}

/// Matches up the findings that several renderings have at one place. One rendering can have
/// several findings there, if a template's loop or a remote chart makes several objects. Those stay
/// separate.
fn pair_off(findings: &[Finding], renderings: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    let (mut lines, mut line_by_name) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for rendering in renderings {
        let (mut objects, mut names) = (Repeats::default(), Repeats::default());
        // The copies of one written object share a name here, even within one rendering, as when a
        // kustomization lists two overlays of a base.
        let name = |&at: &usize| match (&findings[at].lineage.as_written, &findings[at].object) {
            (Some(written), object) => (at, (written, objects.number(object.names()).1)),
            (None, object) => (at, names.number(&object.name)),
        };
        let named = Vec::from_iter(rendering.iter().map(name));
        // If every name is new, the objects were renamed, and are matched in order. Otherwise a new
        // name is a further object.
        let is_renamed = !named.iter().any(|(_, name)| line_by_name.contains_key(name));
        let mut unmatched = 0..if is_renamed { lines.len() } else { 0 };
        for (at, name) in named {
            let next_line = || unmatched.next().unwrap_or(lines.len());
            let line = *line_by_name.entry(name).or_insert_with(next_line);
            match lines.get_mut(line) {
                Some(line) => line.push(at),
                None => lines.push(vec![at]),
            }
        }
    }
    lines
}

/// The findings of each source line.
pub(super) fn split(findings: Vec<Finding>) -> impl Iterator<Item = Vec<Finding>> {
    let lines = group(&findings);
    let mut findings = Vec::from_iter(findings.into_iter().map(Some));
    lines
        .into_iter()
        .map(move |line| line.into_iter().filter_map(|at| findings[at].take()).collect())
}

/// The nearest folder at or above a file that has a kustomization.
pub(super) fn base_of(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| Kustomization::is_in(folder))
}

/// Returns the overlays and Helm releases whose rendered output includes a source line, apart from
/// the kustomization or release that the line is in.
fn overlays(line: &[Finding]) -> Vec<String> {
    let overlays = BTreeSet::from_iter(line.iter().filter_map(Finding::overlay));
    let source = line.iter().find_map(|finding| finding.location.source());
    let Some(source) = source.filter(|_| !overlays.is_empty()) else { return Vec::new() };
    let file = source.in_repository().file;
    let base = base_of(Path::new(&file));
    let others = overlays.into_iter().filter(|&path| path != file && Some(Path::new(path)) != base);
    others.map(|path| if path.is_empty() { "." } else { path }.into()).collect()
}

/// Merges all the findings of one source line. The result has the worst level at each target, and
/// lists the overlays.
pub(super) fn merged(mut line: Vec<Finding>) -> Option<Finding> {
    let rank = |finding: &Finding| {
        let is_certain = finding.fact.confidence == Confidence::Certain;
        Reverse((finding.level(), Verdict::of(finding.due()), is_certain, finding.is_fixable()))
    };
    line.sort_by_key(rank);
    let overlays = overlays(&line);
    let mut others = line.into_iter();
    let mut finding = others.next()?;
    finding.lineage.overlays.extend(overlays);
    for other in others {
        finding.lineage.other_fingerprints.insert(other.fingerprint());
        finding.join(other);
    }
    Some(finding)
}
