//! Tests the answers to reviews, and the requests that are never denied.

use serde_json::{Value, json};

use crate::support::{
    Folder, Server, assert_has, client, fixture, probe_file, probe_object, review, rows,
};

pub fn configured(config: &str, args: &[&str]) -> (Server, Folder) {
    let folder = Folder::new();
    let config = folder.write("foghorn.yaml", config);
    (Server::start(&[&["--policy", probe_file(), "--config", &config], args].concat()), folder)
}

/// A review of a probe with some fields of the request replaced.
pub fn request(spec: Value, fields: Value) -> Value {
    let mut review = review(probe_object(spec));
    review["request"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    review
}

pub fn outcome(answer: &Value) -> &'static str {
    match (
        answer["allowed"] == true,
        answer["warnings"].is_array(),
        answer["auditAnnotations"]["findings"].is_string(),
    ) {
        (false, ..) => "denied",
        (true, true, _) => "warned",
        (true, false, true) => "audited",
        (true, false, false) => "silent",
    }
}

#[test]
fn real_reviews_get_their_answers_over_both_protocols() {
    let server = Server::start(&[]);
    let http2 = client(&server.certificate).http2_prior_knowledge().build().unwrap();
    for (client, version) in
        [(&server.client, reqwest::Version::HTTP_11), (&http2, reqwest::Version::HTTP_2)]
    {
        for row in rows(&fixture("reviews/expected.tsv")) {
            let body = std::fs::read(fixture("reviews").join(&row[0])).unwrap();
            let response = client
                .post(server.url(&format!("/validate/{}?timeout=10s", row[1])))
                .body(body)
                .send()
                .unwrap();
            assert_eq!(response.version(), version);
            let answer = response.json::<Value>().unwrap()["response"].take();
            assert_eq!(answer["allowed"], row[2] == "yes", "{row:?}: {answer}");
            assert!(
                row[3] == "any" || answer["warnings"].is_array() == (row[3] == "yes"),
                "{row:?}: {answer}"
            );
        }
    }
}

#[test]
fn each_target_acts_in_its_own_mode() {
    let config =
        "targets: [{release: 1.30}, {release: 1.31, mode: warn}, {release: 1.32, mode: audit}]";
    let (server, _folder) = configured(config, &[]);
    let table = [
        ("1.30 removed", "denied"),
        ("1.30 deprecated", "warned"),
        ("1.31 removed", "warned"),
        ("1.32 removed", "audited"),
        ("1.33 removed", "silent"),
        ("1.30 changed", "silent"),
    ];
    for (timeline, expected) in table {
        assert_eq!(
            outcome(&server.ask(&request(json!({"timeline": timeline}), json!({"dryRun": true})))),
            expected,
            "{timeline}"
        );
    }
    let denial = server.ask_at(
        "/validate/v1.33.2-eks-4f2d",
        &request(json!({"timeline": "1.33 removed"}), json!({})),
    );
    let message = "probe/obey [1.33]: mark 0; removed in that release: it breaks. At /spec. Stop probing.\n\
        To go ahead anyway, ask whoever runs \
        Foghorn for an exception: an entry under `exceptions` in its configuration.";
    assert_eq!(denial["status"], json!({"code": 403, "reason": "Forbidden", "message": message}));
}

#[test]
fn the_mode_flag_caps_every_target() {
    let (server, _folder) =
        configured("targets: [{release: 1.30, mode: enforce}]", &["--mode", "warn"]);
    for route in ["/validate", "/validate/1.35"] {
        assert_eq!(outcome(&server.ask_at(route, &request(json!({}), json!({})))), "warned");
    }
}

