//! Times `policy test`, `--fetch` and the audit of several clusters, each at a small and a large size.

use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::median;
use crate::support::sources::{self, Sources};
use crate::support::{Folder, Reply, Scripted};

const RULE_FILE: &str = "name: platform\nrules:\n  - id: legacy\n    annotation: example.com/legacy\n    \
    message: the annotation is set\n    remedy: Remove it.\n    timeline: {removed: '1.35'}\n";

/// Returns the median milliseconds of three runs.
fn milliseconds(mut run: impl FnMut()) -> f64 {
    median((0..3).map(|_| {
        let started = Instant::now();
        run();
        started.elapsed().as_secs_f64() * 1e3
    }))
}

fn policy_test(cases: usize) -> f64 {
    let folder = Folder::new();
    folder.write("platform/policy.yaml", RULE_FILE);
    let case = |index| {
        let metadata =
            json!({"name": format!("web-{index}"), "annotations": {"example.com/legacy": "yes"}});
        let case = json!({
            "name": format!("case {index}"),
            "object": {"apiVersion": "v1", "kind": "Service", "metadata": metadata},
            "expect": [{"rule": "legacy", "levels": {"1.34": "ok", "1.35": "error"}}],
        });
        format!("---\n{case}\n")
    };
    folder.write("platform/cases/all.yaml", String::from_iter((0..cases).map(case)));
    milliseconds(|| drop(folder.foghorn(&["policy", "test", "platform"]).exits(0)))
}

/// Checks Argo CD Applications that each install a different chart from a repository on loopback.
/// Returns the time with an empty cache, and with a full one.
fn fetch(charts: usize) -> [f64; 2] {
    let sources = Sources::start(None).unwrap();
    let names = Vec::from_iter((0..charts).map(|index| format!("app-{index}")));
    names.iter().for_each(|name| drop(sources.package(name, "1.0.0", "", &sources::outdated())));
    let url = sources.index(&[]);
    let tree = sources::tree(
        names.iter().map(|name| (format!("{name}.yaml"), sources::release(&url, name, "1.0.0"))),
    );
    let check = || assert_eq!(sources::errors(&sources.fetch(&tree)).len(), charts);
    let cold = milliseconds(|| {
        let _ = std::fs::remove_dir_all(sources.home.path("cache"));
        check()
    });
    [cold, milliseconds(check)]
}

/// Audits several contexts of one scripted server, which has 500 ConfigMaps.
fn fleet(clusters: usize) -> f64 {
    let config =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    let config_map = |index: usize| {
        let data = if index.is_multiple_of(100) { config } else { "workers = 4\n" };
        let name = format!("map-{index}");
        json!({"metadata": {"name": name, "namespace": "shop", "uid": name}, "data": {"config": data}})
    };
    let list =
        json!({"metadata": {}, "items": Value::from_iter((0..500).map(config_map))}).to_string();
    let server = Scripted::start(move |path, _| {
        path.starts_with("/api/v1/configmaps?").then(|| Reply::Text(list.clone()))
    });
    let context = |index| json!({"name": format!("cluster-{index}"), "context": {"cluster": "c"}});
    let kubeconfig = json!({
        "clusters": [{"name": "c", "cluster": {"server": server.url}}],
        "contexts": Value::from_iter((0..clusters).map(context)),
    });
    server.folder.write("kubeconfig", kubeconfig.to_string());
    milliseconds(|| {
        let report = server.audit(&["--all-contexts"]).exits(0).json();
        assert_eq!(report["clusters"].as_array().unwrap().len(), clusters);
    })
}

pub fn each() {
    println!("| Command | Small input | ms | Large input | ms |\n|---|---|---|---|---|");
    let row = |command: &str, unit: &str, sizes: [usize; 2], times: [f64; 2]| {
        let ([small, large], [quick, slow]) = (sizes, times);
        println!("| {command} | {small} {unit} | {quick:.0} | {large} {unit} | {slow:.0} |");
    };
    row("`policy test`", "cases", [2, 2000], [2, 2000].map(policy_test));
    let [few, many] = [2, 200].map(fetch);
    row("`check --fetch`, with an empty cache", "charts", [2, 200], [few[0], many[0]]);
    row("`check --fetch`, with a full cache", "charts", [2, 200], [few[1], many[1]]);
    row("`audit --all-contexts`", "clusters", [2, 100], [2, 100].map(fleet));
}
