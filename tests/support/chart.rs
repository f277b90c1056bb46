//! The Helm chart.

use std::process::Command;

use serde_json::Value;

use super::{Run, fixture, root, run, tool};

/// Values that turn on every option made of built-in kinds.
pub const EVERYTHING: [&str; 2] = [
    "--set=autoscaling.enabled=true,networkPolicy.enabled=true,audit.enabled=true,audit.probeNodes=true,monitoring.dashboard=true",
    "--set=policies.configMaps={mine},policies.pullSecret=login,webhook.failurePolicy=Fail,config.targets[0].release=next",
];

/// `helm VERB foghorn CHART`, in the namespace `foghorn`.
pub fn helm(verb: &str, args: &[&str]) -> Run {
    let chart = (verb != "uninstall").then(|| root().join("manifests/chart"));
    run(
        Command::new("helm")
            .args([verb, "foghorn"])
            .args(chart)
            .arg("--namespace=foghorn")
            .args(args),
        "",
    )
}

/// Definitions that take any OpenReports object.
pub fn open_reports() -> String {
    let farm = std::fs::read_to_string(fixture("cluster/farm-definition.yaml")).unwrap();
    let definitions =
        [("Report", "Namespaced"), ("ClusterReport", "Cluster")].map(|(kind, scope)| {
            farm.replace("example.com", "openreports.io")
                .replace("Namespaced", scope)
                .replace("Farm", kind)
                .replace("farm", &kind.to_lowercase())
                .replace("name: v1\n", "name: v1alpha1\n")
        });
    definitions.join("\n---\n")
}

/// The objects that Helm has rendered.
fn objects(yaml: &str) -> Vec<Value> {
    let mut kubectl = Command::new(tool("kubectl").unwrap());
    kubectl.args(["patch", "--local", "--type=merge", "-p={}", "-o=json", "-f=-"]);
    let printed = run(&mut kubectl, yaml).exits(0).stdout;
    serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap).collect()
}

/// What the chart makes with these arguments. None, and the test is skipped, if a program is missing.
pub fn rendered(args: &[&str]) -> Option<Vec<Value>> {
    tool("helm").and(tool("kubectl"))?;
    Some(objects(&helm("template", args).exits(0).stdout))
}

pub fn of_kind<'o>(objects: &'o [Value], kind: &str) -> &'o Value {
    objects.iter().find(|object| object["kind"] == kind).unwrap()
}
