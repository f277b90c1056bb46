use serde_json::{Value, json};

use super::*;
use crate::budget::Budget;
use crate::contract::samples::{fact, milestone, release, timeline};
use crate::contract::{Evidence, Stage};
use crate::engine::{Answer, PolicySet, Reported};
use crate::judge::{Judge, Level, Target};
use crate::source::{Location, Source};
use crate::subject::{Object, unfold};
use crate::syntax::Json;

/// Assesses an object with a rule that reports the field `/old` as removed in 1.30, wherever the
/// rule is given that field.
fn assessed(object: &Value, in_cluster: bool, exceptions: &[Exception]) -> Assessment {
    let text = object.to_string();
    let object = Object::written(Json::parse(&text).unwrap(), Evidence::File, None);
    let set = PolicySet::new(Vec::new(), Vec::new(), None);
    let mut reported = Vec::new();
    unfold(&object, &Budget::for_size(0), &set.knowledge, &mut |subject| {
        let pointers = ["/old", "/spec/old", "/spec/pattern/old"].into_iter();
        for pointer in pointers.filter(|at| !subject.holder.json.at(at).is_null()) {
            let fact = fact(pointer, timeline([milestone(30, Stage::Removed)]));
            reported.push(Reported { fact, place: subject.place.clone() });
        }
    });
    let judge = Judge { targets: vec![Target::new(None, release(30))], ..Judge::default() };
    let assessor = Assessor { in_cluster, exceptions, ..Assessor::new(&set, &judge) };
    assessor
        .conclude(&object, [Ok(Answer { reported, ..Answer::default() })], &|_, _| Location::GIVEN)
}

fn object(api_version: &str, kind: &str, spec: Value) -> Value {
    let metadata = json!({"namespace": "shop", "name": "meter-a"});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}

fn config_map(namespace: &str, api_version: &str, kind: &str) -> Value {
    let text = json!({"apiVersion": api_version, "kind": kind, "old": 1}).to_string();
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": namespace}, "data": {"a": text}})
}

#[test]
fn provenance_caps_a_finding_in_a_file_and_in_a_cluster() {
    use Level::{Error, Warning};
    let (old, proxy) = (json!({"old": 1}), "kubeproxy.config.k8s.io/v1alpha1");
    let table = [
        (object("example.com/v1", "Farm", old.clone()), [Error, Error]),
        (object("cluster.x-k8s.io/v1beta2", "Cluster", old.clone()), [Error, Warning]),
        (object("kyverno.io/v1", "Policy", old.clone()), [Error, Error]),
        (object("kyverno.io/v1", "Policy", json!({"pattern": old})), [Warning, Warning]),
        (config_map("kube-system", proxy, "KubeProxyConfiguration"), [Error, Error]),
        (config_map("tenant", proxy, "KubeProxyConfiguration"), [Error, Warning]),
        (config_map("kube-system", "example.com/v1", "Farm"), [Warning, Warning]),
        (json!({"kubelet-arg": [], "old": 1}), [Error, Warning]),
        (json!({"old": 1}), [Warning, Warning]),
    ];
    for (object, levels) in table {
        let level = |in_cluster| assessed(&object, in_cluster, &[]).findings[0].level();
        assert_eq!([false, true].map(level), levels, "{object}");
    }
}

#[test]
fn an_exception_silences_only_what_all_of_its_keys_match_and_only_until_its_day() {
    let farm = object("example.com/v1", "Farm", json!({"old": 1}));
    for (keys, silences) in [
        (json!({}), true),
        (json!({"rules": ["sample/other"]}), false),
        (json!({"namespaces": ["x", "sh*"], "kinds": ["Farm"], "names": ["meter-*"]}), true),
        (json!({"namespaces": ["sh"]}), false),
        (json!({"kinds": ["Pod"]}), false),
        (json!({"names": ["meter"]}), false),
        (json!({"until": "2999-01-01"}), true),
        (json!({"until": "2020-01-01"}), false),
    ] {
        let mut exception = json!({"rules": ["sample/*"], "reason": "being replaced"});
        exception.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let assessment = assessed(&farm, false, &[serde_json::from_value(exception).unwrap()]);
        let counts = (assessment.excepted.len(), assessment.findings.len());
        assert_eq!(counts, if silences { (1, 0) } else { (0, 1) }, "{keys}");
    }
}

#[test]
fn a_cause_is_shared_between_objects_and_a_fingerprint_is_not() {
    let finding = |name: &str, value: u8| {
        let mut farm = object("example.com/v1", "Farm", json!({"old": value}));
        farm["metadata"]["name"] = name.into();
        assessed(&farm, false, &[]).findings.remove(0)
    };
    let [first, twin, other] = [finding("a", 1), finding("b", 1), finding("a", 2)];
    assert!(first.cause() == twin.cause() && first.cause() != other.cause());
    assert!(
        first.fingerprint() != twin.fingerprint() && first.fingerprint() != other.fingerprint()
    );
    assert_eq!(first.fingerprint(), finding("a", 1).fingerprint());
}

#[test]
fn releases_share_the_findings_of_a_template_line_but_its_objects_stay_apart() {
    // Each row has the names of the objects that one template line renders in the Helm releases
    // `dev` and `prod`, and then the releases that each merged finding should list.
    let table: [([&[&str]; 2], &[&str]); 3] = [
        ([&["a", "b"], &["a", "b"]], &["dev prod", "dev prod"]),
        ([&["dev-a", "dev-b"], &["prod-a", "prod-b"]], &["dev prod", "dev prod"]),
        ([&["a", "b"], &["b", "c"]], &["dev", "dev prod", "prod"]),
    ];
    let template = "app/templates/all.yaml";
    let source = Source { line: Some(3), origin: Some(template.into()), ..Source::file(template) };
    let location = Location::File { source, snippet: None, is_editable: false };
    for (names, expected) in table {
        let mut findings = Vec::new();
        for (release, names) in ["dev", "prod"].into_iter().zip(names) {
            for name in names {
                let farm = object("example.com/v1", "Farm", json!({"old": 1}));
                let mut finding = assessed(&farm, false, &[]).findings.remove(0);
                (finding.object.name, finding.location) = ((*name).into(), location.clone());
                findings.push(finding.rendered_for(&Source::file(release)));
            }
        }
        let folded = source_line::split(findings).filter_map(source_line::merged);
        let listed = |finding: Finding| Vec::from_iter(finding.lineage.overlays).join(" ");
        assert_eq!(Vec::from_iter(folded.map(listed)), expected, "{names:?}");
    }
}
