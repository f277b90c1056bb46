//! The probe, a policy for tests. It does whatever a `Probe` object's `spec.do` says, including
//! misbehaving. For an object labelled `echo`, it reports the data that it was given.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use foghorn_sdk::{
    Component, Declaration, Finding, Fix, Interest, Knowledge, Manifest, Need, Node, Observation,
    Policy, Report, Rule, Sign, Subject, SubjectKind, Timeline, Value,
};

/// Tests overwrite these bytes in the component, to make another policy or another version of it.
static NAME: [u8; 24] = *b"probe###################";
static MARK: [u8; 16] = *b"mark############";
static CALLS: AtomicUsize = AtomicUsize::new(0);

fn unpadded(bytes: &'static [u8]) -> String {
    String::from_utf8_lossy(black_box(bytes)).trim_end_matches('#').into()
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    ratio: f64,
    release: String,
}

const OBEY: Rule<Settings> = Rule {
    id: "obey",
    summary: "Does what the object says",
    manual: "For tests.",
    sources: &[],
    timeline: Some(|| Timeline::new().removed("1.20")),
    interests: || vec![Interest::object().kinds(["Probe"])],
    check: obey,
};

const ECHO: Rule<Settings> = Rule {
    id: "echo",
    summary: "Reports the subject",
    interests: || {
        let kinds = [SubjectKind::Object, SubjectKind::Pod, SubjectKind::Document];
        kinds.map(|kind| Interest::new(kind).at("/metadata/labels/echo")).into()
    },
    check: |subject, report| {
        let Some(pointer) = subject.at("/metadata/labels/echo") else { return };
        let shown = format!("{:?} {}", subject.subject_kind(), subject.root().to_value());
        report.flag_pointer(pointer.as_str().unwrap_or_default(), shown, "");
    },
    ..OBEY
};

