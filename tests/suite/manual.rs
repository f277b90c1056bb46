//! Checks the links in the manual, and the examples in `--help`.

use std::path::Path;

use crate::support::{foghorn, root, run};

/// The text of a Markdown page outside its code blocks.
fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// Whether GitHub gives this anchor to one of the page's headings.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let is_kept = |letter: &char| letter.is_alphanumeric() || ['-', '_', ' '].contains(letter);
    prose(page).lines().filter(|line| line.starts_with('#')).any(|line| {
        let words = line.trim_start_matches('#').trim().to_lowercase();
        String::from_iter(words.chars().filter(is_kept)).replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_a_heading() {
    let files = ignore::Walk::new(root()).map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut checked, mut broken) = (0, Vec::new());
    // `builtin.rs` checks the links in the generated pages.
    for page in pages.filter(|page| !page.to_str().unwrap().contains("docs/rules")) {
        for after in prose(&page).split("](").skip(1) {
            let link = after.split(')').next().unwrap();
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            checked += 1;
            if !target.exists() || !(anchor.is_empty() || has_anchor(&target, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > 100 && broken.is_empty(), "{checked} links, of which {broken:#?}");
}

#[test]
fn every_command_has_examples_in_its_help_that_use_real_flags() {
    let (mut pending, mut checked) = (vec![Vec::<String>::new()], 0);
    while let Some(command) = pending.pop() {
        let help = run(foghorn().args(&command).arg("--help"), "").exits(0).stdout;
        let listed = help.split_once("\nCommands:\n").map_or("", |(_, listed)| listed);
        let rows = listed.lines().take_while(|row| !row.is_empty());
        let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            pending.push([&command[..], &[name.into()]].concat());
        }
        let examples = help.split_once("\nExamples:\n").map_or("", |(_, examples)| examples);
        let examples =
            Vec::from_iter(examples.lines().filter_map(|line| line.strip_prefix("  foghorn ")));
        assert!(!examples.is_empty(), "{command:?} has no example");
        for example in examples {
            // Arguments are parsed in order, so a wrong one is refused before `--help` is reached.
            let args = example.split(['>', '|']).next().unwrap().split_whitespace();
            run(foghorn().args(args).arg("--help"), "").exits(0);
        }
        checked += 1;
    }
    assert!(checked > 15, "{checked}");
}
