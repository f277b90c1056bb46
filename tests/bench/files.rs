//! `foghorn check` beside `opa eval` and `kubectl`.

use std::process::Command;

use crate::contenders::rego;
use crate::measure::{alternate, finish, summarize};
use crate::support::{Folder, fixture, foghorn, tool};

pub fn cold() {
    let file = fixture("reviews/pod-create.json");
    let [ours, opa] = alternate(21, |index| match index {
        0 => {
            finish(foghorn().env("FOGHORN_CACHE", Folder::new().root()).arg("check").arg(&file), 0)
        }
        _ => finish(
            Command::new(tool("opa").unwrap())
                .args(["eval", "data.system.main", "--data", &rego(), "--input"])
                .arg(&file),
            0,
        ),
    })
    .map(|runs| summarize(&runs).0 * 1e3);
    println!("One file, no cache: {ours:.1} ms; opa eval, {opa:.1} ms ({:.1}×)", opa / ours);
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
            // What the machine's second core is worth: two runs side by side that share nothing.
            None => {
                std::thread::scope(|scope| (scope.spawn(|| check("1", "all")), check("0", "all")).1)
            }
        });
    let [(two, peak), (one, _), (tenth, tenth_peak), (both, _)] = runs.map(|runs| summarize(&runs));
    println!("Two separate runs, one on each core, do {:.2}× the work of one", 2.0 * one / both);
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
        "100,000 objects: {two:.2} s on two cores, {one:.2} s on one ({:.2}×); kubectl label --local, {kubectl:.1} s ({:.1}×)",
        one / two,
        kubectl / two
    );
    println!(
        "Ten times the input: {:.1}× the time; {tenth_peak:.0} MiB, then {peak:.0} MiB",
        two / tenth
    );
}
