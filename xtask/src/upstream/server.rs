//! Runs a temporary etcd and kube-apiserver on loopback, and queries them with kubectl.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Server {
    binaries: PathBuf,
    processes: Vec<(&'static str, Child)>,
    folder: TempDir,
}

impl Server {
    /// Starts the servers from a folder of binaries. `flags` are added to kube-apiserver's command
    /// line.
    pub fn start(binaries: &Path, flags: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut server = Self { binaries: binaries.into(), processes: Vec::new(), folder };
        let [store, peer, port] = free_ports()?;
        let [store, peer] = [store, peer].map(|port| format!("http://127.0.0.1:{port}"));
        server.spawn(
            "etcd",
            &[
                &format!("--listen-client-urls={store}"),
                &format!("--advertise-client-urls={store}"),
                &format!("--listen-peer-urls={peer}"),
                &format!("--initial-advertise-peer-urls={peer}"),
                &format!("--initial-cluster=default={peer}"),
                "--unsafe-no-fsync",
            ],
        )?;
        server.write_credentials(port)?;
        let required = [
            &format!("--etcd-servers={store}"),
            &format!("--secure-port={port}"),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-key-file=server.crt",
            "--service-account-signing-key-file=server.key",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--enable-aggregator-routing",
        ];
        server.spawn("kube-apiserver", &[&required, flags].concat())?;
        server.wait_until_ready()?;
        Ok(server)
    }

    pub fn get(&self, path: &str) -> Result<String> {
        let output = (self.command("kubectl"))
            .args(["--kubeconfig=kubeconfig", "--cache-dir=cache", "--request-timeout=60s"])
            .args(["get", "--raw", path])
            .output()
            .context("cannot run kubectl")?;
        ensure!(output.status.success(), "GET {path}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.binaries.join(program));
        // Variables such as ETCD_DATA_DIR and KUBE_FEATURE_* would change the results.
        command.current_dir(&self.folder).env_clear();
        command
    }

    fn log(&self, program: &str) -> PathBuf {
        self.folder.path().join(format!("{program}.log"))
    }

    fn spawn(&mut self, program: &'static str, arguments: &[&str]) -> Result<()> {
        let log = File::create(self.log(program))?;
        let child =
            self.command(program).args(arguments).stdout(log.try_clone()?).stderr(log).spawn();
        self.processes.push((program, child.with_context(|| format!("cannot run {program}"))?));
        Ok(())
    }

    fn write_credentials(&self, port: u16) -> Result<()> {
        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".into()])?;
        let url = format!("https://127.0.0.1:{port}");
        let kubeconfig = json!({
            "clusters": [{"name": "local", "cluster": {"server": url, "certificate-authority": "server.crt"}}],
            "users": [{"name": "admin", "user": {"token": "admin"}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "current-context": "local",
        });
        for (name, text) in [
            ("server.crt", serving.cert.pem()),
            ("server.key", serving.signing_key.serialize_pem()),
            ("tokens.csv", "admin,admin,admin,system:masters\n".into()),
            ("kubeconfig", kubeconfig.to_string()),
        ] {
            fs::write(self.folder.path().join(name), text)?;
        }
        Ok(())
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        let start = Instant::now();
        while let Err(error) = self.get("/readyz") {
            let ended = self.processes.iter_mut().find_map(|(program, child)| {
                child.try_wait().is_ok_and(|status| status.is_some()).then_some(*program)
            });
            if let Some(program) = ended {
                let log = fs::read_to_string(self.log(program))?;
                bail!("{program} ended: {}", log.lines().last().unwrap_or("it printed nothing"));
            }
            ensure!(start.elapsed() < PATIENCE, "the API server did not become ready: {error}");
            std::thread::sleep(Duration::from_millis(500));
        }
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for (_, child) in self.processes.iter_mut().rev() {
            // An error means that the process has already ended.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

fn free_ports() -> Result<[u16; 3]> {
    let bind = || TcpListener::bind("127.0.0.1:0");
    let (a, b, c) = (bind()?, bind()?, bind()?);
    Ok([a.local_addr()?.port(), b.local_addr()?.port(), c.local_addr()?.port()])
}
