//! Traces a finding in kustomize's output back to the source file that it came from.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::assess::{Cause, Finding, Key, Sameness};
use crate::source::{Location, Source, Tree, paths};

/// The longest name that Kubernetes allows. A longer name must match exactly, which bounds the
/// search for prefixes and suffixes.
const LONGEST_NAME: usize = 253;

/// The findings in a kustomization's source files, indexed by cause (the rule, field and value),
/// object kind and object name.
pub struct Originals<'f> {
    findings: HashMap<(Cause, String), HashMap<&'f str, Vec<&'f Finding>>>,
    /// The source findings that each rendered object's findings have already been matched to, so
    /// that a repeated finding prefers a different source line.
    taken: HashMap<Key, HashSet<*const Finding>>,
    /// A cache of which files are patches.
    patches: HashMap<&'f Path, bool>,
    /// How many findings of each rule have been traced to each place.
    uses: HashMap<(&'f str, Option<&'f Source>), usize>,
}

impl<'f> Originals<'f> {
    pub fn of(written: &'f [Finding]) -> Self {
        let mut findings = HashMap::<_, HashMap<_, Vec<_>>>::new();
        for finding in written {
            let by_name = findings.entry((finding.cause().clone(), finding.object().kind.clone()));
            by_name.or_default().entry(&*finding.object().name).or_default().push(finding);
        }
        Self { findings, taken: HashMap::new(), patches: HashMap::new(), uses: HashMap::new() }
    }

    /// Returns whether a kustomization lists this file as a patch. A patch repeats the API version
    /// and name of its object, but the object is defined elsewhere.
    fn is_patch(file: &Path, tree: &Tree) -> bool {
        tree.kustomizations.iter().any(|kustomization| {
            let lists =
                ["patches", "patchesStrategicMerge"].map(|key| kustomization.recipe.get(key));
            lists.iter().flat_map(|list| list.items()).any(|patch| {
                let path =
                    kustomization.folder().join(patch.as_str().unwrap_or(patch.text("path")));
                Path::new(&paths::display(&path)) == file
            })
        })
    }

    fn find(&mut self, rendered: &Finding, tree: &Tree) -> Option<&'f Finding> {
        let (name, kind) = (&rendered.object().name, rendered.object().kind.clone());
        let by_name = self.findings.get(&(rendered.cause().clone(), kind))?;
        // Kustomize may add a prefix or suffix to a name, so look for the longest substring that is
        // the name of a source object.
        let shortest = if name.len() > LONGEST_NAME { name.len() } else { 0 };
        let mut parts = (shortest..=name.len()).rev().flat_map(|length| {
            (0..=name.len() - length).filter_map(move |start| name.get(start..start + length))
        });
        let candidates = parts.find_map(|part| by_name.get(part))?;
        let taken = self.taken.entry(rendered.key(Sameness::Object)).or_default();
        let namespace = &rendered.object().namespace;
        let place = |written: &'f Finding| (written.rule_id(), written.location().source());
        // Several files may define an object with this name, and each needs its own finding. The
        // candidate with the smallest mismatch is chosen.
        let mismatch = |written: &&'f Finding| {
            let file = Path::new(written.location().source().map_or("", |source| &source.file));
            (
                taken.contains(&std::ptr::from_ref(*written)),
                candidates.len() > 1
                    && *self.patches.entry(file).or_insert_with(|| Self::is_patch(file, tree)),
                namespace.is_empty() || written.object().namespace != *namespace,
                self.uses.get(&place(written)).copied(),
                !file.iter().any(|part| part == namespace.as_str()),
            )
        };
        let original = candidates.iter().copied().min_by_key(mismatch)?;
        taken.insert(original);
        *self.uses.entry(place(original)).or_default() += 1;
        Some(original)
    }

    /// Moves a finding in rendered output to the matching place in a source file, and takes its fix
    /// from there.
    pub fn trace(&mut self, rendered: Finding, tree: &Tree) -> Finding {
        let Some(original) = self.find(&rendered, tree) else { return rendered };
        let Location::File { source, snippet, is_editable } = original.location().clone() else {
            return rendered;
        };
        // A file outside the checked paths is not edited, because overlays that were not checked
        // may use it too.
        let is_selected = tree.get(&paths::real(source.file.as_ref())).is_some();
        let origin = rendered.location().source().and_then(|source| source.origin.clone());
        let source = Source { origin, ..source };
        let location = Location::File { source, snippet, is_editable: is_editable && is_selected };
        rendered.traced(location, original)
    }
}
