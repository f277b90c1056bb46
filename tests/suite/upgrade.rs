//! The planned upgrade: its platform, current release and patch, and the verdict that follows.

use serde_json::{Value, json};

use crate::support::{Folder, Reply, Run, Scripted, Server, assert_has, check, review};

fn mount() -> Value {
    let volumes = json!([{"name": "v", "hostPath": {"path": "/sys/fs/cgroup/memory"}}]);
    let spec = json!({"containers": [{"name": "c", "image": "meter:1"}], "volumes": volumes});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "meter", "namespace": "default"}, "spec": spec})
}

fn eksctl(version: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata:\n  name: a\n  version: \"{version}\"\n"
    )
}

const GKE: &str =
    "resource \"google_container_cluster\" \"a\" {\n  min_master_version = \"1.31\"\n}\n";
const PANEL: &str = r#"{apiVersion: v1, kind: ConfigMap, metadata: {name: board, labels: {grafana_dashboard: "1"}},
  data: {board.json: '{"panels":[{"targets":[{"expr":"sum(rate(storage_operation_errors_total[5m]))"}]}]}'}}"#;

fn node(name: &str, image: &str) -> Value {
    let info = json!({"osImage": image, "kernelVersion": "6.8.0", "kubeletVersion": "v1.34.1", "operatingSystem": "linux"});
    let metadata = json!({"name": name, "uid": name});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"nodeInfo": info}})
}

fn tree(files: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder.foghorn(&[&["check", ".", "--format=json"], args].concat())
}

