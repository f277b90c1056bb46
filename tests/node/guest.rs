//! A cluster whose one node is a QEMU guest, with this build's image on it.

use std::process::Command;
use std::time::{Duration, Instant};

use reqwest::blocking::RequestBuilder;

use crate::support::chart::helm;
use crate::support::{Folder, Run, client, root, run};

pub struct Cluster {
    pub folder: Folder,
}

/// Polls until there is a value, with a long time limit because the node is emulated.
#[track_caller]
pub fn slowly<T>(event: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = poll() {
            println!("{:>4} s  {event}", start.elapsed().as_secs());
            return value;
        }
        assert!(start.elapsed() < Duration::from_mins(8), "gave up waiting for {event}");
        std::thread::sleep(Duration::from_secs(2));
    }
}

impl Cluster {
    pub fn start(cgroup: &str, proxy_mode: &str) -> Self {
        let cluster = Self { folder: Folder::new() };
        cluster.script("build", &[]).exits(0);
        let archive = cluster.folder.path("foghorn.tar");
        let mut image = Command::new(root().join("tests/node/foghorn-image"));
        image.arg(env!("CARGO_BIN_EXE_foghorn"));
        image.arg(concat!("localhost/foghorn:", env!("CARGO_PKG_VERSION")));
        assert!(image.stdout(std::fs::File::create(&archive).unwrap()).status().unwrap().success());
        print!(
            "{}",
            cluster.script("up", &["--cgroup", cgroup, "--proxy-mode", proxy_mode]).exits(0).stderr
        );
        cluster.script("import", &[&archive]).exits(0);
        cluster.apply("{apiVersion: v1, kind: Namespace, metadata: {name: foghorn, labels: {pod-security.kubernetes.io/enforce: restricted}}}").exits(0);
        cluster
    }

    /// Runs a subcommand of the `cluster` script.
    pub fn script(&self, verb: &str, args: &[&str]) -> Run {
        let mut script = Command::new(root().join("tests/node/cluster"));
        run(script.arg(verb).arg(self.folder.root()).args(args), "")
    }

    fn kubectl_given(&self, args: &[&str], input: &str) -> Run {
        let mut kubectl = Command::new("kubectl");
        kubectl.env("KUBECONFIG", self.folder.path("kubeconfig"));
        // kubectl treats input that starts with a brace as JSON.
        let input = if input.is_empty() { String::new() } else { format!("---\n{input}") };
        run(kubectl.env("KUBECACHEDIR", self.folder.path("cache")).args(args), &input)
    }

    /// Runs kubectl with arguments that hold no spaces.
    pub fn kubectl(&self, args: &str) -> Run {
        self.kubectl_given(&Vec::from_iter(args.split(' ')), "")
    }

    pub fn apply(&self, manifests: &str) -> Run {
        self.kubectl_given(&["apply", "--validate=false", "-f", "-"], manifests)
    }

    pub fn dry_run(&self, manifests: &str) -> Run {
        self.kubectl_given(&["create", "--dry-run=server", "-f", "-"], manifests)
    }

    /// Runs Helm, and waits for what it has made.
    pub fn helm(&self, verb: &str, args: &[&str]) -> Run {
        let kubeconfig = self.folder.path("kubeconfig");
        helm(verb, &[&["--kubeconfig", &kubeconfig, "--wait", "--timeout=8m"], args].concat())
    }

    /// A key of a ConfigMap or a Secret in Foghorn's namespace; empty if it is not there.
    pub fn key(&self, object: &str, key: &str) -> String {
        let object = self.kubectl(&format!("-n foghorn get {object} -o json")).exits(0).json();
        object["data"][key].as_str().unwrap_or_default().into()
    }

    /// Returns what one of the replicas serves at a path of its admin port.
    pub fn admin(&self, path: &str) -> String {
        let service = "/api/v1/namespaces/foghorn/services/foghorn:admin/proxy";
        self.kubectl(&format!("get --raw {service}{path}")).stdout
    }

    /// Returns a function that starts POST requests as a deployment tool would, with its own
    /// service account's token.
    pub fn deployer(&self) -> impl Fn(&str) -> RequestBuilder + Sync + use<> {
        self.kubectl("create serviceaccount deployer").exits(0);
        self.kubectl("create clusterrolebinding deployer --clusterrole=cluster-admin --serviceaccount=default:deployer").exits(0);
        let token = self.kubectl("create token deployer").exits(0).stdout;
        let url = self.kubectl("config view -o jsonpath={.clusters[0].cluster.server}").stdout;
        let client = client(&self.folder.read("run/pki/ca.crt")).build().unwrap();
        move |path| client.post(format!("{url}{path}")).bearer_auth(token.trim())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for args in
                ["get pods,events", "logs --prefix --tail=20 -l app.kubernetes.io/name=foghorn"]
            {
                println!("{}", self.kubectl(&format!("-n foghorn {args}")).stdout);
            }
        }
        self.script("down", &[]);
    }
}
