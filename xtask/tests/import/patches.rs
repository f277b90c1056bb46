//! Patch changelogs and the schedule.

use crate::support::{Folder, assert_says};

const SCHEDULE: &str = r#"# A comment.
---
schedules:
- endOfLifeDate: "2028-10-28"
  next: {release: 1.41.1, targetDate: "2027-12-09"}
  release: "1.41"
  releaseDate: "2027-11-25"
- endOfLifeDate: "2028-06-28"
  next: {release: 1.40.11, targetDate: "2027-12-09"}
  previousPatches:
  - {release: 1.40.9, targetDate: "2027-10-14"}
  - {release: 1.40.10, targetDate: 2027-11-11}
  release: 1.40
  releaseDate: "2027-04-21"
"#;

/// Builds a changelog from `text`, replacing `@7` with the link to pull request 7 and its author.
fn changelog(text: &str) -> String {
    (1..=9).fold(text.to_owned(), |text, pull| {
        let url = "https://github.com/kubernetes/kubernetes/pull";
        let credit = format!("([#{pull}]({url}/{pull}), [@ann](https://github.com/ann)) [SIG Sea]");
        text.replace(&format!("@{pull}"), &credit)
    })
}

fn without_days(rows: Vec<String>) -> Vec<String> {
    let today = jiff::Zoned::now().date().to_string();
    let source = "https://github.com/kubernetes/website/blob/main/data/releases/schedule.yaml";
    rows.iter().map(|row| row.replace(&format!("{today}|{source}"), "new")).collect()
}

#[test]
fn the_schedule_gives_the_newest_patch_and_the_end_of_life() {
    let folder = Folder::new();
    folder.table("patches", &["1.40|9|2027-10-14|2027-10-20|s"]);
    folder.table(
        "support",
        &["upstream|1.39|2028-02-28|-|2027-01-01|s", "eks|1.39|2028-03-01|-|2027-01-01|s"],
    );
    folder.write("schedule.yaml", format!("\u{feff}{}", SCHEDULE.replace('\n', "\r\n")));
    let printed = folder.import("--schedule schedule.yaml");
    assert_says(&printed, "+ upstream 1.40: until 2028-06-28");
    assert!(!printed.contains("not imported"), "{printed}");
    folder.run("import-release 1.41 --schedule schedule.yaml");
    assert_eq!(
        without_days(folder.rows("patches")),
        ["1.40|10|2027-11-11|new", "1.41|0|2027-11-25|new"]
    );
    assert_eq!(
        without_days(folder.rows("support"))[1..3],
        ["upstream|1.40|2028-06-28|-|new", "upstream|1.41|2028-10-28|-|new"]
    );
}

#[test]
fn the_next_patch_counts_once_the_changelog_has_it() {
    let folder = Folder::new();
    folder.write("schedule.yaml", SCHEDULE);
    folder.write("log.md", "\u{feff}# v1.40.11\r\n# v1.40.10\r\n");
    assert_says(&folder.import("--changelog log.md"), "1.40.11: the changelog does not date it");
    assert!(folder.rows("patches").is_empty());
    let printed = folder.import("--changelog log.md --schedule schedule.yaml");
    assert!(!printed.contains("For your judgement"), "{printed}");
    assert_eq!(without_days(folder.rows("patches")), ["1.40|11|2027-12-09|new"]);
}

#[test]
fn a_stale_schedule_changes_nothing() {
    let folder = Folder::new();
    folder.table("patches", &["1.40|12|2028-01-13|2028-01-20|s"]);
    folder.write("schedule.yaml", SCHEDULE);
    let printed = folder.import("--schedule schedule.yaml");
    assert_says(&printed, "it is older than patches.tsv");
    assert_says(&printed, "Rows changed: 0");
    assert_says(
        &folder.run("import-release 1.30 --schedule schedule.yaml"),
        "it does not list 1.30",
    );
}

#[test]
fn regressions_with_no_row_in_the_ledger_are_listed() {
    let folder = Folder::new();
    folder.table("patches", &["1.40|2|2027-06-10|2027-06-20|s"]);
    folder.table("ledger", &["1.40.2|3|Oars|-|Only kubectl has it|s"]);
    let text = "\
- [v1.40.2](#v1402)
  - [Bug or Regression](#bug-or-regression)

# v1.40.2

## Urgent Upgrade Notes

 - The Sails feature gate is disabled by default again. @1

### Bug or Regression

- Fixed a typo. @2
- Fixed a 1.40 regression in oars. @3
- Fixed the rudder:
  - it turns again

  This was broken since v1.39.0. @4
- The Sails feature gate is disabled by default again. @1

# v1.40.1

### Bug or Regression

- Reverted the new anchor. @5
- Fixed a leak introduced in 1.40.0. @6
- Fixed a race in 1.38+ clusters. @7

# v1.40.0

- Fixed a 1.39 regression in masts. @8

# v1.40.0-rc.1

- Fixed a 1.39 regression in keels. @9
";
    for newline in ["\n", "\r\n"] {
        folder.write("log.md", changelog(text).replace('\n', newline));
        let printed = folder.import("--changelog log.md");
        let listed = printed.lines().filter_map(|line| line.split_once(" has no row"));
        assert_eq!(
            Vec::from_iter(listed.map(|(note, _)| note.trim())),
            ["1.40.2 #1", "1.40.2 #4", "1.40.1 #5", "1.40.1 #6", "1.40.1 #7"]
        );
        assert_says(
            &printed,
            ": Fixed the rudder: - it turns again This was broken since v1.39.0.\n",
        );
    }
}

#[test]
fn a_file_of_another_kind_or_release_is_refused() {
    let folder = Folder::new();
    folder.write("log.md", "# v1.39.4\n");
    folder.write("undated.yaml", SCHEDULE.replace("2028-06-28", "TBD"));
    assert_says(&folder.error("--changelog log.md"), "it has no heading `# v1.40.…`");
    assert_says(&folder.error("--schedule log.md"), "it has no list of `schedules`");
    assert_says(&folder.error("--schedule undated.yaml"), "`endOfLifeDate` is `TBD`");
}
