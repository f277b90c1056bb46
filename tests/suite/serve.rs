//! The server as a process and as HTTP.

use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{
    Folder, Server, assert_has, eventually, foghorn, probe_file, probe_object, review, run, tool,
};

#[test]
fn the_printed_curl_line_works() {
    let Some(_) = tool("curl") else { return };
    let server = Server::start(&[]);
    let output = server.process.output();
    let line = output.lines().find(|line| line.starts_with("curl ")).unwrap();
    let answer =
        run(Command::new("sh").args(["-c", line]).env("no_proxy", "*"), "").exits(0).json();
    assert_has(&answer["response"]["warnings"], "kube-proxy/ipvs-mode");
}

#[test]
fn a_body_that_is_not_a_review_is_refused_with_the_cause() {
    let server = Server::start(&[]);
    let bare = r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview""#;
    let table: [(Vec<u8>, &str); 7] = [
        (b"".into(), "EOF"),
        (b"\xff".into(), "not UTF-8"),
        (b"42".into(), "expected kind AdmissionReview"),
        (br#"{"apiVersion": "v1", "kind": "Pod"}"#.into(), r#"found "Pod""#),
        (format!("{bare}}}").into(), "no `request`"),
        (format!(r#"{bare}, "request": {{}}}}"#).into(), "no `request.uid`"),
        (format!("{bare},").into(), "line 1 column"),
    ];
    for (body, cause) in table {
        let response = server.post("/validate", body);
        assert_eq!(response.status(), 400);
        assert_has(response.text().unwrap(), cause);
    }
    assert_has(
        server.post("/validate/banana", review(json!({})).to_string()).text().unwrap(),
        "`banana` is not a release",
    );
    assert_eq!(server.post("/mutate", "").status(), 404);
}

#[test]
fn an_odd_object_still_gets_an_answer() {
    let server = Server::start(&[]);
    let odd_pod = json!({"kind": "Pod", "apiVersion": "v1", "metadata": 1, "spec": {"containers": [1, null], "tolerations": "x", "volumes": [[]]}});
    for object in [Value::Null, json!(1), json!([]), json!({}), json!({"kind": 5}), odd_pod] {
        assert_eq!(server.ask(&review(object))["allowed"], true);
    }
}

#[test]
fn nesting_may_be_256_deep() {
    let server = Server::start(&["--policy", probe_file()]);
    let answer = |depth: usize| {
        let nested = format!("{}{}", "[".repeat(depth - 2), "]".repeat(depth - 2));
        let body =
            review(probe_object(json!({"deep": "HERE"}))).to_string().replace("\"HERE\"", &nested);
        server.post("/validate", body).json::<Value>().unwrap()["response"].take()
    };
    assert_eq!(answer(256)["allowed"], false);
    for depth in [257, 1_000_000] {
        assert_eq!(answer(depth)["uid"], "u-1");
        assert_has(&answer(depth)["warnings"], "nesting is deeper than the limit of 256");
    }
}

#[test]
fn a_body_may_be_8_mib() {
    let server = Server::start(&[]);
    let mut body = review(json!({})).to_string();
    body += &" ".repeat((8 << 20) - body.len());
    assert_eq!(server.post("/validate", body.clone()).status(), 200);
    // Chunked, so that the server learns the size only by reading.
    let refused =
        server.post("/validate", reqwest::blocking::Body::new(std::io::Cursor::new(body + " ")));
    assert_eq!(refused.status(), 413);
    assert_has(refused.text().unwrap(), "limit of 8 MiB");
}

#[test]
fn an_over_long_body_gets_413_on_http_2_too() {
    let Some(curl) = tool("curl") else { return };
    let (server, folder) = (Server::start(&[]), Folder::new());
    let (trusted, body) =
        (folder.write("ca.crt", &server.certificate), folder.write("body", " ".repeat(12 << 20)));
    // With a declared length, and without.
    for upload in [["--data-binary", &format!("@{body}")], ["--upload-file", "-"]] {
        let mut post = Command::new(&curl);
        post.args(["-sS", "--noproxy", "*", "--http2", "-XPOST", "--cacert", &trusted]);
        post.args(["-w", "%{http_version} %{http_code}", &server.url("/validate")]).args(upload);
        let stdout = run(&mut post, folder.read("body")).exits(0).stdout;
        assert_has(stdout, "limit of 8 MiB\n2 413");
    }
}

#[test]
fn requests_prolong_a_drain_up_to_its_limit() {
    let mut server = Server::start(&["--drain-seconds=4", "--drain-limit-seconds=9"]);
    let (start, mut answered) = (Instant::now(), Duration::ZERO);
    server.process.signal(Signal::TERM);
    let code = eventually("the exit", || {
        let request = server.client.post(server.url("/validate")).json(&review(json!({})));
        answered = request.send().map_or(answered, |_| start.elapsed());
        server.process.exit_code()
    });
    assert!(code == 0 && answered > Duration::from_secs(6), "{code} after {answered:?}");
}

#[test]
fn check_config_fails_for_what_a_running_server_would_refuse() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.write("baseline.json", "[");
    let check = |config: &str, args: &[&str]| {
        let config = folder.write("foghorn.yaml", config);
        let flags = ["serve", "--check-config", "--skip-broken-policies", "--config", &config];
        folder.foghorn(&[&flags, args].concat())
    };
    check("targets: [next]\nrules: {probe/obey: off}", &["--policy", probe_file()]).exits(0);
    // The policy may not be deployed yet, or its registry may be down.
    for source in ["empty", "missing.wasm"] {
        check("rules: {mine/rule: off}", &["--policy", source]).exits(0);
    }
    for (config, args, cause) in [
        ("rules: {kube-proxy/ipvs-mod: off}", &[][..], "did you mean `kube-proxy/ipvs-mode`"),
        ("rules: {kube-proxy/ipvs-mod: off}", &["--policy=empty"], "did you mean"),
        ("rules: {prob/obey: off}", &["--policy", probe_file()], "did you mean `probe/obey`"),
        ("targets: [banana]", &[], "`banana` is not a release"),
        ("policies: {settings: {custom: {rule: []}}}", &[], "foghorn.yaml:1"),
        ("{}", &["--baseline=baseline.json"], "baseline.json"),
        ("{}", &["--client-ca=baseline.json"], "--client-ca"),
    ] {
        assert_has(check(config, args).exits(2).stderr, cause);
    }
}

#[test]
fn on_sigterm_it_turns_unready_answers_on_and_exits_cleanly() {
    let mut server = Server::start(&["--drain-seconds", "600"]);
    assert_eq!(
        (server.get("/livez").status().as_u16(), server.get("/readyz").status().as_u16()),
        (200, 200)
    );
    server.process.signal(Signal::TERM);
    eventually("unreadiness", || (server.get("/readyz").status() == 503).then_some(()));
    let response = server.post("/validate", review(json!({})).to_string());
    assert_eq!(
        (response.status().as_u16(), response.headers()["connection"].to_str().unwrap()),
        (200, "close")
    );
    server.process.signal(Signal::INT);
    assert_eq!(eventually("the exit", || server.process.exit_code()), 0);
}

#[test]
fn a_request_in_flight_at_sigterm_is_answered() {
    let server = Server::start(&["--policy", probe_file()]);
    let (body, mut writer) = std::io::pipe().unwrap();
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| {
            server.post("/validate", reqwest::blocking::Body::new(body)).json::<Value>().unwrap()
        });
        // This is more than the socket buffers hold, so the server must be reading it by the time
        // this returns.
        std::io::Write::write_all(&mut writer, &vec![b' '; 7 << 20]).unwrap();
        server.process.signal(Signal::TERM);
        server.logs("draining");
        std::io::Write::write_all(
            &mut writer,
            review(probe_object(json!({}))).to_string().as_bytes(),
        )
        .unwrap();
        drop(writer);
        assert_eq!(asking.join().unwrap()["response"]["allowed"], false);
    });
}

#[test]
fn a_given_certificate_is_served_and_a_bad_one_stops_start_up() {
    let folder = Folder::new();
    let [made, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let tls = [
        "serve",
        "--tls-cert",
        &folder.write("tls.crt", made.cert.pem()),
        "--tls-key",
        &folder.write("tls.key", made.signing_key.serialize_pem()),
    ];
    let server = Server::start_with(foghorn().args(tls), |_| Some(made.cert.pem()));
    assert_eq!(server.ask(&review(json!({})))["allowed"], true);
    assert_has(
        folder.foghorn(&["serve", "--listen", &server.address]).exits(2).stderr,
        "choose another address with --listen",
    );
    folder.write("tls.key", other.signing_key.serialize_pem());
    assert_has(folder.foghorn(&tls).exits(2).stderr, "the key does not match the certificate");
}
