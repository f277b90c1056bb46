//! A throwaway etcd and kube-apiserver on loopback. No controllers run.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reqwest::Method;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};

use super::{Folder, Process, Run, client, free_ports, run, tool};

const TOKEN: &str = "admin-token";

/// Control planes start one at a time, because starting one keeps two cores busy.
static TURN: Mutex<()> = Mutex::new(());

pub struct ControlPlane {
    pub url: String,
    /// An administrator's kubeconfig file.
    pub kubeconfig: String,
    pub folder: Folder,
    /// The server's certificate, in PEM.
    pub certificate: String,
    client: Client,
    kubectl: PathBuf,
    command: Command,
    api_server: Option<Process>,
    _etcd: Process,
    turn: Option<MutexGuard<'static, ()>>,
}

impl ControlPlane {
    /// Starts one with more kube-apiserver flags. None, and the test is skipped, if a program is missing.
    pub fn start(flags: &[&str]) -> Option<Self> {
        Self::start_from(tool("kube-apiserver")?, flags)
    }

    /// The same, with a given kube-apiserver.
    pub fn start_from(api_server: PathBuf, flags: &[&str]) -> Option<Self> {
        let (etcd, kubectl) = (tool("etcd")?, tool("kubectl")?);
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Folder::new();
        let [store, peer, port] = free_ports();
        let (store, peer) =
            (format!("http://127.0.0.1:{store}"), format!("http://127.0.0.1:{peer}"));
        let etcd = Process::start(Command::new(etcd).args([
            format!("--data-dir={}", folder.path("etcd")),
            format!("--listen-client-urls={store}"),
            format!("--advertise-client-urls={store}"),
            format!("--listen-peer-urls={peer}"),
            format!("--initial-advertise-peer-urls={peer}"),
            format!("--initial-cluster=default={peer}"),
            "--unsafe-no-fsync".into(),
        ]));

        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let (certificate, signer) = (serving.cert.pem(), rcgen::KeyPair::generate().unwrap());
        let mut command = Command::new(api_server);
        command.args([
            format!("--etcd-servers={store}"),
            format!("--secure-port={port}"),
            format!("--tls-cert-file={}", folder.write("ca.crt", &certificate)),
            format!(
                "--tls-private-key-file={}",
                folder.write("server.key", serving.signing_key.serialize_pem())
            ),
            format!(
                "--token-auth-file={}",
                folder.write("tokens.csv", format!("{TOKEN},admin,admin,system:masters\n"))
            ),
            format!(
                "--service-account-key-file={}",
                folder.write("accounts.pub", signer.public_key_pem())
            ),
            format!(
                "--service-account-signing-key-file={}",
                folder.write("accounts.key", signer.serialize_pem())
            ),
        ]);
        command.args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
        ]);
        command.args([
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.96.0.0/16",
            // Otherwise the server dials the cluster IP of a webhook's or an aggregated API's
            // Service, which is not on loopback. With this it looks for endpoints, and finds none.
            "--enable-aggregator-routing",
        ]);
        command
            .args([
                "--authorization-mode=Node,RBAC",
                "--disable-admission-plugins=ServiceAccount",
                "--allow-privileged",
            ])
            .args(flags);

        let (url, client) =
            (format!("https://127.0.0.1:{port}"), client(&certificate).build().unwrap());
        let kubeconfig = String::new();
        let mut plane = Self {
            url,
            kubeconfig,
            folder,
            certificate,
            client,
            kubectl,
            command,
            api_server: None,
            _etcd: etcd,
            turn: Some(turn),
        };
        plane.kubeconfig = plane.kubeconfig_for("admin", TOKEN);
        plane.start_api_server();
        Some(plane)
    }

    /// Allows another control plane to start while this one is running.
    pub fn make_room(&mut self) {
        self.turn = None;
    }

    /// Writes a kubeconfig file for a token, and returns its path.
    pub fn kubeconfig_for(&self, name: &str, token: &str) -> String {
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": {"server": self.url, "certificate-authority": self.folder.path("ca.crt")}}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": name}}],
            "current-context": "local",
        });
        self.folder.write(&format!("{name}.kubeconfig"), config.to_string())
    }

    pub fn stop_api_server(&mut self) {
        self.api_server = None;
    }

    /// Replaces the API server with another release's, on the same etcd and the same address.
    pub fn upgrade_to(&mut self, api_server: PathBuf) {
        self.stop_api_server();
        let mut command = Command::new(api_server);
        command.args(self.command.get_args());
        self.command = command;
        self.start_api_server();
    }

    pub fn start_api_server(&mut self) {
        let mut process = Process::start(&mut self.command);
        let is_up = |path| {
            self.request(Method::GET, path)
                .send()
                .is_ok_and(|response| response.status().is_success())
        };
        process.wait_for("the API server to be ready", |_| {
            (is_up("/readyz") && is_up("/api/v1/namespaces/default")).then_some(())
        });
        self.api_server = Some(process);
    }

    /// A request as the administrator.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url)).bearer_auth(TOKEN)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.request(Method::GET, path).send().unwrap().error_for_status().unwrap().json().unwrap()
    }

    /// Its release, such as `1.34`.
    pub fn release(&self) -> String {
        let version = self.get("/version");
        version["gitVersion"]
            .as_str()
            .unwrap()
            .trim_start_matches('v')
            .split('.')
            .take(2)
            .collect::<Vec<_>>()
            .join(".")
    }

    /// Runs kubectl as the administrator.
    pub fn kubectl(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut kubectl = Command::new(&self.kubectl);
        run(
            kubectl
                .args(["--kubeconfig", &self.kubeconfig, "--cache-dir", &self.folder.path("cache")])
                .args(args),
            input,
        )
    }

    /// `kubectl apply`.
    pub fn apply(&self, manifests: impl AsRef<[u8]>) -> Run {
        self.kubectl(&["apply", "--validate=false", "-f", "-"], manifests)
    }
}
