//! Reads the objects in a stored revision of a Helm release, from a cluster or from a saved file.

use super::{HelmRecord, Item, Location, Owner, Role, Site, Source, builtin_apis};
use crate::budget::Budget;
use crate::subject::helm::Release;

/// Sends an item to `sink` for each object in the Helm release. The release is stored encoded, so
/// findings point at the Secret or ConfigMap that holds it, and show no source line.
pub fn read(release: &Release, record: &HelmRecord, sink: &mut dyn FnMut(Item)) {
    let budget = Budget::for_size(record.data.len());
    let outcome = release.each_object(&record.data, &budget, &mut |mut object, origin| {
        let kind = &object.identity.kind;
        let is_cluster_scoped = match &record.cluster_scoped {
            Some(kinds) => kinds.contains(kind),
            None => builtin_apis::is_cluster_scoped(kind),
        };
        if object.identity.namespace.is_empty() && !is_cluster_scoped {
            object.identity.namespace.clone_from(&release.namespace);
            object.has_inferred_namespace = record.source.is_some();
        }
        let (location, role) = match &record.source {
            Some(file) => {
                let source = Source { origin, ..file.clone() };
                (Location::File { source, snippet: None, is_editable: false }, Role::Object)
            }
            None => {
                let name = format!("<{}, revision {}>", release.owner(), release.revision);
                let location = Location::Live {
                    owner: Some(Owner::Tool(release.owner())),
                    link: None,
                    release: Some(Source { origin, ..Source::file(&name) }),
                    is_own: true,
                    folded: Default::default(),
                };
                (location, Role::Copy)
            }
        };
        sink(Item::object(object, Site::Fixed(location.into()), role, &budget));
    });
    if let Err(error) = outcome {
        let prefix = if record.source.is_none() { "not seen: " } else { "" };
        sink(Item::problem(
            record.source.clone(),
            format!("{prefix}{}: {error:#}", release.owner()),
        ));
    }
}
