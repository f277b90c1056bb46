//! Compares a rule's `where` with a ValidatingAdmissionPolicy in a real API server. Both evaluate
//! each expression in `cel/expressions.tsv` for the same update of a Deployment.
//!
//! A result is `true`, `false`, `error` (it fails when it runs) or `refused` (it does not load). A row
//! gives Foghorn's result, and the reason, only where that differs from Kubernetes'.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{self, ControlPlane, Folder};

const ADMISSION: &str = "/apis/admissionregistration.k8s.io/v1";
const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/shop/deployments";

/// The table's results are those of this release. An older one lacks some libraries.
const OLDEST_MINOR: u16 = 34;

/// The stored Deployment, and its Namespace.
struct Stored {
    deployment: Value,
    namespace: Value,
}

/// Whether a request succeeded, and the answer.
fn send(plane: &ControlPlane, method: Method, path: &str, body: &Value) -> (bool, Value) {
    let response = plane.request(method, path).json(body).send().unwrap();
    (response.status().is_success(), response.json().unwrap())
}

fn create(plane: &ControlPlane, path: &str, object: &Value) -> Value {
    let (is_created, answer) = send(plane, Method::POST, path, object);
    assert!(is_created, "{answer}");
    answer
}

/// Adds a policy for objects whose label `case` has this value. False if the server refuses it.
fn add_policy(plane: &ControlPlane, case: &str, expression: &str) -> bool {
    let rule = json!({
        "apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"],
        "operations": ["UPDATE"],
    });
    let policy = json!({
        "metadata": {"name": case},
        "spec": {
            "matchConstraints": {
                "resourceRules": [rule],
                "objectSelector": {"matchLabels": {"case": case}},
            },
            "validations": [{"expression": expression, "message": "the result is false"}],
        },
    });
    let path = format!("{ADMISSION}/validatingadmissionpolicies");
    let (is_created, answer) = send(plane, Method::POST, &path, &policy);
    if is_created {
        let spec = json!({"policyName": case, "validationActions": ["Deny"]});
        let binding = json!({"metadata": {"name": case}, "spec": spec});
        create(plane, &format!("{ADMISSION}/validatingadmissionpolicybindings"), &binding);
    } else {
        support::assert_has(&answer["message"], "spec.validations[0].expression");
    }
    is_created
}

/// The Deployment, scaled from 3 to 5 replicas and labelled for one policy.
fn updated(stored: &Stored, case: &str) -> Value {
    let mut object = stored.deployment.clone();
    object["spec"]["replicas"] = 5.into();
    object["metadata"]["labels"]["case"] = case.into();
    object
}

fn kubernetes_result(plane: &ControlPlane, stored: &Stored, case: &str) -> &'static str {
    let path = format!("{DEPLOYMENTS}/web?dryRun=All");
    let (is_allowed, answer) = send(plane, Method::PUT, &path, &updated(stored, case));
    match answer["message"].as_str().unwrap_or_default() {
        _ if is_allowed => "true",
        message if message.ends_with("the result is false") => "false",
        message => {
            support::assert_has(message, &format!("ValidatingAdmissionPolicy '{case}'"));
            "error"
        }
    }
}

/// Runs `foghorn policy test` with a case that expects this result, and returns any complaint.
fn foghorn_complaint(
    stored: &Stored,
    case: &str,
    expression: &str,
    result: &str,
) -> Option<String> {
    let rule = json!({
        "id": "rule", "kinds": ["apps/Deployment"], "where": expression,
        "message": "the result is true", "remedy": "None.", "timeline": "always",
    });
    let finding = json!({"rule": "rule", "path": "/kind", "levels": {"1.34": "error"}});
    let user = json!({"username": "admin", "groups": ["system:masters", "system:authenticated"]});
    let review = json!({
        "name": case,
        "object": updated(stored, case),
        "oldObject": stored.deployment,
        "namespaceObject": stored.namespace,
        "request": {"operation": "UPDATE", "userInfo": user},
        "expect": Vec::from_iter((result == "true").then_some(finding)),
        "unjudged": Vec::from_iter((result == "error").then_some("expression-error")),
    });
    let folder = Folder::new();
    folder.write("policy.yaml", json!({"name": "oracle", "rules": [rule]}).to_string());
    folder.write("cases/review.yaml", review.to_string());
    let run = folder.foghorn(&["policy", "test", folder.root().to_str().unwrap()]);
    let is_expected = match result {
        "refused" => run.code == 2 && run.stderr.contains("where"),
        _ => run.code == 0,
    };
    (!is_expected).then(|| format!("{}{}", run.stdout, run.stderr))
}

#[test]
fn expressions_have_the_same_results_as_in_a_validating_admission_policy() {
    let Some(plane) = ControlPlane::start(&[]) else { return };
    let minor: u16 = plane.release().strip_prefix("1.").unwrap().parse().unwrap();
    if minor < OLDEST_MINOR {
        return support::skip("the API server lacks some CEL libraries");
    }
    let folder = support::root().join("tests/oracle/cel");
    let deployment = std::fs::read(folder.join("deployment.json")).unwrap();
    let namespace = json!({"metadata": {"name": "shop", "labels": {"env": "prod"}}});
    let stored = Stored {
        namespace: create(&plane, "/api/v1/namespaces", &namespace),
        deployment: create(&plane, DEPLOYMENTS, &serde_json::from_slice(&deployment).unwrap()),
    };
    let rows = support::rows(&folder.join("expressions.tsv"));
    let cases = Vec::from_iter(rows.iter().enumerate().map(|(index, row)| {
        let case = format!("row-{index}");
        (add_policy(&plane, &case, &row[0]), case, row)
    }));
    // The server sees policies in the order in which they were made.
    add_policy(&plane, "last", "false");
    support::eventually("the policies to apply", || {
        (kubernetes_result(&plane, &stored, "last") == "false").then_some(())
    });

    let mut faults = Vec::new();
    for (is_loaded, case, row) in cases {
        let (expression, expected) = (&row[0], &row[1]);
        let result = if is_loaded { kubernetes_result(&plane, &stored, &case) } else { "refused" };
        if result != expected {
            faults.push(format!("{expression}\n  Kubernetes gives {result}, not {expected}"));
        }
        let expected = row.get(2).unwrap_or(expected);
        if let Some(complaint) = foghorn_complaint(&stored, &case, expression, expected) {
            faults.push(format!("{expression}\n  Foghorn does not give {expected}: {complaint}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let differences = rows.iter().filter(|row| row.len() > 2).count();
    println!("{} expressions, of which {differences} differ for a listed reason", rows.len());
}
