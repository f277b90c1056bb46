//! Works out which folders of a repository are never applied to the same cluster.
//!
//! If `dev/` and `prod/` both define the Deployment `web`, they must be alternatives. A
//! PodDisruptionBudget in `dev/` then has nothing to do with one in `prod/`, even if both select
//! the same labels.

use std::collections::{BTreeSet, HashMap, HashSet};

/// Maps the name of a folder or file to the sets of alternatives that it belongs to.
#[derive(Default)]
pub struct Environments(HashMap<String, HashSet<usize>>);

/// Returns the depth at which two paths first differ, and their two names at that depth.
fn fork<'p>(a: &'p str, b: &'p str) -> Option<(usize, (&'p str, &'p str))> {
    a.split('/').zip(b.split('/')).enumerate().find(|(_, (a, b))| a != b)
}

impl Environments {
    /// Finds the alternatives. Each item of `objects` is the sorted list of files that define the
    /// same object.
    pub fn of<'f>(objects: impl Iterator<Item = Vec<&'f str>>) -> Self {
        let mut sets = HashSet::new();
        for files in objects {
            let mut by_parent = HashMap::<_, BTreeSet<_>>::new();
            for pair in files.windows(2) {
                let Some((depth, (a, b))) = fork(pair[0], pair[1]) else { continue };
                by_parent
                    .entry(Vec::from_iter(pair[0].split('/').take(depth)))
                    .or_default()
                    .extend([a, b]);
            }
            sets.extend(by_parent.into_values());
        }
        let mut environments = Self::default();
        for (index, names) in sets.into_iter().enumerate() {
            names
                .into_iter()
                .for_each(|name| _ = environments.0.entry(name.into()).or_default().insert(index));
        }
        environments
    }

    /// Returns whether two files belong to different environments.
    pub fn separates(&self, a: &str, b: &str) -> bool {
        let sets = || fork(a, b).and_then(|(_, (a, b))| self.0.get(a).zip(self.0.get(b)));
        !self.0.is_empty() && sets().is_some_and(|(a, b)| !a.is_disjoint(b))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn folders_that_define_the_same_object_are_separate_wherever_their_names_recur() {
        let web = vec!["apps/dev/web.yaml", "apps/prod/web.yaml", "apps/test/web.yaml"];
        let environments = super::Environments::of([web].into_iter());
        for (a, b, expected) in [
            ("apps/dev/a.yaml", "apps/test/b.yaml", true),
            ("budgets/dev/a.yaml", "budgets/prod/a.yaml", true),
            ("apps/dev/a.yaml", "apps/dev/b.yaml", false),
            ("apps/dev/a.yaml", "apps/shared/b.yaml", false),
            ("apps/dev/a.yaml", "budgets/dev/a.yaml", false),
        ] {
            assert_eq!(environments.separates(a, b), expected, "{a} {b}");
        }
    }
}
