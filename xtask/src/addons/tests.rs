//! Runs the command on small invented tables.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;

use super::*;

const ADDON: &str = r#"# A comment at the top.
title = "Widget"
support = [
  { version = "1.1", min = "1.28", max = "1.30", as_of = "2025-01-01", source = "old" },
  # A comment above a row.
  { version = "1.2", min = "1.29", max = "1.31", as_of = "2026-01-01", source = "table" }, # Beside.
]

[sources]
old = { url = "https://example.com/old" }
table = { url = "https://github.com/acme/website/blob/main/versions.md" }
"#;

const MARKDOWN: &str = "format = 'markdown'\nversion = 'Widget'\nreleases = ['Kubernetes']";
const HEADINGS: &str = "| Widget | Kubernetes |\n|---|:-:|\n";
const TABLE: &str = "checkouts/acme+website/versions.md";
const DATA: &str = "policies/addons/data/widget.toml";

struct Folder(TempDir);

impl Folder {
    /// Creates a folder with the add-on's file, and a checkout whose table is `text`.
    fn new(text: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(DATA, ADDON);
        folder.write(TABLE, text);
        folder
    }

    fn with_rows(rows: &str) -> Self {
        Self::new(&format!("{HEADINGS}{rows}"))
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file that was last modified on 2026-06-01.
    fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let time = UNIX_EPOCH + Duration::from_secs(1_780_315_200);
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    fn data(&self) -> String {
        fs::read_to_string(self.path(DATA)).unwrap()
    }

    fn run(&self, layouts: &str, dry_run: bool) -> Result<String> {
        let (checkouts, policies) = (vec![self.path("checkouts")], self.path("policies"));
        refresh(&Args { checkouts, policies, dry_run }, &Layout::parse_all(layouts).unwrap())
    }

    /// Refreshes twice, checks that the second run changes nothing, and returns the first report.
    fn refresh(&self, keys: &str) -> String {
        let report = self.run(&layout(keys), false).unwrap();
        let data = self.data();
        assert!(self.run(&layout(keys), false).unwrap().ends_with("Rows changed: 0\n"));
        assert_eq!(self.data(), data);
        report
    }
}

fn layout(keys: &str) -> String {
    let start = "[[table]]\naddon = 'widget'\nrepository = 'acme/website'\nsource = 'table'";
    format!("{start}\npath = 'versions.md'\n{keys}\n")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[test]
fn updates_and_adds_rows_and_keeps_comments() {
    let folder = Folder::with_rows(
        "| main | 1.34 |\n| 1.4 | TBD |\n| [**v1.3**](x) | 1.30+ |\n| 1.2.x | 1.29 - 1.32 |\n| 0.9 | 1.20 |",
    );
    assert_has(
        &folder.refresh(MARKDOWN),
        "~ 1.2: max 1.31 -> 1.32, as_of 2026-01-01 -> 2026-06-01",
    );
    let added = r#"  { version = "1.3", min = "1.30", as_of = "2026-06-01", source = "table" },"#;
    let expected = ADDON
        .replace(r#""1.31", as_of = "2026-01-01""#, r#""1.32", as_of = "2026-06-01""#)
        .replace("# Beside.\n", &format!("# Beside.\n{added}\n"));
    assert_eq!(folder.data(), expected);
}

#[test]
fn a_patch_gets_a_row_only_if_it_changes_the_range() {
    let folder = Folder::with_rows(
        "|1.2.4|1.31-1.33|\n|1.2.3|1.31-1.33|\n|1.2.2|1.29-1.31|\n|1.3.2|1.32|\n|1.1.5|1.28-1.31|",
    );
    let report = folder.refresh(MARKDOWN);
    let added = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("  + ")));
    assert_eq!(added, ["1.1.5: 1.28 to 1.31", "1.2.3: 1.31 to 1.33", "1.3: 1.32 to 1.32"]);
    assert_has(&folder.data(), "# A comment above a row.\n  { version = \"1.2\",");
}

#[test]
fn a_table_without_patches_describes_the_newest_patch() {
    let folder = Folder::with_rows("|1.2.3|1.31-1.33|");
    folder.refresh(MARKDOWN);
    folder.write(TABLE, &format!("{HEADINGS}|1.2|1.31-1.34|"));
    assert_has(&folder.refresh(MARKDOWN), "~ 1.2.3: max 1.33 -> 1.34\n\nRows changed: 1");
}

#[test]
fn a_row_from_another_source_is_only_questioned() {
    let folder = Folder::with_rows("|1.1|1.29-1.30|");
    assert_has(&folder.refresh(MARKDOWN), "but the row from `old` has 1.28 to 1.30");
    assert_eq!(folder.data(), ADDON);
}

#[test]
fn an_older_checkout_does_not_undo_a_row() {
    let folder = Folder::with_rows("|1.2|1.29-1.30|");
    let newer = ADDON.replace("2026-01-01", "2026-09-01");
    folder.write(DATA, &newer);
    folder.refresh(MARKDOWN);
    assert_eq!(folder.data(), newer);
}

#[test]
fn a_dry_run_writes_nothing() {
    let folder = Folder::with_rows("|1.3|1.30+|");
    assert_has(&folder.run(&layout(MARKDOWN), true).unwrap(), "Rows that would change: 1");
    assert_eq!(folder.data(), ADDON);
}

#[test]
fn reads_yaml_and_json_and_leaves_out_planned_versions() {
    let keys = "format = 'yaml'\nlist = 'all'\nversion = 'name'\nreleases = ['needs.k8s']\n\
                released = 'day'\nend_of_life = 'eol'";
    let yaml = "---\nall:\n- {name: 1.10, needs: {k8s: [1.30, 1.31]}, day: 2026-05-01, eol: 2027/01/05}\n\
                - {name: 1.11, needs: {k8s: [1.32]}, day: 2026-07-01}\n---\n> A page: {%";
    let json = r#"{"all": [{"name": "1.10", "needs": {"k8s": ["1.30", "1.31"]}, "day": "1 May 2026",
                  "eol": "Jan 5, 2027"}, {"name": "1.11", "needs": {"k8s": "1.32"}}]}"#;
    for text in [yaml, json] {
        let folder = Folder::new(text);
        assert_has(&folder.refresh(keys), "widget: 1.11 was left out");
        assert_has(
            &folder.data(),
            r#""1.10", min = "1.30", max = "1.31", end_of_life = "2027-01-05""#,
        );
    }
}

