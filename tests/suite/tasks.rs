//! An audit as a work list: its tasks, their order, and what has changed since the last.

use serde_json::{Value, json};

use crate::support::{Folder, Reply, Scripted, assert_has, check, probe, probe_object};

/// Sixty nodes with these names' prefix. Five have no pool, and are too old for 1.35.
fn nodes(prefix: &str) -> Value {
    let node = |at: usize| {
        let (labels, kubelet) = match at {
            0..5 => (json!({}), "v1.31.9"),
            _ => (
                json!({"eks.amazonaws.com/nodegroup": format!("pool-{}", at % 3)}),
                ["v1.33.4", "v1.33.5"][at % 2],
            ),
        };
        let info = json!({"kubeletVersion": kubelet, "osImage": "Ubuntu 24.04", "containerRuntimeVersion": "containerd://1.7.27"});
        json!({"metadata": {"name": format!("{prefix}-{at}"), "labels": labels}, "status": {"nodeInfo": info}})
    };
    (0..60).map(node).collect()
}

/// An EKS cluster on 1.34 with those nodes, an old cert-manager, and this many dated workloads.
pub fn cluster(prefix: &'static str, workloads: usize) -> Scripted {
    Scripted::start(move |path, _| {
        let deployment = |namespace: &str, name: &str, pod: Value| {
            let annotations = json!({"meta.helm.sh/release-name": namespace, "meta.helm.sh/release-namespace": namespace});
            json!({"metadata": {"name": name, "namespace": namespace, "annotations": annotations}, "spec": {"template": {"spec": pod}}})
        };
        let dated = (0..workloads).map(|at| {
            let pod = json!({"containers": [{"name": "a"}], "nodeSelector": {"beta.kubernetes.io/os": "linux"}});
            deployment(&format!("team-{}", at % 40), &format!("app-{at}"), pod)
        });
        let image = "quay.io/jetstack/cert-manager-controller:v1.19.1";
        let certs = deployment("certs", "cert-manager", json!({"containers": [{"image": image}]}));
        let answer = match path.split('?').next()? {
            "/version" => json!({"gitVersion": "v1.34.3-eks-4f2d"}),
            "/apis" => json!({"groups": [{"versions": [{"groupVersion": "apps/v1"}]}]}),
            "/apis/apps/v1" => {
                json!({"resources": [{"name": "deployments", "kind": "Deployment", "namespaced": true, "verbs": ["list"]}]})
            }
            "/apis/apps/v1/deployments" => json!({"items": Value::from_iter(dated.chain([certs]))}),
            "/api/v1/nodes" => json!({"items": nodes(prefix)}),
            _ => return None,
        };
        Some(Reply::Json(200, answer))
    })
}

fn tasks_of<'r>(report: &'r Value, rule: &str) -> Vec<&'r Value> {
    report["tasks"].as_array().unwrap().iter().filter(|task| task["rule"] == rule).collect()
}

#[test]
fn findings_fold_by_cause_and_owner_and_are_ordered_by_step() {
    let report = cluster("a", 200).audit(&["--target=1.37"]).exits(1).json();
    let tasks = report["tasks"].as_array().unwrap();
    let mut covered = Vec::from_iter(
        (tasks.iter().filter(|task| task["followUp"] != true))
            .flat_map(|task| task["findings"].as_array().unwrap())
            .map(Value::as_u64),
    );
    covered.sort();
    assert_eq!(
        covered,
        Vec::from_iter((0..report["findings"].as_array().unwrap().len() as u64).map(Some))
    );
    assert!(tasks.is_sorted_by_key(|task| task["before"].as_str()));

    let skew = tasks_of(&report, "nodes/kubelet-skew");
    let skew = skew
        .iter()
        .filter(|task| task["followUp"] != true)
        .map(|task| json!([task["before"], task["level"], task["owner"], task["count"]]));
    assert_eq!(
        Value::from_iter(skew),
        json!([
            ["1.35", "error", "nodes with v1.31.9, Ubuntu 24.04, containerd://1.7.27", 5],
            ["1.37", "note", "node pool pool-0", 18],
            ["1.37", "note", "node pool pool-1", 18],
            ["1.37", "note", "node pool pool-2", 19],
        ]),
        "rolling a pool in time is a step, and no fault"
    );
    let labels = tasks_of(&report, "fields/node-label");
    assert_eq!((labels.len(), &labels[0]["count"]), (40, &json!(5)));
    assert_eq!(labels[0]["owner"], "Helm release team-0/team-0");
    let addon = tasks_of(&report, "addons/cert-manager")[0];
    assert_eq!([&addon["owner"], &addon["before"]], ["add-on cert-manager", "1.36"]);
    assert_eq!(addon["title"], "Upgrade cert-manager from 1.19.1 to 1.21");
}

