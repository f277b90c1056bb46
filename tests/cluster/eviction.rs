//! Compares the `drain` policy's findings on PodDisruptionBudgets with the Eviction API and the
//! real controllers.

use std::collections::BTreeSet;
use std::process::Command;

use proptest::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{ControlPlane, Process, Run, check, eventually, samples, tool};

const PODS: &str = "/api/v1/namespaces/default/pods";

/// A Deployment and its budgets.
#[derive(Clone, Debug)]
struct Scenario {
    replicas: usize,
    unready: usize,
    budgets: Vec<Value>,
}

fn scenarios() -> impl Strategy<Value = Scenario> {
    let amount = prop_oneof![
        (0..6).prop_map(Value::from),
        prop::sample::select(vec!["0%", "1%", "34%", "50%", "67%", "80%", "100%"])
            .prop_map(Value::from),
    ];
    let field = prop::sample::select(vec!["minAvailable", "maxUnavailable"]);
    let health = prop::sample::select(vec![json!(null), json!("AlwaysAllow")]);
    let budget = prop_oneof![
        15 => (field, amount, health).prop_map(|(field, amount, health)| json!({field: amount, "unhealthyPodEvictionPolicy": health})),
        1 => Just(json!({})),
    ];
    let budgets = prop_oneof![9 => prop::collection::vec(budget.clone(), 1), 1 => prop::collection::vec(budget, 2)];
    (0..6_usize, prop_oneof![2 => Just(0), 1 => 1..3_usize], budgets).prop_map(
        |(replicas, unready, budgets)| Scenario {
            replicas,
            unready: unready.min(replicas),
            budgets,
        },
    )
}

fn objects((at, scenario): (usize, &Scenario)) -> Vec<Value> {
    let labels = json!({"app": format!("s{at}")});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": format!("s{at}")},
        "spec": {"replicas": scenario.replicas, "selector": {"matchLabels": labels}, "template": template},
    });
    let budgets = scenario.budgets.iter().enumerate().map(|(nth, spec)| {
        let mut spec = spec.clone();
        spec["selector"] = json!({"matchLabels": labels});
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": format!("s{at}-{nth}")}, "spec": spec})
    });
    budgets.chain([deployment]).collect()
}

/// The scenario to which an object belongs.
fn position(name: &Value) -> usize {
    name.as_str().unwrap()[1..].split('-').next().unwrap().parse().unwrap()
}

fn flagged(findings: &[Value]) -> BTreeSet<usize> {
    let budgets =
        findings.iter().filter(|finding| finding["object"]["kind"] == "PodDisruptionBudget");
    budgets.map(|finding| position(&finding["object"]["name"])).collect()
}

fn all(plane: &ControlPlane, path: &str) -> Vec<Value> {
    plane.get(path)["items"].as_array().unwrap().clone()
}

/// Acts as the kubelet: marks each Pod as running, and all but the first few of a scenario as
/// ready. Returns the scenarios in which a Pod then cannot be evicted.
fn refusals(plane: &ControlPlane, scenarios: &[Scenario]) -> BTreeSet<usize> {
    let (pods, mut started) = (all(plane, PODS), vec![0; scenarios.len()]);
    for name in pods.iter().map(|pod| &pod["metadata"]["name"]) {
        let at = position(name);
        started[at] += 1;
        let ready = if started[at] > scenarios[at].unready { "True" } else { "False" };
        let status = json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": ready}]}});
        let patch =
            plane.request(Method::PATCH, &format!("{PODS}/{}/status", name.as_str().unwrap()));
        let patch = patch.header("content-type", "application/merge-patch+json");
        patch.body(status.to_string()).send().unwrap().error_for_status().unwrap();
    }
    eventually("the budgets' status", || {
        let is_current = |budget: &Value| {
            let Scenario { replicas, unready, budgets } =
                &scenarios[position(&budget["metadata"]["name"])];
            let status = &budget["status"];
            // When a Pod changes, the controller updates only one of its budgets.
            let is_counted = budgets.len() > 1 || status["currentHealthy"] == replicas - unready;
            status["observedGeneration"] == 1 && is_counted
        };
        all(plane, "/apis/policy/v1/poddisruptionbudgets").iter().all(is_current).then_some(())
    });
    let refused = pods.iter().filter(|pod| is_refused(plane, pod));
    refused.map(|pod| position(&pod["metadata"]["name"])).collect()
}

fn is_refused(plane: &ControlPlane, pod: &Value) -> bool {
    let name = pod["metadata"]["name"].as_str().unwrap();
    let eviction =
        json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}});
    let request = plane.request(Method::POST, &format!("{PODS}/{name}/eviction?dryRun=All"));
    match request.json(&eviction).send().unwrap().status().as_u16() {
        201 => false,
        // 500 is the answer for a Pod that two budgets select.
        429 | 500 => true,
        other => panic!("evicting {name} gives {other}"),
    }
}

#[test]
fn a_budget_is_flagged_exactly_if_the_server_refuses_to_evict_one_of_its_pods() {
    let Some(manager) = tool("kube-controller-manager") else { return };
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let _controllers = Process::start(Command::new(manager).args([
        &format!("--kubeconfig={}", plane.kubeconfig),
        "--controllers=deployment,replicaset,disruption",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=500",
        "--kube-api-burst=500",
    ]));
    let scenarios = samples(scenarios(), 120);
    let items = Value::from_iter(scenarios.iter().enumerate().flat_map(objects));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    plane.kubectl(&["create", "--validate=false", "-f", "-"], &list).exits(0);
    let count: usize = scenarios.iter().map(|scenario| scenario.replicas).sum();
    eventually("the Pods", || (all(&plane, PODS).len() == count).then_some(()));
    let agrees = |place: &str, run: Run, refused: &BTreeSet<usize>| {
        let (run, flagged) = (run.json(), flagged(&run.exits(0).findings()));
        let wrong = flagged.symmetric_difference(refused);
        let wrong = Vec::from_iter(wrong.map(|&at| (&scenarios[at], refused.contains(&at))));
        assert!(wrong.is_empty(), "{place}: {wrong:#?}");
        assert_eq!(run["verdicts"]["1.36"], "at-risk");
    };
    let args = ["audit", "--format=json", "--target=1.36", "--kubeconfig", &plane.kubeconfig];

    let healthy = Vec::from_iter(
        scenarios.iter().map(|scenario| Scenario { unready: 0, ..scenario.clone() }),
    );
    let always = refusals(&plane, &healthy);
    agrees("in files", check(&list, &["--target=1.36"]), &always);
    agrees("with every Pod ready", plane.folder.foghorn(&args), &always);
    // A budget that allows evicting an unready Pod, but never a ready one, is still a hazard.
    let ever = &always | &refusals(&plane, &scenarios);
    agrees("with some unready", plane.folder.foghorn(&args), &ever);
    assert!(
        30 < always.len() && always.len() < ever.len() && ever.len() < 90,
        "all are well tried"
    );
}
