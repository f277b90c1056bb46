//! Compares the `api-versions` policy with a real release: the APIs that its server serves by
//! default and with everything on, its deprecation warnings, whether it accepts the fixes, and
//! which config versions its tools read.

mod configs;
mod discovery;
mod fixes;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::json;

use crate::support::{self, ControlPlane};
use crate::table::Row;
use discovery::Served;

/// An `apiVersion` and a kind.
type Kind = (String, String);

/// For each check, how many comparisons agree and how many differ for a known reason.
#[derive(Default)]
struct Comparisons {
    counts: BTreeMap<&'static str, (usize, usize)>,
    unexplained: Vec<String>,
}

impl Comparisons {
    fn compare<T: PartialEq + std::fmt::Debug>(
        &mut self,
        check: &'static str,
        kind: &Kind,
        claimed: T,
        real: T,
    ) {
        if claimed == real {
            self.counts.entry(check).or_default().0 += 1;
        } else {
            let (version, kind) = kind;
            self.unexplained.push(format!(
                "{check}: {version} {kind}: Foghorn has {claimed:?}, the release has {real:?}"
            ));
        }
    }

    fn excuse(&mut self, check: &'static str, (version, kind): &Kind, why: &str) {
        println!("explained: {check}: {version} {kind}: {why}");
        self.counts.entry(check).or_default().1 += 1;
    }

    fn close(self, release: &str) {
        for (check, (agree, explained)) in &self.counts {
            println!("{release} {check}: {agree} agree, {explained} explained");
        }
        assert!(
            self.unexplained.is_empty(),
            "{release} disagrees:\n{}",
            self.unexplained.join("\n")
        );
        assert!(!self.counts.is_empty(), "nothing was compared");
    }
}

/// The rows of one of the policy's tables, by version and kind.
fn table(name: &str) -> BTreeMap<Kind, Row> {
    let rows = crate::table::read("api-versions", name);
    rows.into_iter().map(|row| ((row["apiVersion"].clone(), row["kind"].clone()), row)).collect()
}

/// The release of a server binary, and its minor number.
fn release_of(program: &std::path::Path) -> (String, u16) {
    let version = support::run(Command::new(program).arg("--version"), "").exits(0).stdout;
    let minor: u16 = version.split('.').nth(1).unwrap().parse().unwrap();
    (format!("1.{minor}"), minor)
}

/// Returns the level that Foghorn gives to an empty object of each kind.
fn levels(kinds: &BTreeSet<&Kind>, release: &str, features: &[String]) -> BTreeMap<Kind, String> {
    let items: Vec<_> =
        kinds.iter().map(|(version, kind)| json!({"apiVersion": version, "kind": kind})).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    let mut args = vec!["--target", release, "--fail-on", "never"];
    args.extend(features.iter().map(String::as_str));
    let mut levels: BTreeMap<_, _> =
        kinds.iter().map(|&kind| (kind.clone(), "ok".into())).collect();
    let findings = support::check(list.to_string(), &args).exits(0).findings();
    for finding in findings.iter().filter(|finding| finding["policy"] == "api-versions") {
        let text = |pointer: &str| finding.pointer(pointer).unwrap().as_str().unwrap().to_owned();
        levels.insert(
            (text("/object/apiVersion"), text("/object/kind")),
            text(&format!("/levels/{release}")),
        );
    }
    levels
}

/// Compares the level of every kind that either side knows with what one server does.
fn compare_served(
    comparisons: &mut Comparisons,
    served: &BTreeMap<Kind, Served>,
    minor: u16,
    all_on: bool,
) {
    let rows = table("apis");
    let gated = rows.values().filter(|row| all_on && row["timeline"].contains("=off"));
    let features: Vec<_> =
        gated.map(|row| format!("--feature={}=true", row["apiVersion"])).collect();
    let kinds = rows.keys().chain(served.keys()).collect();
    let check = if all_on { "served when switched on" } else { "served by default" };

    for (kind, level) in levels(&kinds, &format!("1.{minor}"), &features) {
        let (row, real) = (rows.get(&kind), served.get(&kind));
        if all_on
            && minor < 18
            && real.is_some()
            && row.is_some_and(|row| row["timeline"].ends_with("1.16 removed"))
        {
            comparisons.excuse(
                check,
                &kind,
                "what 1.16 removed could be switched back on until 1.18",
            );
            continue;
        }
        comparisons.compare(check, &kind, level != "error", real.is_some());
        let Some(real) = real.filter(|_| all_on) else { continue };
        comparisons.compare(
            "resource names",
            &kind,
            row.map(|row| &row["resource"]),
            Some(&real.resource),
        );
        if kind.1 == "Eviction" && level == "warning" && !real.warns {
            comparisons.excuse(
                "deprecation warnings",
                &kind,
                "the server does not warn of a request's body",
            );
        } else if minor >= 19 {
            // Older servers send no warnings.
            comparisons.compare("deprecation warnings", &kind, level == "warning", real.warns);
        }
    }
}

#[test]
fn the_api_server_serves_what_the_table_says_and_accepts_the_fixes() {
    let Some(program) = support::tool("kube-apiserver") else { return };
    let (release, minor) = release_of(&program);
    let mut comparisons = Comparisons::default();
    let mut every_api = "--runtime-config=api/all=true".to_owned();
    if minor < 18 {
        for resource in ["daemonsets", "deployments", "replicasets"] {
            every_api += &format!(",extensions/v1beta1/{resource}=true");
        }
    }
    for all_on in [false, true] {
        let mut flags = Vec::from_iter((minor < 20).then_some("--insecure-port=0"));
        if all_on {
            flags.extend([every_api.as_str(), "--feature-gates=AllAlpha=true,AllBeta=true"]);
        }
        let Some(plane) = ControlPlane::start(&flags) else { return };
        let served = discovery::served(&plane);
        compare_served(&mut comparisons, &served, minor, all_on);
        if all_on {
            fixes::compare(&mut comparisons, &plane, &served);
        }
    }
    comparisons.close(&release);
}
