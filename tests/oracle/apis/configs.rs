//! Tests which config versions kubeadm and the scheduler read. Neither contacts a server: kubeadm
//! only lists images, and the scheduler stops at a missing kubeconfig.

use std::process::Command;

use serde_json::json;

use super::{Comparisons, levels, release_of, table};
use crate::support::{self, Folder};

#[test]
fn kubeadm_and_the_scheduler_read_the_versions_that_the_table_says() {
    let Some(kubeadm) = support::tool("kubeadm") else { return };
    let Some(scheduler) = support::tool("kube-scheduler") else { return };
    let (release, minor) = release_of(&scheduler);
    let (rows, folder, mut comparisons) = (table("configs"), Folder::new(), Comparisons::default());

    for (kind, level) in levels(&rows.keys().collect(), &release, &[]) {
        let mut config = json!({"apiVersion": kind.0, "kind": kind.1});
        if kind.1 == "ClusterConfiguration" {
            config["kubernetesVersion"] = format!("v{release}.0").into();
            let file = folder.write("kubeadm.json", config.to_string());
            let run = support::run(
                Command::new(&kubeadm).args(["config", "images", "list", "--config", &file]),
                "",
            );
            let real = match (run.code, run.stderr.contains("deprecated API spec")) {
                (0, false) => "ok",
                (0, true) => "warning",
                _ => "error",
            };
            comparisons.compare("kubeadm versions", &kind, level.as_str(), real);
        } else if kind.1 == "KubeSchedulerConfiguration" {
            config["clientConnection"] = json!({"kubeconfig": folder.path("absent-kubeconfig")});
            let file = folder.write("scheduler.json", config.to_string());
            let mut command = Command::new(&scheduler);
            command
                .args(["--secure-port=0", "--config", &file])
                .args((minor < 23).then_some("--port=0"));
            let read = support::run(&mut command, "").stderr.contains("absent-kubeconfig");
            comparisons.compare("scheduler versions", &kind, level != "error", read);
        }
    }
    comparisons.close(&release);
}
