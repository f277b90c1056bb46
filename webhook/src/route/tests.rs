use super::*;
use crate::contract::SubjectKind::{Document, Object as Whole, Pod};
use crate::contract::samples::{interest, rule};
use crate::contract::{Evidence, Neighbour, Test};
use crate::subject::{Object, unfold};
use crate::syntax::Json;

const DEPLOYMENT: &str = r#"{"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"replicas": 2,
    "template": {"spec": {"containers": [{"name": "app", "image": "Shop:1"}]}}}}"#;

/// Makes one rule for each interest, routes the sample Deployment, and returns the indexes of the
/// rules that were selected.
fn routed(interests: &[Interest], relevant: Relevance) -> Vec<usize> {
    let rules = interests.iter().map(|interest| rule(vec![interest.clone()])).collect();
    let router = Router::new([&Manifest { rules, ..Manifest::default() }]);
    let (object, mut hits) = (Json::parse(DEPLOYMENT).unwrap(), Vec::new());
    unfold(
        &Object::written(object, Evidence::File, None),
        &crate::budget::Budget::for_size(0),
        &Knowledge::default(),
        &mut |subject| {
            hits.extend(
                router.route(subject, relevant, &Knowledge::default()).iter().map(|hit| hit.rule),
            )
        },
    );
    hits.sort_unstable();
    hits
}

#[test]
fn an_interest_matches_only_if_all_of_its_conditions_are_met() {
    let words = |word: &str| vec![word.to_owned()];
    let image = |test| interest(Pod, "/spec/containers/*/image", test);
    let whole = |path| interest(Whole, path, Test::Present);
    let beside = |name| Some(Neighbour { key: "name".into(), one_of: words(name) });
    let pairs = [
        (whole("/**/image"), whole("/*/image")),
        (whole("/spec"), interest(Document, "/spec", Test::Present)),
        (image(Test::Contains(words("shop"))), image(Test::OneOf(words("shop:1")))),
        (image(Test::NoneOf(words("other"))), image(Test::NoneOf(words("Shop:1")))),
        (
            interest(Whole, "/spec", Test::HasKey(words("repl"))),
            interest(Whole, "/spec", Test::LacksKey("replicas".into())),
        ),
        (
            Interest { kinds: words("apps/*"), ..whole("") },
            Interest { kinds: words("/Deployment"), ..whole("") },
        ),
        (
            Interest { written_as: words("apps/v1"), ..whole("") },
            Interest { written_as: words("apps/v1beta1"), ..whole("") },
        ),
        (
            Interest { beside: beside("app"), ..image(Test::Present) },
            Interest { beside: beside("other"), ..image(Test::Present) },
        ),
        (
            Interest { outside_parts: true, ..whole("/**/replicas") },
            Interest { outside_parts: true, ..whole("/**/image") },
        ),
    ];
    for (met, unmet) in pairs {
        let interests = [unmet, met];
        assert_eq!(routed(&interests, &|_, _| true), [1], "{interests:?}");
    }
}

#[test]
fn an_irrelevant_rule_is_not_run() {
    let always = interest(Whole, "", Test::Present);
    let dated = Interest { timeline: Some(Box::default()), ..always.clone() };
    assert_eq!(routed(&[dated, always], &|_, timeline| timeline.is_none()), [1]);
}
