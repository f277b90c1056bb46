//! Follows an audit's plan exactly, through several upgrades of a scripted cluster.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Reply, Scripted, assert_has};

const AMAZON_LINUX_2: &str = "Amazon Linux 2";
const AMAZON_LINUX_2023: &str = "Amazon Linux 2023.9.20251110";

/// The state of the cluster, as far as its tasks change it.
#[derive(Clone)]
struct Cluster {
    minor: u64,
    /// Each pool's name, OS image and kubelet's minor release.
    pools: Vec<(String, &'static str, u64)>,
    is_cordoned: bool,
    java: &'static str,
    selects_old_pool: bool,
    cert_manager: String,
    keda: String,
    kubectl: String,
    max_unavailable: u64,
}

fn deployment(namespace: &str, name: &str, image: &str, selector: Value) -> Value {
    let pod = json!({"containers": [{"name": "main", "image": image}], "nodeSelector": selector});
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
    let spec =
        json!({"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": template});
    json!({"metadata": {"name": name, "namespace": namespace, "uid": name, "labels": {"team": namespace}}, "spec": spec})
}

impl Cluster {
    fn nodes(&self) -> Value {
        let node = |(pool, image, minor): &(String, &str, u64)| {
            let runtime =
                if *image == AMAZON_LINUX_2 { "containerd://1.7.27" } else { "containerd://2.2.3" };
            let info = json!({"kubeletVersion": format!("v1.{minor}.9-eks-1"), "osImage": image, "containerRuntimeVersion": runtime});
            json!({
                "metadata": {"name": format!("{pool}-1"), "uid": pool, "labels": {"eks.amazonaws.com/nodegroup": pool}},
                "spec": {"unschedulable": self.is_cordoned && pool == "batch"},
                "status": {"nodeInfo": info, "conditions": [{"type": "Ready", "status": "True"}]},
            })
        };
        self.pools.iter().map(node).collect()
    }

    fn deployments(&self) -> Value {
        let selector = if self.selects_old_pool {
            json!({"eks.amazonaws.com/nodegroup": "legacy"})
        } else {
            json!({})
        };
        json!([
            deployment("payments", "ledger", self.java, json!({})),
            deployment("search", "indexer", "example.com/indexer:1", selector),
            deployment(
                "platform",
                "certs",
                &format!("quay.io/jetstack/cert-manager-controller:v{}", self.cert_manager),
                json!({})
            ),
            deployment(
                "platform",
                "keda",
                &format!("ghcr.io/kedacore/keda:{}", self.keda),
                json!({})
            ),
            deployment("data", "cleanup", &format!("bitnami/kubectl:{}", self.kubectl), json!({})),
        ])
    }

    fn answer(&self, path: &str) -> Option<Value> {
        let resources = |name, kind| json!({"resources": [{"name": name, "kind": kind, "namespaced": true, "verbs": ["list"]}]});
        Some(match path.split('?').next()? {
            "/version" => json!({"gitVersion": format!("v1.{}.9-eks-1", self.minor)}),
            "/apis" => {
                json!({"groups": [{"versions": [{"groupVersion": "apps/v1"}]}, {"versions": [{"groupVersion": "policy/v1"}]}]})
            }
            "/apis/apps/v1" => resources("deployments", "Deployment"),
            "/apis/policy/v1" => resources("poddisruptionbudgets", "PodDisruptionBudget"),
            "/api/v1/nodes" => json!({"items": self.nodes()}),
            "/apis/apps/v1/deployments" => json!({"items": self.deployments()}),
            "/apis/policy/v1/poddisruptionbudgets" => {
                let spec = json!({"maxUnavailable": self.max_unavailable, "selector": {"matchLabels": {"app": "ledger"}}});
                json!({"items": [{"metadata": {"name": "ledger", "namespace": "payments", "uid": "budget"}, "spec": spec}]})
            }
            _ => return None,
        })
    }

