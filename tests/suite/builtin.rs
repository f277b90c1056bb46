//! The built-in policies, as embedded in the binary, against their own cases.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Folder, assert_has, foghorn, root, run};

#[test]
fn every_policy_passes_its_cases_and_every_rule_is_covered_at_each_boundary() {
    let folders =
        std::fs::read_dir(root().join("policies")).unwrap().map(|entry| entry.unwrap().path());
    let policies: Vec<_> = folders
        .filter(|folder| {
            std::fs::read_to_string(folder.join("Cargo.toml"))
                .is_ok_and(|toml| toml.contains("cdylib"))
        })
        .collect();
    assert!(policies.len() >= 3);
    for folder in policies {
        run(
            foghorn()
                .args(["policy", "test", "--strict", "--component"])
                .arg(folder.file_name().unwrap())
                .arg(&folder),
            "",
        )
        .exits(0);
    }
}

#[test]
fn the_rule_reference_is_current() {
    let generated = Folder::new();
    run(foghorn().args(["rules", "--pages"]).arg(generated.root()), "").exits(0);
    let pages = |folder: &Path| {
        let policies = std::fs::read_dir(folder.join("rules")).unwrap();
        let paths = policies.map(|entry| entry.unwrap().path()).chain([folder.join("rules.md")]);
        BTreeMap::from_iter(paths.map(|path| {
            (path.file_name().unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
        }))
    };
    let is_current = pages(generated.root()) == pages(&root().join("docs"));
    assert!(is_current, "run: cargo run -- rules --pages docs");
}

#[test]
fn the_index_has_an_anchor_for_every_rule_that_leads_to_its_entry() {
    let read = |path: &str| std::fs::read_to_string(root().join("docs").join(path)).unwrap();
    let rules = run(foghorn().args(["rules", "--format", "json"]), "").exits(0).json();
    let single_page = run(foghorn().args(["rules", "--format", "markdown"]), "").exits(0).stdout;
    let index = read("rules.md");
    for rule in rules.as_array().unwrap() {
        let (id, policy) = (rule["id"].as_str().unwrap(), rule["policy"].as_str().unwrap());
        let (anchor, page) = (id.replace('/', ""), format!("rules/{policy}.md"));
        assert_has(&index, &format!(r#"<a id="{anchor}"></a>[`{id}`]({page}#{anchor})"#));
        assert_has(read(&page), &format!("\n## {id}\n"));
        assert_has(&single_page, &format!("\n## {id}\n"));
    }
}

#[test]
fn every_manual_gives_the_remedy_before_the_details_of_matching() {
    let rules = run(foghorn().args(["rules", "--format", "json"]), "").exits(0).json();
    let misordered = rules.as_array().unwrap().iter().filter(|rule| {
        let heading = |words| rule["manual"].as_str().unwrap().find(words);
        let headings = heading("### What to do\n").zip(heading("### What is matched\n"));
        headings.is_none_or(|(remedy, matching)| remedy > matching)
    });
    assert_eq!(Vec::from_iter(misordered.map(|rule| rule["id"].to_string())), [""; 0]);
}

#[test]
fn every_rule_has_a_manual_and_a_source() {
    let rules = run(foghorn().args(["rules", "--format", "json"]), "").exits(0).json();
    assert!(rules.as_array().unwrap().len() > 20);
    for rule in rules.as_array().unwrap() {
        let sources = rule["sources"].as_array().unwrap();
        assert!(rule["manual"].as_str().unwrap().len() > 100, "{}", rule["id"]);
        assert!(
            !sources.is_empty()
                && sources.iter().all(|source| source.as_str().unwrap().starts_with("https://")),
            "{}",
            rule["id"]
        );
    }
}

#[test]
fn explain_prints_the_timeline_or_suggests_a_rule() {
    let explain = |rule| run(foghorn().args(["explain", rule]), "");
    assert_has(
        explain("ipvs-mode").exits(0).stdout,
        "- 1.40: deprecated, behind KubeProxyIPVS (off by default); planned",
    );
    assert_has(explain("kube-proxy/ipvs").exits(2).stderr, "did you mean `kube-proxy/ipvs-mode`?");
}

#[test]
fn no_line_of_a_finding_names_the_target_twice() {
    // The objects in the policies' cases give a finding of nearly every rule.
    let folders = std::fs::read_dir(root().join("policies")).unwrap();
    let cases =
        folders.map(|entry| entry.unwrap().path().join("cases")).filter(|path| path.is_dir());
    let report =
        run(foghorn().args(["check", "--target=1.35", "--verbose"]).args(cases), "").stdout;
    let consequences = report.lines().map(str::trim_start).filter(|line| {
        line.starts_with("= ") && !line.starts_with("= remedy") && !line.starts_with("= in ")
    });
    let mentions = |line: &str| {
        let words = line.split(|c: char| !c.is_ascii_digit() && c != '.');
        words.filter(|word| word.trim_end_matches('.') == "1.35").count()
    };
    let (once, twice): (Vec<_>, Vec<_>) =
        consequences.filter(|line| mentions(line) > 0).partition(|line| mentions(line) == 1);
    assert_eq!(twice, [""; 0]);
    assert!(once.len() > 100, "{report}");
}
