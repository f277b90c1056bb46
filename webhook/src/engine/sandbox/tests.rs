use super::*;
use crate::contract::{Identity, SubjectKind};

/// The `tests/probe` policy, as built against version 2.0.0 of the contract.
const FROZEN: &[u8] = include_bytes!("../../../../tests/fixtures/frozen/probe-2.0.0.wasm");

#[test]
fn a_later_version_can_add_a_method_and_a_function_without_breaking_a_component() {
    let engine = &runtime().unwrap().engine;
    let mut later = Linker::new(engine);
    add_contract(&mut later, "2.7.0").unwrap();
    let mut findings = later.instance("foghorn:policy/findings@2.7.0").unwrap();
    type Handle = wasmtime::component::Resource<imports::findings::Finding>;
    findings.func_wrap("[method]finding.set-team", |_, _: (Handle, String)| Ok(())).unwrap();
    findings.func_wrap("old-object", |_, ()| Ok((None::<String>,))).unwrap();

    let component = Component::new(engine, FROZEN).unwrap();
    let imported = world::interfaces(&component).0;
    assert!(imported.contains(&"foghorn:policy/findings@2.0.0".into()), "{imported:?}");
    let code =
        Code::ready(bindings::PolicyPre::new(later.instantiate_pre(&component).unwrap()).unwrap());
    let manifest = code.describe("{}").ok().unwrap().unwrap();
    let subject = Subject {
        kind: SubjectKind::Object,
        json: r#"{"spec": {"say": "hello"}}"#.into(),
        identity: Identity::default(),
        owner: Identity::default(),
        pointer: String::new(),
        written_as: Vec::new(),
        defaulted: false,
        parts: Vec::new(),
        rules: vec![0],
    };
    let answer = code
        .instantiate(None)
        .and_then(|mut policy| policy.evaluate(subject, None, "{}", &manifest));
    assert_eq!(answer.ok().unwrap().0[0].message, "hello 0");
}
