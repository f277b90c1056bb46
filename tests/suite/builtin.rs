//! The built-in policies, as embedded in the binary, against their own cases.

use crate::support::{foghorn, root, run};

#[test]
fn every_policy_passes_its_cases_and_every_rule_is_covered_at_each_boundary() {
    let folders =
        std::fs::read_dir(root().join("policies")).unwrap().map(|entry| entry.unwrap().path());
    let policies: Vec<_> = folders
        .filter(|folder| {
            std::fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains("cdylib")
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
