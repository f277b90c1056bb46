//! The servers that are compared.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Process, Server, client, free_ports, issued, root, tool};

pub struct Contender {
    pub address: String,
    pub path: &'static str,
    pub trusted: String,
    pub process: Process,
}

pub fn rego() -> String {
    root().join("tests/bench/headline.rego").display().to_string()
}

impl Contender {
    /// Starts Foghorn with every built-in policy, unless `args` say otherwise. Its log is on, and
    /// goes to a file.
    pub fn foghorn(args: &[&str]) -> Self {
        let Server { address, certificate, process, .. } = Server::start(args);
        Self { address, path: "/validate?timeout=10s", trusted: certificate, process }
    }

    /// Starts Foghorn with no policies. It parses each review, and allows it because its user is
    /// exempt.
    pub fn empty(folder: &Folder) -> Self {
        let config = folder.write("empty.yaml", "exempt: {users: [admin]}");
        Self::foghorn(&["--no-builtin", "--target=1.35", "--config", &config])
    }

    pub fn opa(folder: &Folder) -> Self {
        let ((trusted, [certificate, key]), [port]) = (issued("127.0.0.1"), free_ports());
        let address = format!("127.0.0.1:{port}");
        let mut command = Command::new(tool("opa").unwrap());
        command.args([
            "run",
            "--server",
            "--skip-version-check",
            "--log-level=error",
            "--addr",
            &address,
            &rego(),
        ]);
        command.args([
            "--tls-cert-file",
            &folder.write("opa.crt", certificate),
            "--tls-private-key-file",
            &folder.write("opa.key", key),
        ]);
        let mut process = Process::start(&mut command);
        process.wait_for("OPA", |_| {
            client(&trusted).build().unwrap().get(format!("https://{address}/health")).send().ok()
        });
        Self { address, path: "/", trusted, process }
    }

    pub fn url(&self) -> String {
        format!("https://{}{}", self.address, self.path.split('?').next().unwrap())
    }

    /// Returns whether the server allows a review, and whether it warns.
    pub fn verdict(&self, review: &Value) -> (bool, bool) {
        let answer: Value = client(&self.trusted)
            .build()
            .unwrap()
            .post(self.url())
            .json(review)
            .send()
            .unwrap()
            .json()
            .unwrap();
        (
            answer["response"]["allowed"].as_bool().unwrap(),
            answer["response"]["warnings"][0].is_string(),
        )
    }
}
