//! The server under more than it can take: it makes clients wait, sheds or hangs up, and goes on answering.

use std::io::{BufRead, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::operations::offender;
use crate::support::{
    Folder, Process, Server, assert_has, client, eventually, foghorn, free_ports, issued,
    probe_file, probe_object, review,
};

#[test]
fn a_stuck_policy_starves_neither_the_others_nor_the_probes() {
    let server = Server::start(&["--policy", probe_file()]);
    std::thread::scope(|scope| {
        let stuck: Vec<_> = (0..80)
            .map(|_| scope.spawn(|| server.ask(&review(probe_object(json!({"do": "loop"}))))))
            .collect();
        while stuck.iter().any(|request| !request.is_finished()) {
            assert!(
                server.ask(&offender())["warnings"][0]
                    .as_str()
                    .unwrap()
                    .starts_with("kube-proxy/ipvs-mode")
            );
            assert_eq!(server.get("/readyz").status(), 200);
        }
        let answers: Value =
            stuck.into_iter().map(|request| request.join().unwrap()["warnings"].take()).collect();
        assert_has(answers, "policy probe is overloaded");
    });
}

#[test]
fn idle_connections_and_oversized_bodies_leave_honest_requests_answered() {
    let most = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: most, maximum: most },
    );
    let server = Server::start(&[]);
    let _idle: Vec<_> = (0..1000).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    let huge = bytes::Bytes::from(vec![b' '; 9 << 20]);
    std::thread::scope(|scope| {
        // The server may hang up before the client has finished sending.
        let flood = || {
            (0..20).all(|_| {
                server
                    .client
                    .post(server.url("/validate"))
                    .body(huge.clone())
                    .send()
                    .map_or(true, |answer| answer.status() == 413)
            })
        };
        let floods: Vec<_> = (0..8).map(|_| scope.spawn(flood)).collect();
        (0..100).for_each(|_| assert_has(&server.ask(&offender())["warnings"], "ipvs"));
        assert!(floods.into_iter().all(|flood| flood.join().unwrap()));
    });
}

/// An upload that stops just short of its 7 MiB.
fn stalled_upload(server: &Server) -> impl Write + use<> {
    let mut stream = crate::support::tls_stream(server);
    let head = format!(
        "POST /validate?timeout=30s HTTP/1.1\r\nHost: a\r\nContent-Length: {}\r\n\r\n",
        7 << 20
    );
    stream.write_all(&[head.into_bytes(), vec![b' '; (7 << 20) - 1]].concat()).unwrap();
    stream
}

fn padded(bytes: usize) -> Value {
    let mut review = offender();
    review["request"]["object"]["padding"] = json!("x".repeat(bytes));
    review
}

#[test]
fn stalled_uploads_keep_no_smaller_review_from_being_judged() {
    let server = Server::start(&[]);
    let _stalled = [(); 13].map(|()| stalled_upload(&server));
    for bytes in [200_000, 1 << 20] {
        assert_has(&server.ask(&padded(bytes))["warnings"], "ipvs");
    }
}

#[test]
fn more_megabytes_than_there_is_room_for_wait_and_are_all_judged_on_either_http_version() {
    let (server, body) = (Server::start(&[]), bytes::Bytes::from(padded(1 << 20).to_string()));
    // With 5 MiB left, most have to wait.
    let _stalled = [(); 13].map(|()| stalled_upload(&server));
    for client in [
        server.client.clone(),
        client(&server.certificate).http2_prior_knowledge().build().unwrap(),
    ] {
        let ask = || client.post(server.url("/validate?timeout=30s")).body(body.clone()).send();
        std::thread::scope(|scope| {
            for _ in 0..24 {
                scope.spawn(|| assert_has(ask().unwrap().text().unwrap(), "ipvs-mode"));
            }
        });
    }
}

#[test]
fn two_megabytes_of_dense_embedded_yaml_are_judged_at_once() {
    let server = Server::start(&["--target=1.35"]);
    let config = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\nmore:\n";
    std::thread::scope(|scope| {
        for dense in [format!("  [{}0]", "0,".repeat(500_000)), "- {a: b}\n".repeat(110_000)] {
            let data = json!({"config": format!("{config}{dense}")});
            let review = review(json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data}));
            let server = &server;
            scope.spawn(move || {
                let warnings = server.ask_at("/validate?timeout=30s", &review)["warnings"].take();
                assert_has(&warnings[0], "ipvs-mode");
            });
        }
    });
}

#[test]
fn a_quick_policy_that_meets_a_slow_object_still_has_all_its_time() {
    let server = Server::start(&["--policy", probe_file()]);
    (0..20).for_each(|_| assert_has(server.ask(&review(probe_object(json!({})))), "probe/obey"));
    assert_has(server.ask(&review(probe_object(json!({"do": "loop"})))), "the time limit of 1 s");
}

