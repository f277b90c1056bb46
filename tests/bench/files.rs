//! Benchmarks of `foghorn check` against `opa eval`, kubent and `kubectl`.

use std::process::Command;

use serde_json::Value;

use crate::contenders::rego;
use crate::measure::{alternate, cpu_of, finish, median, summarize, wall_time};
use crate::support::{Folder, fixture, foghorn, tool};

/// kubent, told to judge files for Kubernetes 1.35 and to leave any cluster alone.
fn kubent(file: &str) -> Command {
    let mut kubent = Command::new(tool("kubent").unwrap());
    kubent.args(["--cluster=false", "--helm3=false", "--log-level=error", "-t1.35.0", "-f", file]);
    kubent
}

/// One object from a new process with an empty cache. OPA is given the review that holds it.
pub fn cold() {
    let folder = Folder::new();
    println!("| Object | Foghorn, ms | `opa eval` | kubent | Times the quicker peer's speed |");
    println!("|---|---|---|---|---|");
    for (name, file, code) in
        [("Clean Pod", "pod-create.json", 0), ("Offending Deployment", "deployment-create.json", 1)]
    {
        let file = fixture("reviews").join(file);
        let review: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let object = folder.write("object.json", review["request"]["object"].to_string());
        let [checked, opa, kubent] = alternate(41, |index| match index {
            0 => wall_time(
                foghorn()
                    .env("FOGHORN_CACHE", Folder::new().root())
                    .args(["check", "-t1.35", &object]),
                code,
            ),
            1 => wall_time(
                Command::new(tool("opa").unwrap())
                    .args(["eval", "data.system.main", "--data", &rego(), "--input"])
                    .arg(&file),
                0,
            ),
            _ => wall_time(&mut kubent(&object), 0),
        })
        .map(|runs| median(runs) * 1e3);
        println!(
            "| {name} | {checked:.1} | {opa:.1} | {kubent:.1} | {:.1} |",
            opa.min(kubent) / checked
        );
    }
}

/// The CPU time for 10,000 objects in one file.
pub fn against_kubent() {
    let folder = Folder::new();
    let file = folder.write("all.yaml", (0..10_000).map(manifest).collect::<String>());
    let [checked, kubent] = alternate(9, |index| match index {
        0 => cpu_of(foghorn().args(["check", "--target=1.35", &file]), 1),
        _ => cpu_of(&mut kubent(&file), 0),
    })
    .map(median);
    println!(
        "10,000 objects: {checked:.2} s of CPU; kubent, {kubent:.2} s ({:.1}×)",
        kubent / checked
    );
}

/// Deployments, Services and ConfigMaps in equal parts. One object in a hundred offends.
pub fn manifest(index: usize) -> String {
    let head = format!(
        "metadata:\n  name: app-{index}\n  namespace: team-{}\n  labels:\n    app: app-{index}\n",
        index % 50
    );
    let volume = if index.is_multiple_of(100) {
        "hostPath:\n            path: /sys/fs/cgroup/memory"
    } else {
        "emptyDir: {}"
    };
    match (index.is_multiple_of(100), index % 3) {
        (false, 1) => format!(
            "---\napiVersion: v1\nkind: Service\n{head}spec:\n  selector:\n    app: app-{index}\n  ports:\n    - name: http\n      port: 80\n      targetPort: 8080\n"
        ),
        (false, 2) => format!(
            "---\napiVersion: v1\nkind: ConfigMap\n{head}data:\n  settings: |\n    listen = 8080\n    workers = {index}\n"
        ),
        _ => format!(
            "---
apiVersion: apps/v1
kind: Deployment
{head}spec:
  replicas: 2
  selector:
    matchLabels:
      app: app-{index}
  template:
    metadata:
      labels:
        app: app-{index}
    spec:
      containers:
        - name: app
          image: registry.example.com/shop/app:1.{index}
          args: [--listen=:8080]
          env:
            - name: LOG_LEVEL
              value: info
          ports:
            - containerPort: 8080
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          readinessProbe:
            httpGet:
              path: /ready
              port: 8080
      volumes:
        - name: scratch
          {volume}
"
        ),
    }
}

pub fn many() {
    let folder = Folder::new();
    for (name, files) in [("all", 100), ("tenth", 10)] {
        (0..files).for_each(|file| {
            drop(folder.write(
                &format!("{name}/{file}.yaml"),
                (file * 1000..(file + 1) * 1000).map(manifest).collect::<String>(),
            ))
        });
    }
    let check = |cores: &str, name: &str| {
        let mut pinned = Command::new("taskset");
        finish(
            pinned.args([
                "--cpu-list",
                cores,
                env!("CARGO_BIN_EXE_foghorn"),
                "check",
                "--target=1.35",
                &folder.path(name),
            ]),
            1,
        )
    };
    let runs =
        alternate(15, |index| match [("0,1", "all"), ("0", "all"), ("0,1", "tenth")].get(index) {
            Some((cores, name)) => check(cores, name),
            // Measure what the second core can give at best, with two independent runs side by
            // side.
            None => {
                std::thread::scope(|scope| (scope.spawn(|| check("1", "all")), check("0", "all")).1)
            }
        });
    let [(two, peak), (single, _), (tenth, tenth_peak), (both, _)] =
        runs.map(|runs| summarize(&runs));
    println!("Two separate runs, one on each core, do {:.2}× the work of one", 2.0 * single / both);
    let mut label = Command::new(tool("kubectl").unwrap());
    let (kubectl, _) = finish(
        label.args([
            "label",
            "--local",
            "--output=name",
            "checked=yes",
            "--filename",
            &folder.path("all"),
        ]),
        0,
    );
    println!(
        "100,000 objects: {two:.2} s on two cores, {single:.2} s on one ({:.2}×); kubectl label --local, {kubectl:.1} s ({:.1}×)",
        single / two,
        kubectl / two
    );
    println!(
        "Ten times the input: {:.1}× the time; {tenth_peak:.0} MiB, then {peak:.0} MiB",
        two / tenth
    );
}
