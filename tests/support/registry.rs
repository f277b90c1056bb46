//! A real OCI registry on loopback.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{Folder, Process, free_ports, tool};

/// The bcrypt hash of `open-sesame`.
const PASSWORD_HASH: &str = "$2y$05$foghornfoghornfoghorne1iuXtrpsLTinTkg/DjUx1wajVtWzSxm";

pub struct Registry {
    pub host: String,
    /// Holds `ca.crt` and a Docker `config.json` if it is private.
    pub folder: Folder,
    pub process: Process,
}

impl Registry {
    /// Starts a registry. A private one uses TLS with its own CA and requires a password. Otherwise
    /// it is open, over plain HTTP.
    pub fn start(private: bool) -> Option<Self> {
        let (program, folder, [port]) = (tool("docker-registry")?, Folder::new(), free_ports());
        let host = format!("127.0.0.1:{port}");
        let mut config = json!({"version": "0.1", "storage": {"filesystem": {"rootdirectory": folder.path("data")}}, "http": {"addr": host}});
        if private {
            let (authority, [certificate, key]) = super::issued("127.0.0.1");
            folder.write("ca.crt", authority);
            folder.write(
                "config.json",
                json!({"auths": {&host: {"auth": BASE64_STANDARD.encode("author:open-sesame")}}})
                    .to_string(),
            );
            config["http"]["tls"] = json!({"certificate": folder.write("tls.crt", certificate), "key": folder.write("tls.key", key)});
            config["auth"] = json!({"htpasswd": {"realm": "tests", "path": folder.write("users", format!("author:{PASSWORD_HASH}\n"))}});
        }
        let mut process = Process::start(
            Command::new(program).args(["serve", &folder.write("config.yml", config.to_string())]),
        );
        process.wait_for("the registry", |_| std::net::TcpStream::connect(&host).ok());
        Some(Self { host, folder, process })
    }
}
