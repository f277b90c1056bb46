//! Stops a `foghorn.yaml` that came with a repository from naming paths outside that repository.

use std::path::{Path, PathBuf};

use super::file::File;
use crate::engine::policy_files;
use crate::fetch::SCHEME;
use crate::source::Boundary;

/// Removes each path that leads outside the boundary, and returns pointers to the removed entries.
pub fn drop_outside_paths(file: &mut File, folder: &Path, boundary: &Boundary) -> Vec<String> {
    let is_outside = |path: &Path| !boundary.contains(&folder.join(path));
    let mut dropped = Vec::new();
    if file.baseline.take_if(|path| is_outside(path.as_ref())).is_some() {
        dropped.push("/baseline".into());
    }
    let registries = &mut file.policies.registries;
    let named = registries.public_keys.iter().chain(&registries.ca_files);
    let lacks_keys = named.map(PathBuf::as_path).any(is_outside);
    if lacks_keys {
        *registries = Default::default();
        dropped.push("/policies/registries".into());
    }
    let mut index = 0..;
    file.policies.sources.retain(|source| {
        // If the public keys were removed, drop the registry policies too. They would otherwise be
        // loaded without checking their signatures.
        let is_dropped = match source.starts_with(SCHEME) {
            true => lacks_keys,
            false => {
                is_outside(source.as_ref())
                    || policy_files(&folder.join(source))
                        .into_iter()
                        .flatten()
                        .any(|file| is_outside(&file))
            }
        };
        dropped.extend(
            index.next().filter(|_| is_dropped).map(|at| format!("/policies/sources/{at}")),
        );
        !is_dropped
    });
    dropped
}
