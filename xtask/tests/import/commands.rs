//! Tests of `drop-release`, dry runs and errors.

use std::path::Path;

use crate::support::{Folder, assert_says, feature_list, xtask};

#[test]
fn dropping_a_release_leaves_the_tables_of_the_one_before() {
    let folder = Folder::new();
    folder.table(
        "apis",
        &[
            "sea.io/v1|Boat|boats|1.40 available||||s",
            "sea.io/v1beta1|Boat|boats|1.39 available, 1.41 deprecated|sea.io/v1|||s",
        ],
    );
    folder
        .table("plugins", &["Anchor|1.40 available||s", "Buoy|always||s", "Cork|1.41 removed||s"]);
    folder.table("names", &["oars|counter|1.40 removed||s"]);
    folder.run("drop-release 1.40");
    assert_eq!(folder.rows("apis"), ["sea.io/v1beta1|Boat|boats|1.39 available||||s"]);
    assert_eq!(folder.rows("plugins"), ["Buoy|always||s", "Cork|always||s"]);
    assert!(folder.rows("names").is_empty());
}

#[test]
fn a_dry_run_prints_the_changes_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("list.yaml", feature_list(&[("Sails", &[("1.40", "Alpha", false, false)])]));
    let printed = folder.run("import-release 1.40 --features list.yaml --dry-run");
    assert_says(&printed, "components/data/gates.tsv\n  + Sails *: 1.40 alpha off\n");
    assert_says(&printed, "not imported: flags and admission plugins. Give --binaries.");
    assert!(folder.rows("gates").is_empty());
}

#[test]
fn a_bad_input_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("good.yaml", feature_list(&[("Sails", &[("1.40", "Alpha", false, false)])]));
    folder.write("stale.yaml", feature_list(&[("Sails", &[("1.39", "Alpha", false, false)])]));
    folder.write("empty.json", "{}");
    folder.write("cycle.yaml", "&a [*a]");
    for (inputs, words) in [
        ("--features absent.yaml", "cannot read absent.yaml"),
        ("--features stale.yaml", "it is the list of 1.39, not of 1.40"),
        ("--features empty.json", "it is not a YAML list"),
        ("--features cycle.yaml", "it is nested too deeply"),
        ("--features good.yaml --openapi empty.json", "it is not the whole of swagger.json"),
        ("--features good.yaml --api policies", "is it a checkout of kubernetes/api?"),
        ("--features good.yaml --binaries policies", "has no component"),
        ("--metrics good.yaml --previous-metrics good.yaml", "no `type` in"),
    ] {
        assert_says(&folder.error(inputs), words);
    }
    assert!(folder.rows("gates").is_empty());
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let folder = Folder::new();
    folder.table("gates", &["A|*|1.30 beta on|s", "B|*|soon|s"]);
    assert_says(&folder.error(""), "gates.tsv, line 3: `soon` is not a milestone");
    folder.table("gates", &["A|*"]);
    assert_says(&folder.error(""), "gates.tsv, line 2: 2 cells, not 4");
}

#[test]
fn the_real_tables_can_be_read() {
    let output = xtask(Path::new("."), "import-release 1.34 --dry-run");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_says(&String::from_utf8_lossy(&output.stdout), "Rows that would change: 0\n");
}
