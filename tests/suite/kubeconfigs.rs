//! Tests which cluster is contacted, and through which proxy.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Reply, Scripted, Server, assert_has, foghorn, issued, run};

/// `foghorn COMMAND` with this `KUBECONFIG`, and with no proxy of the developer's.
fn using(command: &str, kubeconfig: &str) -> Command {
    let mut program = foghorn();
    for name in ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"] {
        program.env_remove(name);
    }
    program.arg(command).env("KUBECONFIG", kubeconfig);
    program
}

/// Writes a copy of a server's kubeconfig with a change, and returns its path.
fn changed(server: &Scripted, name: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut config: Value = serde_json::from_str(&server.folder.read("kubeconfig")).unwrap();
    change(&mut config);
    server.folder.write(name, config.to_string())
}

#[test]
fn in_a_pod_a_kubeconfig_with_a_fault_does_not_lead_to_the_pods_own_cluster() {
    let server = Scripted::start(|_, _| None);
    let faulty = [
        server.folder.write("broken", "clusters: ["),
        server.folder.path("absent"),
        changed(&server, "no-context", |config| config["current-context"] = json!("gone")),
        changed(&server, "no-cluster", |config| config["clusters"] = json!([])),
    ];
    for file in &faulty {
        for command in ["audit", "serve"] {
            let mut in_pod = using(command, file);
            in_pod.envs([
                ("KUBERNETES_SERVICE_HOST", "127.0.0.1"),
                ("KUBERNETES_SERVICE_PORT", server.url.rsplit_once(':').unwrap().1),
                ("FOGHORN_LISTEN", "127.0.0.1:0"),
                ("FOGHORN_ADMIN_LISTEN", "127.0.0.1:0"),
                ("TMPDIR", env!("CARGO_TARGET_TMPDIR")),
            ]);
            let refused = run(&mut in_pod, "").exits(2);
            let output = format!("{}{}", refused.stdout, refused.stderr);
            assert_has(&output, file);
            assert!(!output.contains("in-cluster"), "{output}");
        }
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_list_of_kubeconfigs_may_name_missing_files() {
    let server = Scripted::start(|_, _| None);
    let list = [
        server.folder.path("absent"),
        server.folder.write("blank", "current-context: ''"),
        server.folder.path("kubeconfig"),
    ];
    run(&mut using("audit", &list.join(":")), "").exits(0);
    assert!(!server.requests().is_empty());
}

#[test]
fn a_server_on_loopback_is_not_reached_through_the_environments_proxy() {
    let (server, proxy) = (Scripted::start(|_, _| None), Scripted::start(|_, _| None));
    for no_proxy in ["", "example.test,"] {
        let mut audit = using("audit", &server.folder.path("kubeconfig"));
        run(audit.env("HTTPS_PROXY", &proxy.url).env("NO_PROXY", no_proxy), "").exits(0);
    }
    assert!(proxy.requests().is_empty());
}

/// Takes a SOCKS 5 request for an IPv4 address, and joins the client to `server`.
fn relay(mut client: TcpStream, server: &str) -> io::Result<()> {
    client.read_exact(&mut [0; 3])?;
    client.write_all(&[5, 0])?;
    client.read_exact(&mut [0; 10])?;
    client.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0])?;
    let mut server = TcpStream::connect(server)?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    std::thread::spawn(move || io::copy(&mut from, &mut to));
    io::copy(&mut server, &mut client)?;
    client.shutdown(Shutdown::Write)
}

/// The address of a SOCKS proxy that leads only to this server, and a message for each of its clients.
fn socks_proxy(server: &Scripted) -> (String, Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, clients)) = (listener.local_addr().unwrap().to_string(), channel());
    let server = server.url.replace("http://", "");
    std::thread::spawn(move || {
        for client in listener.incoming().map_while(Result::ok) {
            let server = server.clone();
            sender.send(()).unwrap();
            std::thread::spawn(move || relay(client, &server));
        }
    });
    (address, clients)
}

#[test]
fn a_kubeconfigs_socks_proxy_is_used_whatever_no_proxy_says() {
    let server = Scripted::start(|_, _| None);
    let (address, clients) = socks_proxy(&server);
    let audit = |url: String| {
        let file = changed(&server, "socks", |config| {
            config["clusters"][0]["cluster"]["proxy-url"] = json!(url);
        });
        run(using("audit", &file).env("NO_PROXY", "127.0.0.1,"), "")
    };
    audit(format!("socks5://{address}")).exits(0);
    assert!(clients.try_iter().count() >= server.requests().len());

    let refusal = audit(format!("socks5://me:hush@{address}")).exits(2).stderr;
    assert_has(&refusal, "cannot log in to a SOCKS proxy");
    assert!(!refusal.contains("hush"));
}

#[test]
fn a_version_1_client_certificate_is_named_with_the_way_round() {
    let server = Scripted::start(|_, _| None);
    let (authority, [certificate, key]) = issued("admin");
    let body: String = certificate.lines().filter(|line| !line.starts_with('-')).collect();
    let mut der = BASE64_STANDARD.decode(body).unwrap();
    let version = der.windows(5).position(|bytes| bytes == [0xa0, 3, 2, 1, 2]).unwrap();
    der[version + 4] = 0;
    let old = format!(
        "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        BASE64_STANDARD.encode(der)
    );
    let audit = |certificate: &str| {
        let file = changed(&server, "certified", |config| {
            config["clusters"][0]["cluster"]["certificate-authority-data"] =
                json!(BASE64_STANDARD.encode(&authority));
            config["users"][0]["user"] = json!({
                "client-certificate-data": BASE64_STANDARD.encode(certificate),
                "client-key-data": BASE64_STANDARD.encode(&key),
            });
        });
        run(&mut using("audit", &file), "")
    };
    audit(&certificate).exits(0);
    let refusal = audit(&old).exits(2).stderr;
    assert_has(&refusal, "X.509 v1");
    assert_has(&refusal, "kubectl create token");
}

#[test]
fn the_help_of_serve_says_when_no_cluster_is_read() {
    let help = |command: &str| {
        let text = run(foghorn().args([command, "--help"]), "").exits(0).stdout;
        Vec::from_iter(text.split_whitespace()).join(" ")
    };
    assert_has(help("serve"), "[default: none, and no cluster is read;");
    assert_has(help("audit"), "[default: as for kubectl");
}

#[test]
fn a_server_that_emulates_a_release_is_at_that_release() {
    let cluster = Scripted::start(|path, _| {
        let version =
            json!({"gitVersion": "v1.35.1", "emulationMajor": "1", "emulationMinor": "33"});
        (path == "/version").then_some(Reply::Json(200, version))
    });
    let report = cluster.audit(&["--target", "1.35"]).exits(0).json();
    assert_eq!(report["targets"], json!(["1.34", "1.35"]));
    assert_eq!(report["plan"][0]["from"], "1.33");
    let server = Server::start(&["--kubeconfig", &cluster.folder.path("kubeconfig")]);
    assert_eq!(server.policies()["cluster"], "1.33");
}
