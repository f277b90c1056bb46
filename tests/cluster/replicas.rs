//! Server processes run as the chart would run them, behind a stand-in for the Service's load balancer.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{ControlPlane, Server, foghorn};

pub const WEBHOOKS: &str =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/foghorn";

/// A key of the managed Secret; empty if it is not there.
pub fn secret(plane: &ControlPlane, key: &str) -> String {
    let data = &plane.get("/api/v1/namespaces/foghorn/secrets/foghorn-tls")["data"];
    String::from_utf8(BASE64_STANDARD.decode(data[key].as_str().unwrap_or_default()).unwrap())
        .unwrap()
}

/// Returns the command for one of the release's pod templates, with its service account's token,
/// and with folders for its volumes.
pub fn command(plane: &ControlPlane, pod: &Value) -> std::process::Command {
    let account = pod["serviceAccountName"].as_str().unwrap();
    let token =
        plane.kubectl(&["create", "token", account, "--namespace=foghorn"], "").exits(0).stdout;
    let config = plane.get("/api/v1/namespaces/foghorn/configmaps/foghorn");
    for (name, text) in config["data"].as_object().unwrap() {
        plane.folder.write(&format!("config/{name}"), text.as_str().unwrap());
    }
    std::fs::create_dir_all(plane.folder.path("policies/0")).unwrap();
    let args = pod["containers"][0]["args"].as_array().unwrap().iter();
    let mut command = foghorn();
    command.args(
        args.map(|arg| arg.as_str().unwrap().replace("/etc/foghorn/", &plane.folder.path(""))),
    );
    command.args(["--kubeconfig", &plane.kubeconfig_for(account, token.trim())]);
    command
}

/// Starts two replicas at the same moment, so that they race to create the certificate.
pub fn start(plane: &ControlPlane, variables: &[(&str, &str)]) -> [Server; 2] {
    let pod = &plane.get("/apis/apps/v1/namespaces/foghorn/deployments/foghorn")["spec"]["template"]
        ["spec"];
    let commands = [(); 2].map(|()| command(plane, pod));
    std::thread::scope(|scope| {
        let starting = commands.map(|mut command| {
            scope.spawn(move || {
                Server::start_with(command.envs(variables.iter().copied()), |_| Some(String::new()))
            })
        });
        starting.map(|replica| replica.join().unwrap())
    })
}

/// The addresses that new connections go to, in turn.
pub type Endpoints = Arc<Mutex<Vec<String>>>;

/// Points the Service and the webhooks at a balancer on loopback. The API server still verifies the
/// Service's name, and speaks HTTP/1.1.
pub fn route(plane: &ControlPlane, replicas: &[Server]) -> Endpoints {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let endpoints = Endpoints::new(
        replicas.iter().map(|replica| replica.address.clone()).collect::<Vec<_>>().into(),
    );
    let ready = endpoints.clone();
    std::thread::spawn(move || {
        for (turn, client) in listener.incoming().map_while(Result::ok).enumerate() {
            let ready = ready.lock().unwrap();
            let Some(Ok(server)) = ready.get(turn % ready.len().max(1)).map(TcpStream::connect)
            else {
                continue;
            };
            for (mut from, mut to) in
                [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
            {
                to.set_nodelay(true).unwrap();
                std::thread::spawn(move || {
                    (std::io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write))
                });
            }
        }
    });
    let external = json!({"spec": {"type": "ExternalName", "externalName": "localhost", "clusterIP": "", "clusterIPs": null, "ipFamilies": null, "ipFamilyPolicy": null}});
    plane
        .kubectl(
            &[
                "patch",
                "service/foghorn",
                "--namespace=foghorn",
                "--type=merge",
                "-p",
                &external.to_string(),
            ],
            "",
        )
        .exits(0);
    let hooks = plane.get(WEBHOOKS)["webhooks"].as_array().unwrap().len();
    let ports: Value = (0..hooks).map(|index| json!({"op": "replace", "path": format!("/webhooks/{index}/clientConfig/service/port"), "value": port})).collect();
    plane
        .kubectl(
            &[
                "patch",
                "validatingwebhookconfiguration/foghorn",
                "--type=json",
                "-p",
                &ports.to_string(),
            ],
            "",
        )
        .exits(0);
    endpoints
}
