//! Tests the policies' data about releases: the table of release notes, its date, and newer copies
//! of a policy.

use std::collections::BTreeMap;

use serde_json::json;

use crate::admission::outcome;
use crate::support::{Folder, Server, assert_has, check, probe_variant, review, root, rows};

/// The text of each case of a built-in policy, by its name.
fn cases(policy: &str) -> BTreeMap<String, String> {
    let files = std::fs::read_dir(root().join("policies").join(policy).join("cases")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let named = |case: &str| {
        let name = case.lines().find_map(|line| line.strip_prefix("name: "))?;
        Some((name.trim_matches(['"', '\'']).to_owned(), case.to_owned()))
    };
    texts.flat_map(|text| Vec::from_iter(text.split("\n---\n").filter_map(named))).collect()
}

/// Rewrites a case to expect that one rule finds nothing at one release.
fn expecting_nothing(case: &str, rule: &str, release: &str) -> String {
    let mut is_kept = true;
    let lines = case.lines().filter(|line| {
        if line.starts_with(|first: char| first.is_ascii_alphabetic()) {
            is_kept = !["expect:", "clean:", "fixed:"].iter().any(|key| line.starts_with(key));
        }
        is_kept
    });
    let kept = lines.collect::<Vec<_>>().join("\n");
    format!("{kept}\nexpect: [{{rule: {rule}, levels: {{\"{release}\": ok}}}}]\n")
}

#[test]
fn each_row_of_the_ledger_has_a_case_that_gives_a_finding_at_its_release_or_a_reason() {
    let mut by_policy = BTreeMap::<_, Vec<_>>::new();
    for row in rows(&root().join("policies/ledger.tsv")) {
        let [release, pull, _, _, rule, case, why_not, _] = row.try_into().unwrap();
        let has_reason = ["Not visible: ", "Too common: ", "Missed: "]
            .iter()
            .any(|kind| why_not.starts_with(kind));
        assert_eq!(has_reason, rule == "-", "{release}, pull {pull}");
        if let Some((policy, rule)) = rule.split_once('/') {
            by_policy.entry(policy.to_owned()).or_default().push((release, rule.to_owned(), case));
        }
    }
    assert!(by_policy.len() > 3);
    for (policy, rows) in by_policy {
        let (cases, folder) = (cases(&policy), Folder::new());
        for (at, (release, rule, name)) in rows.iter().enumerate() {
            let case = cases.get(name).unwrap_or_else(|| panic!("{policy} has no case `{name}`"));
            folder.write(&format!("cases/{at}.yaml"), expecting_nothing(case, rule, release));
        }
        let output = folder.foghorn(&["policy", "test", "--component", &policy]).stdout;
        for (at, (release, rule, name)) in rows.iter().enumerate() {
            let is_own = |failure: &&str| failure.starts_with(&format!("./cases/{at}.yaml:"));
            let failure = output.split("FAILED ").find(is_own).unwrap_or_default();
            let finds = |line: &str| {
                (line.starts_with(&format!("  {rule} at ")) && line.contains("expected ok, got"))
                    || (line.starts_with("  unexpected") && line.contains(&format!(": {rule} at ")))
            };
            assert!(failure.lines().any(finds), "`{name}` has no {rule} at {release}: {failure}");
        }
    }
}

#[test]
fn a_running_server_that_is_given_newer_components_knows_the_newer_release() {
    let (exported, watched) = (Folder::new(), Folder::new());
    let files = exported.foghorn(&["policy", "export", "all"]).exits(0).stdout;
    let server = Server::start(&["--policy", &watched.path("")]);
    let before = server.policies();
    let policies = before["policies"].as_array().unwrap();
    let names = Vec::from_iter(policies.iter().map(|policy| policy["name"].as_str().unwrap()));
    assert_eq!(files, String::from_iter(names.iter().map(|name| format!("all/{name}.wasm\n"))));
    let [knows, as_of] = ["knows", "asOf"].map(|key| before[key].as_str().unwrap());
    let version = exported.foghorn(&["--version"]).stdout;
    assert_has(version, &format!("(knows Kubernetes {knows}, as of {as_of})"));

    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{}], "tolerations": [{"operator": "Near"}]}});
    let component = std::fs::read(exported.path("all/tolerations.wasm")).unwrap();
    server.reloads_after(|| watched.write("tolerations.wasm", component));
    assert_has(server.policies(), "tolerations.wasm");
    assert_eq!(outcome(&server.ask(&review(pod))), "denied");

    for name in &names {
        assert_eq!(server.policies()["knows"], knows, "it knows what all its policies know");
        let newer = probe_variant(name, "knows 1.60");
        server.reloads_after(|| watched.write(&format!("{name}.wasm"), newer));
    }
    assert_eq!(server.policies()["knows"], "1.60");
    assert_eq!(server.policies()["targets"][0]["release"], "1.60");
}

#[test]
fn a_report_says_when_its_knowledge_is_over_six_months_old() {
    let folder = Folder::new();
    for (day, notices) in [("2020-01-31", 1), ("2999-01-31", 0)] {
        let policy = folder.write("a.wasm", probe_variant("probe", &format!("as-of {day}")));
        let args = ["--no-builtin", "--policy", &policy];
        let report = check("{apiVersion: v1, kind: Pod}", &args).exits(0).json();
        let notice = format!("the policies' data is from {day}, over 6 months ago");
        assert_eq!(report["notices"].to_string().matches(&notice).count(), notices);
    }
}
