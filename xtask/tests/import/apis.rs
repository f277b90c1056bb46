//! Importing API versions.

use crate::support::{Folder, assert_says, openapi};

const POD: &str = "v1|Pod|pods|1.0 available||||s";

/// Writes a Go package like those of kubernetes/api, in which the invented kind `Boat` has these
/// lifecycle markers.
fn package(folder: &Folder, version: &str, markers: &[(&str, u16)]) {
    folder.write(&format!("api/sea/{version}/register.go"), "const GroupName = \"sea.io\"\n");
    let functions = markers.iter().map(|(name, minor)| {
        format!("\nfunc (in *Boat) APILifecycle{name}() (major, minor int) {{\n\treturn 1, {minor}\n}}\n")
    });
    let file = format!("api/sea/{version}/zz_generated.prerelease-lifecycle.go");
    folder.write(&file, String::from_iter(functions));
}

#[test]
fn versions_come_are_deprecated_and_go() {
    let folder = Folder::new();
    folder.table("apis", &[
        "sea.io/v1alpha1|Boat|boats|1.36 available sea.io/v1alpha1=off, 1.42 removed planned|sea.io/v1beta1||Sail.|s",
        "sea.io/v1beta1|Boat|boats|1.37 available, 1.40 deprecated planned, 1.43 removed planned||same||s",
        POD,
    ]);
    package(&folder, "v1beta1", &[("Introduced", 37), ("Deprecated", 40), ("Removed", 44)]);
    package(&folder, "v1beta2", &[("Introduced", 40), ("Deprecated", 43), ("Removed", 46)]);
    package(&folder, "v1", &[("Introduced", 40)]);
    let served = ["v1", "v1beta1", "v1beta2"].map(|version| ("sea.io", version, "Boat"));
    folder.write("swagger.json", openapi(&served));

    let printed = folder.import("--api api --openapi swagger.json");
    assert_eq!(
        folder.rows("apis"),
        [
            "sea.io/v1|Boat|boats|1.40 available||||https://github.com/kubernetes/api/tree/release-1.40/sea/v1",
            "sea.io/v1alpha1|Boat|boats|1.36 available sea.io/v1alpha1=off, 1.40 removed|sea.io/v1 sea.io/v1beta2 sea.io/v1beta1||Sail.|s",
            "sea.io/v1beta1|Boat|boats|1.37 available, 1.40 deprecated, 1.44 removed planned|sea.io/v1 sea.io/v1beta2|same||s",
            "sea.io/v1beta2|Boat|boats|1.40 available sea.io/v1beta2=off, 1.43 deprecated sea.io/v1beta2=off planned, 1.46 removed planned|sea.io/v1|||https://github.com/kubernetes/api/tree/release-1.40/sea/v1beta2",
            POD,
        ]
    );
    assert_says(
        &printed,
        "sea.io/v1beta1 Boat: sea.io/v1 replaces it. Check that the migration `same`",
    );
}

#[test]
fn markers_alone_remove_what_has_expired_and_nothing_else() {
    let folder = Folder::new();
    let eviction = "sea.io/v1beta2|Boat|pods/boat|1.30 available||||s";
    folder.table(
        "apis",
        &["sea.io/v1beta1|Boat|boats|1.37 deprecated, 1.40 removed planned||||s", eviction, POD],
    );
    for version in ["v1beta1", "v1beta2"] {
        package(&folder, version, &[("Introduced", 34), ("Deprecated", 37), ("Removed", 40)]);
    }
    let printed = folder.import("--api api");
    assert_eq!(
        folder.rows("apis"),
        ["sea.io/v1beta1|Boat|boats|1.37 deprecated, 1.40 removed||||s", eviction, POD]
    );
    assert_says(&printed, "has no replacement. Write its advice.");
}

#[test]
fn an_older_release_leaves_what_happened_since() {
    let folder = Folder::new();
    let rows = ["sea.io/v1beta1|Boat|boats|1.39 available, 1.41 removed||||s", POD];
    folder.table("apis", &rows);
    package(&folder, "v1beta1", &[("Introduced", 39), ("Deprecated", 42), ("Removed", 45)]);
    folder.import("--api api");
    assert_eq!(folder.rows("apis"), rows);
}

#[test]
fn a_checkout_of_a_later_release_is_refused() {
    let folder = Folder::new();
    package(&folder, "v1", &[("Introduced", 41)]);
    assert_says(&folder.error("--api api"), "api has types of 1.41: check out release-1.40");
}
