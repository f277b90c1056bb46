//! What `--fix` writes is accepted by a real API server.

use crate::support::{ControlPlane, fixture};

#[test]
fn fixed_manifests_are_accepted_and_the_originals_are_not() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    for name in ["before.yaml", "before.json"] {
        let file = plane.folder.write(name, std::fs::read(fixture("fix").join(name)).unwrap());
        let create = || {
            plane.kubectl(
                &[
                    "create",
                    "--dry-run=server",
                    "--validate=strict",
                    "--warnings-as-errors",
                    "-f",
                    &file,
                ],
                "",
            )
        };
        create().exits(1);
        plane.folder.foghorn(&["check", name, "--fix", "--target", &plane.release()]).exits(0);
        create().exits(0);
    }
}