fn recurse(depth: i64) -> i64 {
    if black_box(depth) < 0 { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

fn obey(subject: &Subject, report: &mut Report<Settings>) {
    let Some(spec) = subject.at("/spec") else { return };
    let amount = spec.at("amount").and_then(Node::as_i64).unwrap_or(1) as usize;
    match spec.text("do").unwrap_or("flag") {
        "loop" => while black_box(true) {},
        "allocate" => drop(black_box(Vec::<u8>::with_capacity(amount << 20))),
        "recurse" => drop(black_box(recurse(0)).to_string()),
        "trap" => std::process::abort(),
        "panic" => panic!("the probe gave up"),
        "log" => (0..amount).for_each(|line| foghorn_sdk::log(&format!("line {line}\x1b[2J"))),
        "shout" => _ = report.flag(spec, "!".repeat(amount << 20), ""),
        "misname" => report.flag(spec, "", "").rule = "nonesuch".into(),
        "mispoint" => _ = report.flag_pointer("spec", "", ""),
        "disorder" => {
            _ = report
                .flag(spec, "", "")
                .timeline(Timeline::new().removed("1.30").available("1.20"))
        }
        "count" => {
            _ = report.flag(spec, format!("call {}", CALLS.fetch_add(1, Ordering::Relaxed)), "")
        }
        "point" => _ = report.flag_pointer(spec.text("at").unwrap_or_default(), "here", ""),
        "fix" => {
            let fix = Fix::new().remove(spec.text("remove").unwrap_or_default());
            spec.get("bad")
                .into_iter()
                .for_each(|bad| _ = report.flag(bad, "bad", "").fix(fix.clone()));
        }
        "find" => {
            let need = Need::in_namespace(spec.text("kind").unwrap_or_default(), &[]);
            let found = need.with(spec.text("by").unwrap_or("/data/a"), "1");
            let found = Value::from_iter(found.iter().map(|object| object.to_value()));
            report.flag(spec, format!("complete: {}, {found}", need.is_complete()), "");
        }
        "observe" => observe(subject, spec),
        "skip" => {
            let since = spec.text("since").and_then(|release| release.parse().ok());
            report.not_judged("probe-skipped", "the probe looked away", "Ask it again.", since);
        }
        "each" => spec
            .items("items")
            .for_each(|item| _ = report.flag(item, item.to_value().to_string(), "")),
        _ => (0..amount).for_each(|index| flag(spec, index, report)),
    }
}

/// Reports each key of the spec that is named after an observation, such as `platform: moon`.
fn observe(subject: &Subject, spec: Node) {
    let text = |key| spec.text(key).map(String::from);
    let observations = [
        text("platform").map(Observation::Platform),
        text("release").map(Observation::Release),
        text("node-release").map(Observation::NodeRelease),
        text("gate").map(|name| Observation::Gate((name, true))),
        text("feature-present").map(Observation::FeaturePresent),
        text("feature-absent").map(|name| Observation::FeatureAbsent((name, "lack it".into()))),
        text("feature-unknown").map(Observation::FeatureUnknown),
    ];
    observations.into_iter().flatten().for_each(|seen| subject.observe(spec, seen));
}

fn flag(spec: Node, index: usize, report: &mut Report<Settings>) {
    let message = spec.text("say").map_or_else(|| unpadded(&MARK), String::from);
    let finding = report.flag(spec, format!("{message} {index}"), "Stop probing.");
    finding.likely_if(spec.get("likely").is_some());
    if let Some(Ok(timeline)) = spec.text("timeline").map(str::parse::<Timeline>) {
        let (product, provisional) =
            (spec.text("product").map(Into::into), spec.get("provisional").is_some());
        let feature = spec.text("feature").map(Into::into);
        let timeline = timeline.effect("it breaks");
        finding.timeline(Timeline { product, provisional, feature, ..timeline });
    }
}

const RULES: Policy<Settings> = Policy::new("", "1.0.0", &[OBEY, ECHO])
    .knows(foghorn_sdk::NEWEST)
    .gates(|| vec!["Gate".into()])
    .products(&["mesh"]);

struct Probe;

impl Component for Probe {
    fn describe(&self, settings: &str) -> Result<Manifest, String> {
        let knows = unpadded(&MARK).strip_prefix("knows ").and_then(|text| text.parse().ok());
        let manifest = RULES.describe(settings)?;
        Ok(Manifest { name: unpadded(&NAME), knows: knows.or(manifest.knows), ..manifest })
    }

    /// Declares the rules. Some values of `MARK` also set the policy's date, give `obey` a need, or
    /// make a rule an observer.
    fn declare(&self, settings: &str) -> Declaration {
        let policy = match unpadded(&MARK).leak().split_once(' ') {
            Some(("as-of", day)) => RULES.as_of(day),
            Some(("need", kind)) => {
                let needs = vec![Need::in_namespace(kind, &["/data/a"])].leak();
                RULES.needs(vec![(OBEY.id, &*needs)].leak())
            }
            Some(("observer", id)) => RULES.observers(vec![id].leak()),
            _ => RULES,
        };
        policy.declare(settings)
    }

    /// The mark `platform NAME` declares a platform on which the feature `probing` ends in 1.30. It
    /// calls every method that adds knowledge, so that the frozen copy of the probe imports them all.
    fn teach(&self, knowledge: &Knowledge) {
        let mark = unpadded(&MARK);
        let Some(name) = mark.strip_prefix("platform ") else { return };
        knowledge.add_platform(name, "The probe's platform", &[Sign::Version(format!("-{name}-"))]);
        knowledge.platform_timeline(name, "probing", Timeline::new().removed("1.30"), false);
        knowledge.add_support(name, foghorn_sdk::NEWEST, "2099-01-01", None, "2026-01-01");
        knowledge.add_pool_label("example.com/pool");
        knowledge.add_api("example.com/v1", "Probe");
        knowledge.add_cluster_kind("example.com", "ProbeCluster");
        knowledge.add_config_kind("example.com", "ProbeConfiguration");
        knowledge.add_installer_config(&[("/probeInstaller".into(), None)]);
        knowledge.add_cluster_setting("probe_setting");
        knowledge.add_kubelet_default("probeField", "true", None);
        knowledge.add_gate_setting("Gate", "kube-system/probe", "config", "/gate", "true");
        knowledge.set_embedded_words(&["echo".into()]);
    }

    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String> {
        match subject.root().text("spec/do") {
            Some("refuse") => Err("the probe refuses".into()),
            _ => RULES.evaluate(subject, settings),
        }
    }
}

foghorn_sdk::export!(Probe);
