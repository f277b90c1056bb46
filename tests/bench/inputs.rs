//! Benchmarks of `foghorn check` on its most expensive inputs: one huge document, and very many
//! small files.

use crate::files::manifest;
use crate::measure::{alternate, cpu_of, finish, median};
use crate::support::{Folder, foghorn};

fn check(path: &str, code: i32) -> (f64, f64) {
    finish(foghorn().args(["check", "--target=1.35", path]), code)
}

/// Returns a List as `kubectl get -o yaml` prints it.
fn list(bytes: usize) -> String {
    let mut text = String::from("apiVersion: v1\nitems:\n");
    for index in (0..).map(manifest) {
        if text.len() > bytes {
            break;
        }
        text += &format!("- {}\n", index["---\n".len()..].trim_end().replace('\n', "\n  "));
    }
    text + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

pub fn memory() {
    let (folder, table) = (Folder::new(), "apiVersion: example.com/v1\nkind: Table\nspec:\n");
    let cron = "apiVersion: batch/v1beta1\nkind: CronJob\nspec:\n";
    let filled = |piece: &str| piece.repeat(10_000_000 / piece.len());
    let keys: String = (0..800_000).map(|key| format!("  k{key}: 1\n")).collect();
    println!("| Input | Seconds | Peak MiB |\n|---|---|---|");
    for (name, text, code) in [
        ("A YAML List of 91 MiB", list(91 << 20), 1),
        ("10 MB of words in one list", format!("{table}{}", filled("- word\n")), 0),
        (
            "The same list in a CronJob, refused by the policy that reads it",
            format!("{cron}{}", filled("- word\n")),
            2,
        ),
        ("10 MB of keys in one mapping", format!("{table}{keys}"), 0),
        ("10 MB of digits in a YAML list, refused", format!("{table}  [{}0]", filled("0,")), 2),
        ("10 MB of digits in a JSON list, refused", format!("[{}0]", filled("0,")), 2),
        ("10 MB of YAML documents that are each a single digit, refused", filled("7\n---\n"), 2),
    ] {
        let (seconds, peak) = check(&folder.write("input.yaml", text), code);
        println!("| {name} | {seconds:.1} | {peak:.0} |");
    }
}

/// The ending of a file's name, and its text. Half are manifests, and one in a hundred offends.
fn file(index: usize) -> (&'static str, String) {
    match index % 20 {
        1 => (
            "json",
            format!(
                r#"{{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {{"name": "app-{index}"}}}}"#
            ),
        ),
        3 | 5 => (
            "tf",
            format!(
                "resource \"aws_eks_node_group\" \"pool_{index}\" {{\n  cluster_name = \"shop\"\n  ami_type = \"AL2023_x86_64_STANDARD\"\n  scaling_config {{\n    desired_size = 3\n  }}\n}}\n"
            ),
        ),
        7 | 9 => (
            "sh",
            format!(
                "#!/bin/sh\nset -eu\nkubectl -n team-{index} rollout status deployment/app\nexec kubelet --config=/etc/kubelet.yaml --v=2\n"
            ),
        ),
        11 => (
            "toml",
            format!("[settings.kubernetes]\ncluster-name = \"shop-{index}\"\nmax-pods = 110\n"),
        ),
        13 => ("yaml.j2", manifest(index).replace("name: app-", "name: {{ prefix }}-")),
        15 => (
            "values.yaml",
            format!(
                "replicaCount: 2\nimage:\n  tag: \"1.{index}\"\ntolerations:\n  - key: spot\n    operator: Exists\n"
            ),
        ),
        17 => (
            "service",
            format!(
                "[Unit]\nDescription=Worker {index}\n[Service]\nExecStart=/usr/bin/worker --port=8080\n"
            ),
        ),
        19 => ("md", format!("# Service {index}\n\nRun `kubectl apply` to deploy it.\n")),
        _ => ("yaml", manifest(index)),
    }
}

pub fn mixed() {
    let folder = Folder::new();
    for index in 0..100_000 {
        let ((ending, text), part) = (file(index), index / 10_000);
        folder.write(&format!("{part}/{}/{index}.{ending}", index / 50), text);
    }
    let [tenth, whole] = alternate(3, |index| {
        cpu_of(foghorn().args(["check", "--target=1.35", &folder.path(["0", ""][index])]), 1)
    })
    .map(median);
    println!(
        "10,000 mixed files: {tenth:.2} s of CPU; ten times as many take {:.1}× that",
        whole / tenth
    );
}