#[test]
fn the_text_is_short_and_opens_with_verdicts_support_and_assumptions() {
    let server = cluster("a", 200);
    let audit = |more: &[&str]| {
        server.audit(&[&["--target=1.37", "--feature=CgroupV1=true"], more].concat()).stdout
    };
    let text = audit(&["--format=text"]);
    assert!(text.lines().count() < 90, "{text}");
    for (line, words) in text.lines().zip([
        "runs Kubernetes 1.34, as of 20",
        "Steps: 1.35 is blocked (1 blocker); 1.36 is blocked only because of earlier steps;",
        "on 2026-10-27 (as of 2026-",
        "EKS support for 1.34",
        "Platform: EKS (from the cluster). Current release: 1.34.3 (from the cluster).",
        "assumed to be on, though they are off by default: CgroupV1.",
    ]) {
        assert_has(line, words);
    }
    assert_has(&text, "routine[nodes/kubelet-skew]: Upgrade the kubelets of 55 Nodes to 1.36");
    assert_eq!(
        audit(&["--format=text", "--verbose"]).matches("warning[fields/node-label]").count(),
        200
    );
    assert_has(
        audit(&["--format=markdown"]),
        "\n  - [ ] Helm release team-39/team-39: 5 × Deployment",
    );
}

#[test]
fn a_check_folds_repeats_unless_it_is_verbose() {
    let folder = Folder::new();
    for at in 0..30 {
        folder.write(&format!("{at:02}.yaml"), "{apiVersion: batch/v1beta1, kind: CronJob}");
    }
    let text = folder.foghorn(&["check", "."]).exits(1).stdout;
    assert_eq!(text.matches("error[").count(), 1);
    assert_has(text, "and in 29 more places: 01.yaml:1:");
    assert_eq!(folder.foghorn(&["check", ".", "--verbose"]).stdout.matches("error[").count(), 30);
}

#[test]
fn a_baseline_outlasts_its_nodes_and_one_that_names_them_still_holds() {
    let (before, after) = (cluster("a", 0), cluster("b", 0));
    let baseline = format!("--baseline={}", before.folder.path("base.json"));
    // A report merges the notes of many nodes into one, so a baseline could not list them by name.
    // Switch that rule off.
    let config = before.folder.write("config.yaml", "rules: {containerd/open-files: off}");
    let by_names = [&*baseline, "--config", &config];
    let report = before.audit(&by_names[1..]).exits(1).json();
    before.audit(&[&baseline, "--update-baseline"]).exits(0);
    let later = after.audit(&[&baseline]).exits(0).json();
    assert_eq!([&later["findings"], &later["notices"]], [&json!([]); 2]);

    let entry = |finding: &Value| json!({"rule": "", "object": "", "level": finding["levels"]["1.35"], "count": 1, "fingerprint": finding["fingerprint"]});
    let by_name = Value::from_iter(report["findings"].as_array().unwrap().iter().map(entry));
    before.folder.write("base.json", json!({"schemaVersion": 1, "findings": by_name}).to_string());
    assert_eq!(before.audit(&by_names).exits(0).json()["findings"], json!([]));
    after.audit(&by_names).exits(1);
}

