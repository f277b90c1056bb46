//! Tells a finding that has been fixed apart from a finding that this run could not have seen.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Finding, Tally};
use crate::source::paths::{display, from_working_folder, real};
use crate::source::{Gap, Location, Reach, Source};

/// The id recorded for a file that could not be read or was not selected. It stands beside ids such
/// as `remote-chart`, which name the other reasons why input was not judged.
const UNREAD: &str = "unread";

/// The location that a baseline stores with a finding. Older baselines have none of these fields.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Whereabouts {
    /// The finding's file, or the template or kustomization that it was rendered from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The object's kind. This and `namespace` are set only for a live object.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<String>,
    /// The reasons for skipping input (such as `remote-chart`) that already applied here when the
    /// finding was recorded. They did not hide it then, so they do not explain its absence now.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    despite: BTreeSet<String>,
}

/// Everything that a run could not check, indexed by the files and objects that it affects.
#[derive(Default)]
pub struct BlindSpots {
    /// For each file or folder that was not fully checked, the ids of the reasons. The key is its
    /// real path.
    places: HashMap<PathBuf, BTreeSet<String>>,
    /// The reasons for skipping input that are not tied to one file, such as an audit that was
    /// limited to one namespace.
    wide: Vec<Gap>,
    /// Whether there was a problem that belongs to no file, such as a failure to list a kind.
    has_general_problem: bool,
    has_problem: bool,
    selected: HashSet<PathBuf>,
    real_paths: RefCell<HashMap<String, PathBuf>>,
}

/// Returns the file that was read or rendered to get a finding.
fn file_of(source: &Source) -> &str {
    // Saved or piped `helm template` output names its templates too. Use such a name only if the
    // template or its chart exists here.
    let is_rendered = |origin: &&str| {
        let origin = Path::new(origin);
        source.file != "<stdin>"
            && (origin.is_file()
                || origin.ancestors().skip(1).any(|folder| folder.join("Chart.yaml").is_file()))
    };
    source.origin.as_deref().filter(is_rendered).unwrap_or(&source.file)
}

impl BlindSpots {
    pub fn of(tally: &Tally) -> Self {
        let mut spots = Self { selected: tally.files.iter().cloned().collect(), ..Self::default() };
        for (gap, unjudged) in &tally.unjudged {
            if !matches!(gap.reach, Reach::Nothing | Reach::File) || gap.id == Gap::UNREADABLE.id {
                spots.wide.push(gap.clone());
            }
            for source in
                unjudged.sources.iter().filter(|_| matches!(gap.reach, Reach::File | Reach::Folder))
            {
                let mut path = real(Path::new(&source.file));
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                if gap.reach == Reach::Folder
                    && (name == "chart.yaml" || name.starts_with("kustomization"))
                {
                    path.pop();
                }
                spots.places.entry(path).or_default().insert(gap.id.to_string());
            }
        }
        for problem in &tally.problems {
            spots.has_problem = true;
            match &problem.source {
                Some(source) => {
                    _ = spots
                        .places
                        .entry(spots.real(file_of(source)))
                        .or_default()
                        .insert(UNREAD.into())
                }
                None => spots.has_general_problem = true,
            }
        }
        spots
    }

    /// Returns the real path of a file, and caches it.
    pub fn real(&self, file: &str) -> PathBuf {
        self.real_paths
            .borrow_mut()
            .entry(file.into())
            .or_insert_with(|| real(Path::new(file)))
            .clone()
    }

    /// Whether the file with this real path was among those to check.
    pub fn is_selected(&self, file: &Path) -> bool {
        self.selected.contains(file)
    }

    /// Returns the location that a baseline stores for a finding of this run.
    pub fn whereabouts(&self, finding: &Finding) -> Whereabouts {
        let mut place = match (&finding.location, finding.location.source()) {
            (Location::File { .. } | Location::Call { .. }, Some(source)) => {
                let file = Path::new(file_of(source));
                let file = if file.is_absolute() { from_working_folder(file) } else { file };
                Whereabouts { file: Some(display(file)), ..Whereabouts::default() }
            }
            _ => Whereabouts {
                kind: Some(finding.object.kind.clone()),
                namespace: Some(finding.object.namespace.clone()).filter(|name| !name.is_empty()),
                ..Whereabouts::default()
            },
        };
        place.despite = self.covering(finding.rule_id(), &place);
        place.despite.remove(UNREAD);
        place
    }

    /// Whether this run could have missed a finding that an earlier run had.
    pub fn could_hide(&self, rule: &str, place: &Whereabouts) -> bool {
        let is_unselected = place.file.as_deref().map(|file| self.real(file)).is_some_and(|path| {
            match path.is_file() {
                true => !self.selected.contains(&path),
                // The file is gone, but it may have been moved into a folder that was not rendered.
                false => self
                    .wide
                    .iter()
                    .any(|gap| gap.reach == Reach::Folder && !place.despite.contains(&*gap.id)),
            }
        });
        self.has_general_problem
            || is_unselected
            || !self.covering(rule, place).is_subset(&place.despite)
    }

    /// Returns the ids of the reasons why this run may have missed a rule's finding at this
    /// location, such as a chart that was not downloaded.
    fn covering(&self, rule: &str, place: &Whereabouts) -> BTreeSet<String> {
        let is_unknown = place.file.is_none() && place.kind.is_none();
        let is_from_kubelet =
            rule == "nodes/cgroup-v1" || place.kind.as_deref() == Some("KubeletConfiguration");
        let wide = self.wide.iter().filter(|gap| match &gap.reach {
            Reach::Rule(hidden) => hidden == rule,
            _ if is_unknown => true,
            Reach::OtherNamespaces(name) => {
                place.file.is_none() && place.namespace.as_ref() != Some(name)
            }
            Reach::Kubelets => place.file.is_none() && is_from_kubelet,
            Reach::Nothing | Reach::File | Reach::Folder => false,
        });
        let mut ids = BTreeSet::from_iter(wide.map(|gap| gap.id.to_string()));
        ids.extend((self.has_problem && place.file.is_none()).then(|| UNREAD.into()));
        if let Some(file) = &place.file {
            ids.extend(
                self.real(file)
                    .ancestors()
                    .filter_map(|path| self.places.get(path))
                    .flatten()
                    .cloned(),
            );
        }
        ids
    }
}
