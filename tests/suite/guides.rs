//! Follows the guides that need no cluster. `tests/cluster/upgrade_day.rs` follows the third.

use crate::support::guide::blocks;
use crate::support::{Folder, Server, assert_has, foghorn, tool};

#[test]
fn the_guide_to_ci_leads_to_a_check_that_fails_only_for_new_findings() {
    let folder = Folder::new();
    blocks("docs/guide-check-in-ci.md").iter().for_each(|block| block.follow(&folder, &[]));
    assert_has(folder.read("deploy/backup.yaml"), "apiVersion: batch/v1\n");
    let findings = folder.foghorn(&["check", ".", "--format=json"]).exits(1).findings();
    let names = Vec::from_iter(findings.iter().map(|finding| &finding["object"]["name"]));
    assert_eq!(names, ["second-meter"]);
}

#[test]
fn the_guide_to_rules_leads_to_a_denial_without_a_restart() {
    if tool("curl").is_none() {
        return;
    }
    let (folder, mut server) = (Folder::new(), None::<Server>);
    for mut block in blocks("docs/guide-write-a-rule.md") {
        if let Some((preparation, args)) = block.text.clone().split_once(" && foghorn ") {
            block.text = preparation.into();
            block.follow(&folder, &[]);
            let args = args.split_whitespace();
            server = Some(Server::start_as(foghorn().current_dir(folder.root()).args(args)));
            continue;
        }
        match &server {
            Some(server) if block.text.starts_with("cp ") => {
                server.reloads_after(|| block.follow(&folder, &[]));
            }
            Some(server) => {
                block.text = block.text.replace("127.0.0.1:8443", &server.address);
                block.follow(&folder, &[]);
            }
            None => block.follow(&folder, &[]),
        }
    }
    let review = serde_json::from_str(&folder.read("review.json")).unwrap();
    assert_has(&server.unwrap().ask(&review)["status"]["message"], "routing/legacy-annotation");
}