#[test]
fn an_audit_log_names_the_callers_of_a_dying_api_and_when_each_was_last_seen() {
    let server = Scripted::start(|_, _| None);
    let event = |(user, time): (&str, &str)| {
        let target = json!({"apiGroup": "storage.k8s.io", "apiVersion": "v1beta1", "resource": "volumeattributesclasses"});
        json!({"apiVersion": "audit.k8s.io/v1", "kind": "Event", "user": {"username": user}, "objectRef": target, "requestReceivedTimestamp": time}).to_string()
    };
    let events = [
        ("ci", "2026-12-01T08:00:00Z"),
        ("backup", "2026-12-03T02:00:00Z"),
        ("ci", "2026-12-02T09:00:00Z"),
    ];
    let by_foghorn = event(("auditor", "2026-12-04T00:00:00Z")).replacen(
        '{',
        r#"{"userAgent": "foghorn/0.1.0", "#,
        1,
    );
    let log = server.folder.write("audit.log", events.map(event).join("\n") + "\n" + &by_foghorn);
    let tasks =
        server.audit(&["--target=1.37", "--audit-log", &log]).exits(1).json()["tasks"].take();
    assert_eq!(tasks.as_array().unwrap().len(), 1, "{tasks}");
    assert_eq!(
        tasks[0]["callers"],
        json!([
            {"caller": "backup", "calls": 1, "lastSeen": "2026-12-03T02:00:00Z"},
            {"caller": "ci", "calls": 2, "lastSeen": "2026-12-02T09:00:00Z"},
        ])
    );
    let text = server.audit(&["--target=1.37", "--audit-log", &log, "--format=text"]).stdout;
    assert_has(text, "ci (2 calls, last seen 2026-12-02T09:00:00Z)");
}

#[test]
fn since_says_what_is_new_and_what_is_done_whichever_nodes_have_been_replaced() {
    let cron = |names: [&str; 2]| {
        names
            .map(|name| {
                format!("{{apiVersion: batch/v1beta1, kind: CronJob, metadata: {{name: {name}}}}}")
            })
            .join("\n---\n")
    };
    let folder = Folder::new();
    let earlier = folder.write("earlier.json", check(cron(["done", "kept"]), &[]).stdout);
    let report = check(cron(["kept", "new"]), &["--since", &earlier]).exits(1).json();
    assert_eq!(report["since"]["new"], json!([1]));
    assert_eq!(report["since"]["done"].as_array().unwrap().len(), 1);
    assert_eq!(report["since"]["done"][0]["object"]["name"], "done");

    let (before, after) = (cluster("a", 2), cluster("b", 1));
    assert_has(after.audit(&["--since", &earlier]).json()["notices"].take(), "nothing is compared");
    let earlier =
        folder.write("earlier.json", before.audit(&[]).stdout.replace(&before.url, &after.url));
    let text = after.audit(&["--since", &earlier, "--format=text"]).stdout;
    assert_has(&text, "Since the earlier report: 0 new, 1 done.");
    assert_has(&text, "(Deployment team-1/app-1)");
}

#[test]
fn a_task_lists_only_the_callers_of_its_own_resource() {
    let event = |resource: &str| {
        let target = json!({"apiGroup": "rbac.authorization.k8s.io", "apiVersion": "v1beta1", "resource": resource});
        json!({"apiVersion": "audit.k8s.io/v1", "kind": "Event", "user": {"username": format!("user-of-{resource}")}, "objectRef": target})
    };
    let role = json!({"apiVersion": "rbac.authorization.k8s.io/v1beta1", "kind": "Role", "metadata": {"name": "a"}});
    let input =
        [role, event("rolebindings"), event("roles")].map(|json| json.to_string()).join("\n");
    let report = check(input, &[]).exits(1).json();
    let of_role = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .position(|finding| finding["object"]["name"] == "a");
    let tasks = report["tasks"].as_array().unwrap().iter();
    let mut tasks =
        tasks.filter(|task| task["findings"].as_array().unwrap().contains(&json!(of_role)));
    assert_eq!(
        tasks.next().unwrap()["callers"],
        json!([{"caller": "user-of-roles", "calls": 1, "lastSeen": null}])
    );
}

