use serde_json::{Value, json};

use super::*;
use crate::contract::Filter;

fn entry(namespace: &str, name: &str, file: &str, mut json: Value) -> Arc<Entry> {
    json["id"] = format!("{namespace}/{name}{file}").into();
    Entry::new(namespace, name, file.into(), &json.to_string())
}

fn ids(store: &Store, filter: Filter, namespace: Option<&str>, file: &str) -> Vec<String> {
    let query = Query { kind: String::new(), namespace: None, filter, limit: None };
    let found = store
        .find(&query, namespace, (file, &Environments::default()), &mut Duration::default())
        .unwrap();
    let id =
        |json: &&str| serde_json::from_str::<Value>(json).unwrap()["id"].as_str().unwrap().into();
    found.iter().map(id).collect()
}

#[test]
fn an_index_gives_what_a_look_at_every_object_gives() {
    let labels = |n: usize| match n % 4 {
        0 => json!({}),
        _ => json!({"app": format!("a{}", n % 5), "tier": format!("t{}", n % 3)}),
    };
    let selector = |n: usize| {
        let operator = ["In", "NotIn", "Exists", "DoesNotExist"][n % 4];
        let expression = json!({"key": "tier", "operator": operator, "values": ["t0", "t2"]});
        match n % 7 {
            0 => Value::Null,
            1 | 2 => json!({"matchExpressions": [expression]}),
            3 => json!({"matchLabels": {"app": "a1"}, "matchExpressions": [expression]}),
            _ => labels(n),
        }
    };
    let namespace = |n: usize| ["a", "b"][n / 30];
    let object = |n| json!({"labels": labels(n), "selector": selector(n)});
    let entries = (0..60).rev().map(|n| entry(namespace(n), &format!("{n:02}"), "", object(n)));
    let store = Store::new(entries.collect());
    let selects = |by: usize, of: usize| {
        let labels = labels(of);
        foghorn_sdk::Selector::new(&selector(by)).matches(|key| labels[key].as_str())
    };
    let mut found = 0;
    for (n, within) in (0..60).flat_map(|n| [(n, None), (n, Some("b"))]) {
        let expected = |fits: &dyn Fn(usize) -> bool| {
            let expected =
                (0..60).filter(|&at| fits(at) && within.is_none_or(|only| only == namespace(at)));
            Vec::from_iter(expected.map(|at| format!("{}/{at:02}", namespace(at))))
        };
        let filter =
            Filter::SelectedBy { pointer: "/labels".into(), selector: selector(n).to_string() };
        assert_eq!(ids(&store, filter, within, ""), expected(&|of| selects(n, of)), "{n}");
        let filter =
            Filter::Selecting { pointer: "/selector".into(), labels: labels(n).to_string() };
        assert_eq!(ids(&store, filter, within, ""), expected(&|by| selects(by, n)), "{n}");
        let filter = Filter::Equals { pointer: "/labels/*".into(), text: format!("t{n}") };
        let equal = ids(&store, filter, within, "");
        assert_eq!(equal, expected(&|of| labels(of)["tier"] == format!("t{n}")), "{n}");
        found += equal.len();
    }
    assert!(found > 0);
}

#[test]
fn of_several_forms_of_an_object_a_subject_sees_the_nearest() {
    let files = ["/dev/app.yaml", "/prod/eu/app.yaml", "/prod/us/z.yaml", "/test/app.yaml"];
    let store = Store::new(files.map(|file| entry("a", "web", file, json!({"in": file}))).into());
    for (subject, form) in [("/dev/z.yaml", 0), ("/prod/eu/z.yaml", 1), ("/prod/us/a.yaml", 2)] {
        assert_eq!(ids(&store, Filter::All, None, subject), [format!("a/web{}", files[form])]);
    }
    let other_form = Filter::Equals { pointer: "/in".into(), text: files[3].into() };
    assert_eq!(ids(&store, other_form, None, "/dev/z.yaml"), [""; 0]);
}