fn level(report: &Value, rule: &str, target: &str) -> Value {
    let found =
        report["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == rule);
    found.map_or("ok".into(), |finding| finding["levels"][target].clone())
}

#[test]
fn the_flag_wins_over_the_config_a_suffix_and_the_files_in_that_order() {
    let (cluster, config) = (eksctl("1.32"), ("foghorn.yaml", "{platform: aks, from: '1.30'}"));
    let files = [("eks.yaml", &*cluster), config];
    for (files, args, expected) in [
        (&files[..], &["--platform=gke", "--from=1.31.4", "-t1.33"][..], ["gke", "flag", "1.31.4"]),
        (&files, &["-t1.33.1+k3s1"], ["aks", "config", "1.30"]),
        (&files[..1], &["-t1.33.1+k3s1"], ["k3s", "suffix", "1.32"]),
        (&files[..1], &["-t1.33"], ["eks", "files", "1.32"]),
    ] {
        let upgrade = &tree(files, args).exits(0).json()["upgrade"];
        assert_eq!(
            [&upgrade["platform"], &upgrade["evidence"][0]["by"], &upgrade["from"]],
            expected
        );
    }
    assert_has(tree(&files, &["--platform=ekss"]).exits(2).stderr, "did you mean `eks`?");
}

#[test]
fn a_platform_in_the_files_brings_its_timeline_and_the_report_says_where_it_is_from() {
    let (cluster, pod) = (eksctl("1.32"), mount().to_string());
    let folder = Folder::new();
    folder.write("eks.yaml", cluster);
    folder.write("pod.json", pod);
    let saved = folder.foghorn(&["check", ".", "-t1.32,1.33,1.35", "--format=json"]).exits(1);
    let report = saved.json();
    let levels =
        ["1.32", "1.33", "1.35"].map(|target| level(&report, "cgroups/v1-host-path", target));
    assert_eq!(levels, ["ok", "warning", "error"]);
    assert_eq!(report["verdicts"]["1.33"], "at-risk");
    let evidence = &report["upgrade"]["evidence"][1];
    assert_eq!(
        json!([evidence["what"], evidence["source"]["file"], evidence["source"]["line"]]),
        json!(["from", "eks.yaml", 5])
    );

    folder.write("saved/report.json", &saved.stdout);
    let text = folder.foghorn(&["report", "saved/report.json"]).exits(1).stdout;
    assert!(text.starts_with("Platform: EKS (from eks.yaml:"), "{text}");
    assert_has(text, "Current release: 1.32 (from eks.yaml:5:");
}

#[test]
fn files_that_disagree_give_no_assumption_and_a_notice() {
    let (cluster, pod) = (eksctl("1.32"), mount().to_string());
    let report =
        tree(&[("eks.yaml", &cluster), ("gke.tf", GKE), ("pod.json", &pod)], &["-t1.33"]).json();
    assert_eq!([&report["upgrade"]["platform"], &report["upgrade"]["from"]], [&Value::Null; 2]);
    assert_has(&report["notices"], "disagree on the platform: eks (eks.yaml:");
    assert_has(&report["notices"], "disagree on the current release: 1.31 (gke.tf:2");
    assert_eq!(level(&report, "cgroups/v1-host-path", "1.33"), "ok");
}

#[test]
fn what_only_the_platform_reveals_is_still_silenced_by_an_annotation_or_an_exception() {
    let (cluster, mut pod) = (eksctl("1.32"), mount());
    let exception = ("foghorn.yaml", "exceptions: [{rules: [cgroups/*], reason: soon}]");
    let report =
        tree(&[("eks.yaml", &cluster), ("pod.json", &pod.to_string()), exception], &["-t1.33"])
            .json();
    assert_eq!((&report["summary"]["excepted"], &report["findings"]), (&json!(1), &json!([])));
    pod["metadata"]["annotations"] = json!({"foghorn.dev/ignore": "cgroups/*"});
    let report =
        tree(&[("eks.yaml", &cluster), ("pod.json", &pod.to_string())], &["-t1.33"]).json();
    assert_eq!(report["summary"]["ignored"], 1);
    assert!(!report["notices"].to_string().contains("stale"), "{report:#}");
}

#[test]
fn a_chart_has_a_platforms_finding_only_at_the_targets_for_which_it_renders_it() {
    if crate::support::tool("helm").is_none() {
        return;
    }
    let condition = r#"{{ if semverCompare "<1.34.0" .Capabilities.KubeVersion.Version }}"#;
    let template = format!("{condition}\n{:#}\n{{{{ end }}}}\n", mount());
    let chart = ("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}");
    let files = [("eks.yaml", &*eksctl("1.32")), chart, ("chart/templates/pod.yaml", &template)];
    let report = tree(&files, &["-t1.33,1.34"]).json();
    assert_eq!(report["verdicts"], json!({"1.33": "at-risk", "1.34": "ready"}));
}

#[test]
fn what_had_stopped_working_before_is_listed_apart_and_is_no_part_of_the_verdict() {
    for (args, verdict, is_preexisting) in [
        (&["-t1.35"][..], "at-risk", false),
        (&["-t1.35", "--from=1.22"], "at-risk", false),
        (&["-t1.35", "--from=1.34"], "ready", true),
    ] {
        let report = check(PANEL, args).exits(0).json();
        assert_eq!(report["verdicts"]["1.35"], verdict);
        assert_eq!(report["findings"][0]["preexisting"] == true, is_preexisting);
    }
    for format in ["text", "markdown", "html"] {
        let folder = Folder::new();
        folder.write("panel.yaml", PANEL);
        let shown =
            folder.foghorn(&["check", ".", "-t1.35", "--from=1.34", "--format", format]).stdout;
        assert_has(&shown, "Already broken in 1.34");
        assert_has(&shown, "It cannot cover");
    }
    let removed = "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}";
    assert_eq!(
        check(removed, &["-t1.35", "--from=1.34"]).exits(1).json()["verdicts"]["1.35"],
        "blocked"
    );
}

#[test]
fn files_that_already_name_the_target_excuse_nothing() {
    let (cluster, pod) = (eksctl("1.33"), mount().to_string());
    let report = tree(&[("eks.yaml", &cluster), ("pod.json", &pod)], &["-t1.33"]).json();
    assert_eq!(report["verdicts"]["1.33"], "at-risk");
}

#[test]
fn a_cgroup_v1_mount_on_nodes_that_run_v2_is_a_finding_at_any_target() {
    let (node, pod) = (node("a", "Talos (v1.11.2)").to_string(), mount().to_string());
    let report =
        tree(&[("node.json", &node), ("pod.json", &pod)], &["-t1.34", "--platform=upstream"])
            .json();
    assert_eq!(level(&report, "cgroups/v1-host-path", "1.34"), "warning");
    assert_has(&report["findings"], "the nodes already run cgroup v2");
}

#[test]
fn a_patch_number_counts_and_a_target_without_one_is_its_newest_patch() {
    let spec = json!({"updateStrategy": {"rollingUpdate": {"maxUnavailable": 2}}});
    let set = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a"}, "spec": spec});
    for (target, findings) in [("1.35.3", 0), ("1.35.4", 1), ("1.35", 1)] {
        let report = check(set.to_string(), &["-t", target]).json();
        assert_eq!(
            (&report["targets"], report["findings"].as_array().unwrap().len()),
            (&json!(["1.35"]), findings)
        );
    }
}

#[test]
fn a_required_verdict_fails_a_run_that_has_no_errors_to_show() {
    let folder = Folder::new();
    folder.write("deploy/panel.yaml", PANEL);
    let run = |args: &[&str]| folder.foghorn(&[&["check", "deploy", "-t1.35"], args].concat());
    assert_has(run(&[]).exits(0).stdout, "at-risk because of 1 warning");
    run(&["--require-verdict=at-risk"]).exits(0);
    assert_has(
        run(&["--require-verdict=unknown"]).exits(1).stdout,
        "the required verdict is unknown",
    );
    folder.write("saved.json", run(&["--format=json"]).stdout);
    folder.foghorn(&["report", "saved.json", "--require-verdict=ready"]).exits(1);

    folder.write("deploy/pod.json", mount().to_string());
    let accepted = run(&["--baseline=b.json", "--update-baseline"]).exits(0);
    assert_has(accepted.stdout, "It is blocked because of findings in the baseline");
    folder.write("foghorn.yaml", "{baseline: b.json, requireVerdict: at-risk}");
    run(&[]).exits(1);
}

/// A cluster at this version that holds these Nodes and the Pod with the mount. The kubelet of
/// the node `down` does not answer.
fn cluster(version: &'static str, nodes: Vec<Value>) -> Scripted {
    Scripted::start(move |path, _| {
        let resource = |name, kind, namespaced| json!({"name": name, "kind": kind, "namespaced": namespaced, "verbs": ["list"]});
        let resources = [resource("pods", "Pod", true), resource("nodes", "Node", false)];
        Some(match path.split('?').next()? {
            "/version" => Reply::Json(200, json!({"gitVersion": version})),
            "/api/v1" => Reply::Json(200, json!({"resources": resources})),
            "/api/v1/pods" => Reply::Json(200, json!({"items": [mount()]})),
            "/api/v1/nodes" => Reply::Json(200, json!({"items": nodes})),
            path if path.contains("/nodes/down/") => {
                Reply::Json(503, json!({"message": "no route"}))
            }
            path if path.ends_with("/configz") => Reply::Json(200, json!({"kubeletconfig": {}})),
            path if path.ends_with("/proxy/metrics") => {
                Reply::Text("kubelet_cgroup_version 2\n".into())
            }
            _ => return None,
        })
    })
}

#[test]
fn an_audit_takes_the_platform_from_the_version_or_else_from_the_nodes() {
    let report = cluster("v1.32.9-eks-113cf36", Vec::new()).audit(&[]).json();
    assert_eq!(
        json!([report["upgrade"]["platform"], report["upgrade"]["from"]]),
        json!(["eks", "1.32.9"])
    );
    assert_eq!(level(&report, "cgroups/v1-host-path", "1.33"), "warning");

    let report = cluster("v1.34.1", vec![node("a", "Talos (v1.12.2)")]).audit(&[]).json();
    assert_eq!(
        (&report["upgrade"]["platform"], &report["unjudged"]),
        (&json!("talos"), &json!([]))
    );
}

#[test]
fn a_silent_node_is_a_problem_only_if_no_node_like_it_has_answered() {
    for (image, status) in [("Ubuntu 20.04", 1), ("Debian GNU/Linux 10", 2)] {
        let nodes = vec![node("up", "Ubuntu 20.04"), node("down", image)];
        let report = cluster("v1.34.1", nodes).audit(&["--probe-nodes"]).exits(status).json();
        assert_has(
            &report[if status == 1 { "notices" } else { "problems" }],
            "the kubelet of down could not be asked",
        );
        assert_eq!(report["unjudged"] == json!([]), status == 1);
    }
}

#[test]
fn an_audits_baseline_protects_its_objects_at_later_releases_and_hides_nothing_there() {
    let cluster = cluster("v1.31.2", Vec::new());
    let baseline = format!("--baseline={}", cluster.folder.path("baseline.json"));
    let report = cluster.audit(&[&baseline, "--update-baseline"]).exits(0).json();
    assert_eq!((&report["findings"], &report["notices"]), (&json!([]), &json!([])));

    let server = Server::start(&["--target=1.37", &baseline]);
    assert_eq!(server.ask(&review(mount()))["allowed"], true);
    let mut newcomer = mount();
    newcomer["metadata"]["name"] = "newcomer".into();
    assert_eq!(server.ask(&review(newcomer))["allowed"], false);
    assert_eq!(cluster.audit(&[&baseline, "-t1.35"]).exits(1).findings().len(), 1);
}

#[test]
fn the_server_follows_its_clusters_platform_and_names_the_rules_that_cannot_run() {
    let cluster = cluster("v1.32.9-eks-113cf36", Vec::new());
    let server = Server::start(&["--kubeconfig", &cluster.folder.path("kubeconfig")]);
    assert_has(&server.ask(&review(mount()))["warnings"], "cgroups/v1-host-path");
    let policies = server.policies();
    assert_eq!(policies["upgrade"]["platform"], "eks");
    let idle = |id: &str| {
        policies["idleRules"].as_array().unwrap().iter().find(|idle| idle["rule"] == id).unwrap()
    };
    assert_has(&idle("drain/overlapping-budgets")["needs"], "PodDisruptionBudget");
    assert_has(&idle("addons/api-version")["products"], "cert-manager");
    server.logs("these rules need other objects");
    server.logs("products that have no target");
}

#[test]
fn a_variables_default_gives_the_release_and_a_kind_config_does_not() {
    let terraform = "variable \"release\" {\n  default = \"1.32\"\n}\nresource \"aws_eks_cluster\" \"a\" {\n  version = var.release\n}\n";
    let kind = "{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster, nodes: [{image: 'kindest/node:v1.29.2'}]}";
    let report = tree(&[("eks.tf", terraform), ("kind.yaml", kind)], &["-t1.33"]).json();
    assert_eq!([&report["upgrade"]["platform"], &report["upgrade"]["from"]], ["eks", "1.32"]);
}

#[test]
fn an_openshift_install_config_shows_its_platform() {
    let config = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: main}\nplatform: {none: {}}\npullSecret: '{}'\n";
    let report = tree(&[("install-config.yaml", config)], &["-t1.33"]).exits(0).json();
    assert_eq!(report["upgrade"]["platform"], "openshift");
}