    /// Does what a task says. A version is taken from the task's title, and from nowhere else.
    fn carry_out(&mut self, task: &Value) {
        let title = task["title"].as_str().unwrap();
        let mut words = title.split([' ', ',']).rev();
        let version =
            words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'));
        let whole = || {
            format!(
                "{}{}",
                version.unwrap(),
                if version.unwrap().matches('.').count() == 1 { ".0" } else { "" }
            )
        };
        let pool =
            self.pools.iter_mut().find(|(name, ..)| task["owner"] == format!("node pool {name}"));
        match task["rule"].as_str().unwrap() {
            "addons/cert-manager" => self.cert_manager = whole(),
            "addons/keda" => self.keda = whole(),
            "addons/component-skew" => self.kubectl = whole(),
            "cgroups/old-runtime-image" => self.java = "eclipse-temurin:8u472-b08-jre",
            "drain/blocking-budget" => self.max_unavailable = 1,
            "nodes/kubelet-skew" => pool.unwrap().2 = version.unwrap()[2..].parse().unwrap(),
            "nodes/dropped-image" => {
                assert!(
                    !self.java.contains("8u212") && !self.selects_old_pool,
                    "this breaks workloads: {title}"
                );
                assert!(self.max_unavailable > 0, "the drain stalls: {title}");
                assert_has(title, "Amazon Linux 2023");
                let pool = pool.unwrap();
                (pool.1, pool.2) = (AMAZON_LINUX_2023, self.minor);
            }
            // The new image has replaced the runtime too.
            "nodes/containerd-1" => {}
            _ if title.contains("Deployment search/indexer") => self.selects_old_pool = false,
            _ if task["commands"] == json!(["kubectl uncordon batch-1"]) => {
                self.is_cordoned = false
            }
            _ => panic!("the test cannot carry out {task}"),
        }
    }
}

fn start() -> (Arc<Mutex<Cluster>>, Scripted) {
    let cluster = Arc::new(Mutex::new(Cluster {
        minor: 32,
        pools: vec![("legacy".into(), AMAZON_LINUX_2, 32), ("batch".into(), AMAZON_LINUX_2023, 29)],
        is_cordoned: true,
        java: "openjdk:8u212-jre",
        selects_old_pool: true,
        cert_manager: "1.16.2".into(),
        keda: "2.16.1".into(),
        kubectl: "1.28.4".into(),
        max_unavailable: 0,
    }));
    let served = cluster.clone();
    (
        cluster,
        Scripted::start(move |path, _| {
            Some(Reply::Json(200, served.lock().unwrap().answer(path)?))
        }),
    )
}

/// Returns the tasks that need action. A note only informs.
fn work(report: &Value) -> impl Iterator<Item = &Value> {
    report["tasks"].as_array().unwrap().iter().filter(|task| task["kind"] != "note")
}

#[test]
fn following_the_plan_ends_at_ready_and_brings_no_new_task() {
    let (cluster, server) = start();
    let audit = || server.audit(&["--target=1.36"]).json();
    let name =
        |task: &Value| format!("{} {} before {}", task["rule"], task["owner"], task["before"]);
    let plan = audit();
    let planned = BTreeSet::from_iter(work(&plan).map(name));
    assert!(planned.len() > 10 && plan["verdicts"]["1.33"] == "blocked", "{planned:?}");
    for minor in 33..=36 {
        let step = format!("1.{minor}");
        for task in work(&plan).filter(|task| task["before"] == step) {
            assert!(task["title"].as_str().unwrap().chars().count() <= 100);
            cluster.lock().unwrap().carry_out(task);
            let appeared =
                Vec::from_iter(work(&audit()).map(name).filter(|name| !planned.contains(name)));
            assert!(appeared.is_empty(), "after {}: {appeared:?}", task["title"]);
        }
        let report = audit();
        assert_eq!(report["verdicts"][&step], "ready", "{:#}", report["tasks"]);
        cluster.lock().unwrap().minor = minor;
    }
    let report = audit();
    assert_eq!((work(&report).count(), &report["verdicts"]["1.36"]), (0, &json!("ready")));
}

#[test]
fn a_new_node_image_waits_for_the_workloads_and_the_budget_of_other_teams() {
    let (_cluster, server) = start();
    let report = server.audit(&["--target=1.36"]).json();
    let tasks = report["tasks"].as_array().unwrap();
    for (position, task) in tasks.iter().enumerate() {
        assert!(
            task["after"]
                .as_array()
                .unwrap()
                .iter()
                .all(|earlier| earlier.as_u64().unwrap() < position as u64)
        );
    }
    let image = tasks.iter().find(|task| task["rule"] == "nodes/dropped-image").unwrap();
    let earlier =
        image["after"].as_array().unwrap().iter().map(|at| &tasks[at.as_u64().unwrap() as usize]);
    let teams = BTreeSet::from_iter(earlier.filter_map(|task| task["teams"][0].as_str()));
    assert!(teams.contains("payments") && teams.contains("search"), "{teams:?}");

    let text = server.audit(&["--target=1.36", "--format=text"]).stdout;
    assert_has(&text, "1.33 is blocked (2 blockers, ");
    assert_has(&text, "1.34 is blocked only because of earlier steps");
    assert_has(&text, "run: kubectl uncordon batch-1");
}
