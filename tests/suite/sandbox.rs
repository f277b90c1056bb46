//! Real components within and beyond their limits.

use serde_json::{Value, json};

use crate::support::{
    Folder, Server, assert_has, check, eventually, probe_file, probe_object, probe_variant, review,
};

fn misdeeds() -> Vec<(Value, &'static str)> {
    vec![
        (json!({"do": "loop"}), "ran past the time limit of 1 s"),
        (json!({"do": "allocate", "amount": 64}), "ran past the memory limit of 64 MiB"),
        (json!({"do": "recurse"}), "overflowed its stack"),
        (json!({"do": "trap"}), "trapped"),
        (json!({"do": "panic"}), "panicked at tests/probe/src/lib.rs:"),
        (json!({"do": "refuse"}), "returned an error: the probe refuses"),
        (json!({"do": "shout", "amount": 9}), "ran past the output limit of 8 MiB"),
        (json!({"do": "misname"}), "does not declare the rule `nonesuch`"),
        (json!({"do": "mispoint"}), "`spec` is not a JSON pointer"),
        (json!({"do": "disorder"}), "milestones are out of order"),
    ]
}

#[test]
fn a_policy_that_misbehaves_is_stopped_and_the_next_request_is_answered() {
    let server = Server::start(&["--policy", probe_file()]);
    for (spec, cause) in misdeeds() {
        let answer = server.ask(&review(probe_object(spec)));
        assert_eq!(answer["allowed"], true);
        assert_has(&answer["warnings"], "policy probe ");
        assert_has(&answer["warnings"], cause);
        assert_eq!(server.ask(&review(probe_object(json!({}))))["allowed"], false);
    }
}

#[test]
fn a_policy_just_within_its_limits_is_heard() {
    let specs = [
        json!({"do": "allocate", "amount": 60}),
        json!({"do": "shout", "amount": 7}),
        json!({"amount": 1000}),
    ];
    let input = specs.map(|spec| probe_object(spec).to_string()).join("\n");
    let found = check(input, &["--policy", probe_file()]).exits(1).findings();
    assert_eq!(found.len(), 1001);
    assert!(found[0]["message"].as_str().unwrap().len() < 1100);
}

#[test]
fn a_failure_makes_a_check_incomplete_and_spares_other_policies() {
    let object = json!({"apiVersion": "v1", "kind": "Probe", "spec": {"do": "trap", "containers": [{"image": "x"}], "tolerations": [{"key": "k", "operator": "In"}]}});
    let report = check(object.to_string(), &["--policy", probe_file()]).exits(2).json();
    assert_eq!(
        (&report["complete"], &report["findings"][0]["policy"]),
        (&json!(false), &json!("tolerations"))
    );
    assert_has(&report["problems"][0]["message"], "policy probe trapped");
}

#[test]
fn no_state_survives_from_one_object_to_the_next() {
    let input = format!("{}\n", probe_object(json!({"do": "count"}))).repeat(20);
    let found = check(input, &["--policy", probe_file()]).findings();
    assert_eq!(
        found
            .iter()
            .filter(|finding| finding["message"].as_str().unwrap().starts_with("call 0;"))
            .count(),
        20
    );
}

#[test]
fn a_review_ends_at_the_api_servers_timeout_before_the_policys_own() {
    let server = Server::start(&["--policy", probe_file()]);
    // A server that the machine stalls across the deadline says that the policy is overloaded.
    eventually("the time limit", || {
        let answer =
            server.ask_at("/validate?timeout=1s", &review(probe_object(json!({"do": "loop"}))));
        answer["warnings"].to_string().contains("the request's time limit").then_some(())
    });
}

#[test]
fn a_policy_file_may_be_64_mib() {
    // A custom section, whose size is a five-byte LEB128, pads the component.
    let padded =
        |size: usize| {
            let mut wasm = probe_variant("big", "mark");
            let section = size - wasm.len() - 6;
            wasm.push(0);
            wasm.extend((0..5).map(|index| {
                (section >> (7 * index)) as u8 & 0x7f | if index < 4 { 0x80 } else { 0 }
            }));
            wasm.resize(size, 0);
            wasm
        };
    let (folder, object) = (Folder::new(), probe_object(json!({})).to_string());
    check(&object, &["--policy", &folder.write("big.wasm", padded(64 << 20))]).exits(1);
    let refused =
        check(&object, &["--policy", &folder.write("big.wasm", padded((64 << 20) + 1))]).exits(2);
    assert_has(refused.stderr, "policy file limit of 64 MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_is_named_and_no_policy_is_blamed() {
    let limited = |args: &[&str]| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"ulimit -v 3500000 && exec "$@""#, "-", env!("CARGO_BIN_EXE_foghorn")]);
        let run = crate::support::run(shell.env_clear().args(args), crate::check::IPVS).exits(2);
        run.stdout + &run.stderr
    };
    let serve = ["serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0"];
    for args in [&["check", "-"][..], &["check", "-", "--policy", probe_file()], &serve] {
        let stderr = limited(args);
        assert_has(&stderr, "ulimit -v unlimited");
        assert!(!stderr.contains("policy kube-proxy") && !stderr.contains("contract"), "{stderr}");
    }
}