#[test]
fn a_change_that_could_be_avoided_excuses_nothing_at_the_release_that_ends_the_opt_out() {
    let values = json!({"kubelet": {}, "volumes": mount()["spec"]["volumes"]}).to_string();
    for (args, verdict) in [
        (["--platform=eks", "--from=1.33", "-t1.34", "--feature=CgroupV1=true"], "ready"),
        (["--platform=eks", "--from=1.34", "-t1.35", "--fail-on=error"], "at-risk"),
        (["--platform=gke", "--from=1.34", "-t1.35", "--feature=CgroupV1=true"], "at-risk"),
    ] {
        let report = tree(&[("values.yaml", &values)], &args).exits(0).json();
        assert_eq!(report["findings"][0]["preexisting"] == true, verdict == "ready", "{args:?}");
        assert_eq!(report["findings"][0]["risk"] == true, verdict == "at-risk", "{args:?}");
    }
}

#[test]
fn the_server_takes_the_platform_and_the_cgroup_version_from_nodes() {
    let cluster = cluster("v1.31.2", vec![node("a", "Talos (v1.11.2)")]);
    let server = Server::start(&["--kubeconfig", &cluster.folder.path("kubeconfig")]);
    assert_eq!(server.policies()["upgrade"]["platform"], "talos");
    let answer = server.ask(&review(mount()));
    assert_eq!(answer["allowed"], true);
    assert_has(&answer["warnings"], "the nodes already run cgroup v2");
}

#[test]
fn a_gate_in_the_files_lifts_an_error_and_one_in_a_template_lowers_it() {
    let autoscaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {minReplicas: 0}}";
    let talos = |gate: &str, tag: &str| {
        format!(
            "apiVersion: v1alpha1\nkind: KubeAPIServerConfig\nimage: kube-apiserver:{tag}\nextraArgs:\n  feature-gates: {gate}\n"
        )
    };
    for (file, text, expected) in [
        ("talos.yaml", talos("HPAScaleToZero=true", "v1.34.1"), "ok"),
        ("talos.yaml.j2", talos("HPAScaleToZero=true", "{{ version }}"), "warning"),
        ("talos.yaml.j2", talos("HPAScaleToZero=false", "{{ version }}"), "error"),
    ] {
        let report = tree(&[("autoscaler.yaml", autoscaler), (file, &text)], &["-t1.35"]).json();
        assert_eq!(level(&report, "fields/new-field", "1.35"), expected, "{text}");
    }
}