#[test]
fn a_rule_of_your_own_that_is_named_like_an_addon_is_not_given_to_that_addon() {
    let (folder, mut component) = (Folder::new(), probe().to_vec());
    for at in memchr::memmem::find_iter(probe(), "obey") {
        component[at..at + 4].copy_from_slice(b"keda");
    }
    let keda = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "keda"}, "spec": {"template": {"spec": {"containers": [{"image": "ghcr.io/kedacore/keda:2.8.0"}]}}}});
    let input = format!("{keda}\n{}", probe_object(json!({"amount": 1})));
    let run = check(input, &["--policy", &folder.write("mine.wasm", component)]).exits(1);
    folder.write("report.json", &run.stdout);
    for report in [run.json(), folder.foghorn(&["report", "report.json", "--format=json"]).json()] {
        assert_eq!(tasks_of(&report, "addons/keda")[0]["owner"], "add-on keda");
        assert_eq!(tasks_of(&report, "probe/keda")[0]["owner"], Value::Null);
    }
}

#[test]
fn only_a_new_copied_or_worsened_finding_fails_a_run_with_fail_on_new() {
    let (folder, reports) = (Folder::new(), Folder::new());
    let cron_job = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: old}}";
    folder.write("a.yaml", cron_job);
    let since = |earlier_target: &str| {
        let earlier = folder.foghorn(&["check", ".", "--format=json", "--target", earlier_target]);
        reports.write("earlier.json", earlier.stdout)
    };
    let check = |earlier: &str| {
        folder.foghorn(&[
            "check",
            ".",
            "--target=1.25",
            "--format=markdown",
            "--fail-on-new",
            "--since",
            earlier,
        ])
    };
    check(&since("1.24")).exits(1);
    let earlier = since("1.25");
    assert!(!check(&earlier).exits(0).stdout.contains("new error"));
    std::fs::rename(folder.path("a.yaml"), folder.path("moved.yaml")).unwrap();
    check(&earlier).exits(0);
    folder.write("a.yaml", cron_job);
    let text = check(&earlier).exits(1).stdout;
    assert_eq!(
        Vec::from_iter(
            text.lines()
                .filter(|line| line.starts_with("| new error"))
                .map(|line| line.contains("moved.yaml"))
        ),
        [true]
    );
}

#[test]
fn the_task_for_a_dropped_node_image_links_to_its_own_provider() {
    let aks =
        json!({"kubernetes.azure.com/os-sku": "Windows2019", "kubernetes.azure.com/cluster": "a"});
    let eks = json!({"eks.amazonaws.com/nodegroup": "a"});
    for (labels, system, page) in [
        (aks, "Windows Server 2019 Datacenter", "windows-server-2019-retirement.md"),
        (eks, "Amazon Linux 2", "al2023.adoc"),
    ] {
        let info = json!({"kubeletVersion": "v1.32.3", "osImage": system});
        let node =
            json!({"metadata": {"name": "a", "labels": labels}, "status": {"nodeInfo": info}});
        let cluster = Scripted::start(move |path, _| {
            let answer = match path.split('?').next()? {
                "/version" => json!({"gitVersion": "v1.32.3"}),
                "/api/v1/nodes" => json!({"items": [node]}),
                _ => return None,
            };
            Some(Reply::Json(200, answer))
        });
        let report = cluster.audit(&["--target=1.33"]).exits(1).json();
        assert_has(tasks_of(&report, "nodes/dropped-image")[0]["link"].as_str().unwrap(), page);
    }
}
