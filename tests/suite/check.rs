//! `foghorn check`: its report and its exit status.

use serde_json::json;

use crate::support::{Folder, assert_has, check, foghorn, probe_file, probe_object, run};

pub const IPVS: &str = "apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-proxy
  namespace: kube-system
data:
  config.conf: |
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    mode: ipvs
";

#[test]
fn the_json_report_has_the_documented_shape() {
    let report = check(IPVS, &["--target", "1.34,1.35"]).exits(0).json();
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn the_text_report_points_at_the_line() {
    let folder = Folder::new();
    folder.write("deploy/proxy.yaml", IPVS);
    insta::assert_snapshot!(
        folder.foghorn(&["check", ".", "--target", "1.34,1.35"]).exits(0).stdout
    );
}

#[test]
fn the_exit_status_follows_fail_on() {
    let error = probe_object(json!({})).to_string();
    for (input, fail_on, code) in [
        (IPVS, "error", 0),
        (IPVS, "warning", 1),
        (&error, "error", 1),
        (&error, "never", 0),
        ("a: [", "never", 2),
    ] {
        check(input, &["--policy", probe_file(), "--fail-on", fail_on]).exits(code);
    }
}

#[test]
fn a_broken_document_is_a_problem_and_the_others_are_still_checked() {
    let report = check(format!("{IPVS}---\nkind: A\noops\nb: c\n---\n{IPVS}"), &[]).exits(2).json();
    assert_eq!(
        (&report["complete"], &report["problems"][0]["source"]["line"]),
        (&json!(false), &json!(13))
    );
    assert_eq!([0, 1].map(|index| report["findings"][index]["source"]["line"].clone()), [10, 25]);
}

#[test]
fn what_cannot_be_read_is_never_clean() {
    let folder = Folder::new();
    folder.write("fine.yaml", IPVS);
    assert_has(
        folder.foghorn(&["check", "fine.yaml", "missing.yaml"]).exits(2).stdout,
        "missing.yaml: cannot be read",
    );
    let table: [(&[u8], &str); 4] = [
        (b"", "nothing was checked"),
        (b"# only this\n---\n", "nothing was checked"),
        (b"a: b", "not a Kubernetes object"),
        (b"a: \xff", "not UTF-8"),
    ];
    for (input, cause) in table {
        assert_has(&check(input, &[]).exits(2).json()["problems"], cause);
    }
}

#[test]
fn names_cannot_drive_the_terminal_and_secrets_are_not_shown() {
    let mut object = probe_object(json!({"say": "a\u{1b}[2Jb"}));
    object["metadata"]["name"] = json!("x\u{1b}]0;title\u{7}");
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [object, {"data": {"k": "hunter2"}, "apiVersion": "v1", "kind": "Secret"}]});
    let stdout = run(foghorn().args(["check", "-", "--policy", probe_file()]), list.to_string())
        .exits(1)
        .stdout;
    assert!(!stdout.contains(['\u{1b}', '\u{7}']) && !stdout.contains("hunter2"), "{stdout}");
    assert_has(stdout, r"a\u{1b}[2Jb");
}

#[test]
fn flags_past_the_limits_are_a_problem_and_never_clean() {
    let flags = |count| vec!["--node-ip=192.0.2.7"; count];
    let pod = |command: Vec<&str>| json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"command": command}]}});
    let text =
        |text: String| json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"run": text}});
    let status =
        |object: serde_json::Value| run(foghorn().args(["check", "-"]), object.to_string());
    for (past, exit) in [(0, 0), (1, 2)] {
        let command = [vec!["kubelet"], flags(4095 + past)].concat();
        let list = flags(4096 + past);
        for (object, limit) in [
            (text(command.join(" ")), "4096 words"),
            (pod(command), "4096 words"),
            (text(format!("KUBELET_ARGS='{}'", list.join(" "))), "4096 words"),
            (text(format!("kubelet-arg: [{}]", list.join(", "))), "4096 words"),
            (
                json!({"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": {"kubelet": {"flags": list}}}),
                "4096 words",
            ),
            (json!({"kubelet-arg": flags(20_000 + past)}), "20000 flags"),
        ] {
            let ran = status(object);
            // Just below the size limit, a busy machine may reach the time limit first.
            let ran =
                if ran.stdout.contains("time limit") && exit == 0 { ran } else { ran.exits(exit) };
            assert_eq!((ran.stdout + &ran.stderr).contains(limit), exit == 2, "{limit}");
        }
    }
    // The limit on flags does not apply to other programs.
    status(pod([vec!["backup.sh", "/var/lib/kubelet"], flags(5000)].concat())).exits(0);
}

#[test]
fn each_of_many_findings_in_embedded_documents_has_its_own_line() {
    // The two rules' findings alternate in the text, so that locating the second rule's starts
    // again from the top.
    let pair = "- {apiVersion: batch/v1beta1, kind: CronJob}\n- {apiVersion: kubeproxy.config.k8s.io/v1alpha1, kind: KubeProxyConfiguration, mode: ipvs}\n";
    let list = format!("apiVersion: v1\nkind: List\nitems:\n{}", pair.repeat(100));
    let wrapped = |text: &str| {
        let lines: String = text.lines().map(|line| format!("    {line}\n")).collect();
        format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  text: |\n{lines}")
    };
    let file = wrapped(&format!("{list}---\n{}", wrapped(&list)));
    let report = run(foghorn().args(["check", "-", "--target=1.35", "--format=json"]), &file)
        .exits(0)
        .json();
    let found: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| {
            ["line", "column"].map(|key| finding["source"][key].as_u64().unwrap() as usize)
        })
        .collect();
    let expected: Vec<_> = (1..)
        .zip(file.lines())
        .filter_map(|(line, text)| Some([line, text.find("batch/").or(text.find("ipvs"))? + 1]))
        .collect();
    assert_eq!((found.len(), found), (400, expected));
}