#[test]
fn nothing_that_could_wedge_a_cluster_is_denied() {
    let (server, _folder) = configured("exempt: {namespaces: [legacy], users: [robot]}", &[]);
    let user = |name: &str| json!({"userInfo": {"username": name}});
    let with_metadata = |metadata: Value, name: &str| {
        let mut object = probe_object(json!({}));
        object["metadata"] = metadata;
        json!({"object": object, "userInfo": {"username": name}})
    };
    let owned =
        |controller: bool| json!({"ownerReferences": [{"kind": "Farm", "controller": controller}]});
    let table = [
        (json!({}), "denied"),
        (json!({"operation": "DELETE"}), "silent"),
        (json!({"operation": "CONNECT"}), "silent"),
        (json!({"subResource": "status"}), "silent"),
        (json!({"subResource": "scale"}), "silent"),
        (json!({"namespace": "legacy"}), "silent"),
        (user("robot"), "silent"),
        (user("system:node:a"), "warned"),
        (user("system:kube-controller-manager"), "warned"),
        (user("system:serviceaccount:kube-system:generic-garbage-collector"), "warned"),
        (user("system:serviceaccount:kube-system:deployer"), "denied"),
        (user("system:serviceaccount:kube-system:helm-controller"), "denied"),
        (user("system:k3s-controller"), "warned"),
        (user("system:admin"), "denied"),
        (with_metadata(json!({"deletionTimestamp": "2026-01-01T00:00:00Z"}), "admin"), "warned"),
        (with_metadata(owned(true), "system:serviceaccount:farm:operator"), "warned"),
        (with_metadata(owned(false), "system:serviceaccount:farm:operator"), "warned"),
        (with_metadata(owned(true), "admin"), "warned"),
        (with_metadata(json!({"ownerReferences": []}), "admin"), "denied"),
    ];
    for (fields, expected) in table {
        assert_eq!(outcome(&server.ask(&request(json!({}), fields.clone()))), expected, "{fields}");
    }
}

#[test]
fn an_update_is_denied_only_for_what_it_adds() {
    let server = Server::start(&["--policy", probe_file()]);
    let update = |old: Value, new: Value| {
        server.ask(&request(
            json!({"do": "each", "items": new}),
            json!({"operation": "UPDATE", "oldObject": probe_object(old)}),
        ))
    };
    let old = json!({"do": "each", "items": ["a", "b"]});
    assert_eq!(outcome(&update(old.clone(), json!(["b", "a"]))), "warned");
    assert_eq!(outcome(&update(old.clone(), json!(["a", "c"]))), "warned");
    assert_eq!(outcome(&update(old.clone(), json!(["a", "b", "a"]))), "denied");
    assert_eq!(outcome(&update(json!({"do": "trap"}), json!(["a"]))), "warned");
    let added = update(old, json!(["c", "a", "b"]));
    assert_has(&added["status"]["message"], r#"\"c\""#);
    assert_has(&added["warnings"], r#"\"a\""#);
}

#[test]
fn an_update_that_turns_a_warning_into_an_error_is_denied() {
    let server = Server::start(&["--policy", probe_file()]);
    let update = |old, new| {
        outcome(
            &server
                .ask(&request(new, json!({"operation": "UPDATE", "oldObject": probe_object(old)}))),
        )
    };
    assert_eq!(update(json!({"likely": true}), json!({})), "denied");
    assert_eq!(update(json!({}), json!({"likely": true})), "warned");
}

#[test]
fn on_policy_error_deny_refuses_but_still_spares() {
    let (server, _folder) = configured("onPolicyError: deny", &[]);
    assert_has(
        &server.ask(&request(json!({"do": "trap"}), json!({})))["status"]["message"],
        "policy probe trapped",
    );
    assert_eq!(
        outcome(&server.ask(&request(
            json!({"do": "trap"}),
            json!({"userInfo": {"groups": ["system:nodes"]}})
        ))),
        "warned"
    );
}

#[test]
fn the_ignore_annotation_counts_only_where_it_is_allowed() {
    let mut review = request(json!({}), json!({}));
    review["request"]["object"]["metadata"]["annotations"] =
        json!({"foghorn.dev/ignore": "other/rule, probe/obey"});
    assert_has(&configured("", &[]).0.ask(&review)["status"]["message"], "was disregarded");
    let answer = configured("allowIgnoreAnnotation: true", &[]).0.ask(&review);
    assert_eq!(
        (&answer["allowed"], &answer["auditAnnotations"]["ignored"]),
        (&json!(true), &json!("probe/obey"))
    );
}

#[test]
fn warnings_fit_the_api_servers_budget_and_hold_no_control_characters() {
    let server = Server::start(&["--policy", probe_file(), "--mode", "warn"]);
    let answer =
        server.ask(&request(json!({"amount": 500, "say": "a\r\nWarning: b\u{1b}[2J"}), json!({})));
    let warnings: Vec<_> = answer["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning.as_str().unwrap())
        .collect();
    assert!(warnings.concat().len() < 4096 && !warnings.concat().contains(char::is_control));
    assert_eq!(warnings.last().unwrap(), &format!("and {} more", 500 - (warnings.len() - 1)));
}