#[test]
fn a_matrix_that_drops_old_columns_keeps_the_minimum() {
    let folder = Folder::new("Widget|v1.32|1.31|1.30<sup>EOL</sup>\n-|-|-|-\n1.3|y|y|-\n1.2|-|y|y");
    let report = folder.refresh("format = 'markdown'\nversion = 'Widget'\nmarks = ['y']");
    assert_has(&report, "~ 1.2: as_of 2026-01-01 -> 2026-06-01\n  + 1.3: 1.31 to 1.32");
}

#[test]
fn a_changed_shape_names_the_file_and_changes_nothing() {
    let good = layout(MARKDOWN).replace("versions.md", "good.md");
    for (text, problem) in [
        ("| Widget | K8s |\n|-|-|\n|1.3|1.30|".into(), "`Widget`, `Kubernetes` is 0 and not 1"),
        (format!("{HEADINGS}|1.3|x|1.30|"), "line 3 has 3 cells and not 2"),
        (format!("{HEADINGS}|1.3|below 1.30|"), "the row of 1.3: `below 1.30` is not a range"),
        (format!("{HEADINGS}|new|1.30|"), "no row has a version"),
        (format!("{HEADINGS}|1.3||"), "no row gives a Kubernetes release"),
    ] {
        let folder = Folder::new(&text);
        folder.write("checkouts/acme+website/good.md", &format!("{HEADINGS}|1.4|1.30+|"));
        let error = folder.run(&format!("{good}{}", layout(MARKDOWN)), false).unwrap_err();
        assert_has(&error.to_string(), "versions.md: ");
        assert_has(&error.to_string(), problem);
        assert_eq!(folder.data(), ADDON);
    }
}