#[test]
fn a_body_that_finds_no_room_in_time_is_shed_by_on_policy_error_but_never_wedges_a_cluster() {
    let folder = Folder::new();
    let config =
        |choice: &str| format!("onPolicyError: {choice}\nexempt: {{namespaces: [spared]}}");
    let server = Server::start(&["--config", &folder.write("foghorn.yaml", config("allow"))]);
    let large = review(json!({"kind": "ConfigMap", "data": {"padding": "x".repeat(6 << 20)}}));
    {
        // They hold 91 of the 96 MiB.
        let _stalled = [(); 13].map(|()| stalled_upload(&server));
        let answer_when_shed = |key: &str, value: Value| {
            let mut review = large.clone();
            let object = review["request"].as_object_mut().unwrap().remove("object").unwrap();
            (review["request"][key], review["request"]["object"]) = (value, object);
            server.ask_at("/validate?timeout=2s", &review)
        };
        assert_has(
            &answer_when_shed("operation", json!("CREATE"))["warnings"],
            "Foghorn is overloaded",
        );
        server.logs("a review was shed");
        assert_has(&server.ask(&offender())["warnings"], "ipvs");
        server.reloads_after(|| folder.write("foghorn.yaml", config("deny")));
        assert_has(
            &answer_when_shed("operation", json!("CREATE"))["status"],
            "Foghorn is overloaded",
        );
        for (key, value) in [
            ("operation", json!("UPDATE")),
            ("namespace", json!("spared")),
            ("subResource", json!("status")),
            ("userInfo", json!({"username": "system:node:a"})),
            ("userInfo", json!({"username": "system:serviceaccount:shop:operator"})),
        ] {
            assert_eq!(answer_when_shed(key, value)["allowed"], true, "{key}");
        }
        assert_has(server.get("/metrics").text().unwrap(), "{outcome=\"shed\"} 7\n");
    }
    eventually("room", || (server.ask(&large)["allowed"] == true).then_some(()));
}

#[test]
fn more_large_reviews_than_cores_take_turns_and_each_is_judged_whole() {
    let server = Server::start(&["--target=1.35", "--fail-on=warning"]);
    let mut create = offender();
    create["request"]["object"]["padding"] = json!("x\n".repeat(100 << 10));
    // An update takes a second turn, for the old object.
    let mut update = create.clone();
    update["request"]["operation"] = json!("UPDATE");
    update["request"]["oldObject"] = create["request"]["object"].clone();
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| {
        for _ in 0..2 * cores.min(16) {
            scope.spawn(|| assert_has(&server.ask(&create)["status"], "ipvs"));
            scope.spawn(|| assert_has(&server.ask(&update)["warnings"], "ipvs"));
        }
    });
}

#[test]
fn headers_may_take_32_kib() {
    let server = Server::start(&[]);
    for (kib, status) in [(31, "200"), (33, "431")] {
        let mut stream = TcpStream::connect(&server.admin).unwrap();
        let head = format!("GET /livez HTTP/1.1\r\nHost: a\r\nPadding: {}", "x".repeat(kib << 10));
        let ending = if status == "200" { "\r\n\r\n" } else { "" };
        stream.write_all((head + ending).as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        assert_eq!(str::from_utf8(&line).unwrap(), format!("HTTP/1.1 {status}"));
    }
}

#[test]
fn idle_and_slow_clients_are_hung_up_on() {
    let server = Server::start(&["--idle-seconds=1"]);
    for opening in ["", "GET /livez HTTP/1.1\r\nHost: slow"] {
        let mut stream = TcpStream::connect(&server.admin).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    let mut slow = crate::support::tls_stream(&server);
    slow.write_all(
        b"POST /validate?timeout=1s HTTP/1.1\r\nHost: slow\r\nContent-Length: 10\r\n\r\n{",
    )
    .unwrap();
    let mut status = [0; 12];
    slow.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 408");
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_review() {
    let ([port], folder) = (free_ports(), Folder::new());
    let (trusted, [certificate, key]) = issued("127.0.0.1");
    let mut command = foghorn();
    command.args(["serve", "--admin-listen=127.0.0.1:0", &format!("--listen=127.0.0.1:{port}")]);
    command.args([
        "--tls-cert",
        &folder.write("tls.crt", certificate),
        "--tls-key",
        &folder.write("tls.key", key),
    ]);
    let (log, writer) = std::io::pipe().unwrap();
    let _server = Process::start_logging_to(&mut command, writer);
    let (client, mut review) = (client(&trusted).build().unwrap(), offender());
    // The uid is logged, so a hundred of these overfill the pipe and the server's own buffer.
    review["request"]["uid"] = json!("u".repeat(32 << 10));
    let ask = || client.post(format!("https://127.0.0.1:{port}/validate")).json(&review).send();
    eventually("the server", || ask().ok());
    (0..100).for_each(|_| assert_has(ask().unwrap().text().unwrap(), "ipvs"));
    let mut lines = std::io::BufReader::new(log).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("log lines were dropped")));
}