#[test]
fn a_checkout_is_recognised_by_its_folder() {
    for (name, is_known) in [("acme/website", true), ("website", true), ("other", false)] {
        let folder = Folder::new("");
        fs::remove_dir_all(folder.path("checkouts")).unwrap();
        folder.write(&format!("checkouts/{name}/versions.md"), &format!("{HEADINGS}|1.3|1.30+|"));
        folder.write("checkouts/rival/website/README.md", "");
        assert_eq!(folder.run(&layout(MARKDOWN), false).is_ok(), is_known, "{name}");
    }
}

#[test]
fn a_git_checkout_is_recognised_by_its_remote_and_dated_by_its_commit() {
    let folder = Folder::with_rows("|1.3|1.30+|");
    let checkout = folder.path("checkouts/work");
    fs::rename(folder.path("checkouts/acme+website"), &checkout).unwrap();
    for args in [
        "init -q",
        "remote add upstream git@example.com:Acme/website.git",
        "-c user.name=a -c user.email=a@example.com commit -q --no-gpg-sign --allow-empty -m a",
    ] {
        let mut git = Command::new("git");
        git.current_dir(&checkout).env("GIT_COMMITTER_DATE", "2026-07-04T12:00:00Z");
        assert!(git.args(args.split(' ')).status().unwrap().success());
    }
    folder.refresh(MARKDOWN);
    assert_has(&folder.data(), r#""1.3", min = "1.30", as_of = "2026-07-04""#);
}

#[test]
fn follows_the_newest_versioned_folder_and_a_placeholder() {
    let folder = Folder::new("");
    folder.write("checkouts/acme+website/1.9/k8s.md", "");
    folder.write("checkouts/acme+website/1.10/k8s.md", &format!("{HEADINGS}|NEWEST|1.30|"));
    folder.write("checkouts/acme+website/newest.txt", "1.10.2\n");
    let keys = "earlier_releases = 2\nplaceholder = 'NEWEST'\nplaceholder_path = 'newest.txt'";
    let layouts = layout(&format!("{MARKDOWN}\n{keys}")).replace("versions.md", "*/k8s.md");
    assert_has(&folder.run(&layouts, false).unwrap(), "+ 1.10: 1.28 to 1.30");
    assert_has(&folder.data(), "https://github.com/acme/website/blob/HEAD/1.10/k8s.md");
}

#[test]
fn lists_the_other_addons_oldest_first() {
    let folder = Folder::with_rows("|1.3|1.30+|");
    folder.write("policies/addons/data/a.toml", &ADDON.replace("2026-01-01", "2026-03-01"));
    folder.write("policies/addons/data/b.toml", "breaks = [{ as_of = '2024-01-01' }]");
    let expected = "newest row\n  2024-01-01  b: no support rows\n  2026-03-01  a 1.2: read https:";
    assert_has(&folder.refresh(MARKDOWN), expected);
}

#[test]
fn each_built_in_table_is_a_source_of_its_addon() {
    let data = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../policies/addons/data");
    let files = AddonFile::read_all(&data).unwrap();
    for layout in Layout::parse_all(layout::BUILT_IN).unwrap() {
        let file = files.iter().find(|file| file.name == layout.addon).expect(&layout.addon);
        let url = file.url(&layout.source).unwrap_or_default();
        let is_cited = url.contains(&layout.repository)
            && layout.path.split('*').all(|part| url.contains(part));
        assert!(is_cited || !layout.has_ranges(), "{}: `{url}`", layout.addon);
    }
}
