//! Write Foghorn policies in Rust.
//!
//! A rule is a constant: its manual, the subjects that interest it, and one function.
//!
//! ```
//! use foghorn_sdk::{Interest, Policy, Report, Rule, Subject, Timeline, json, testing};
//!
//! const HOST_NETWORK: Rule = Rule {
//!     id: "host-network",
//!     summary: "A pod uses the host's network",
//!     manual: "The platform stops offering host networking with Kubernetes 1.36.",
//!     sources: &["https://example.com/platform/changes"],
//!     timeline: Some(|| Timeline::new().deprecated("1.35").removed("1.36")),
//!     interests: || vec![Interest::pod().at("/spec/hostNetwork").one_of(["true"])],
//!     check,
//! };
//!
//! fn check(pod: &Subject, report: &mut Report) {
//!     if let Some(field) = pod.at("/spec/hostNetwork").filter(|field| field.is_true()) {
//!         report.flag(field, "the pod uses the host's network", "Expose it with a Service.");
//!     }
//! }
//!
//! const POLICY: Policy = Policy::new("platform", "1.0.0", &[HOST_NETWORK]);
//! foghorn_sdk::export!(POLICY);
//!
//! let found = testing::pod(&POLICY, json!({"spec": {"hostNetwork": true}}));
//! assert_eq!(found[0].pointer, "/spec/hostNetwork");
//! ```

#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod guest;
mod image;
mod interest;
mod manifest;
mod node;
mod policy;
mod related;
mod report;
mod selector;
pub mod skew;
mod steps;
mod subject;
mod table;
pub mod testing;
mod timeline;

#[doc(hidden)]
#[allow(missing_docs, unsafe_code, clippy::all)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "policy",
        additional_derives: [PartialEq],
        pub_export_macro: true,
        export_macro_name: "export_guest",
        default_bindings_module: "foghorn_sdk::bindings",
    });
}

pub use bindings::foghorn::policy::findings::Observation;
pub use bindings::foghorn::policy::manifests::{Manifest as Knowledge, Sign};
pub use bindings::foghorn::policy::types::{
    Edit, Evidence, Gate, Identity, Neighbour, Release, Stage, Subject as RawSubject, SubjectKind,
    Test, WrittenAs,
};
pub use image::ImageRef;
pub use interest::Interest;
pub use manifest::{
    Addon, AddonVersion, Declaration, Impact, Manifest, Read, RuleDetails, RuleInfo,
};
pub use node::{Node, Tree, escape};
pub use policy::{Component, NoSettings, Policy, Rule, parse_settings};
pub use related::{Need, Related, now};
pub use report::{Confidence, Finding, Fix, Report, Task};
pub use selector::Selector;
pub use serde_json::{Value, json};
pub use steps::{Start, Step, format_start, steps};
pub use subject::Subject;
pub use table::{Row, Table};
pub use timeline::{Milestone, Timeline};

/// The newest shipped Kubernetes release that the built-in policies know.
pub const NEWEST: Release = Release { major: 1, minor: 37 };
/// The day on which the knowledge of the built-in policies was last brought up to date.
pub const AS_OF: &str = "2026-12-26";

/// Writes a line to Foghorn's log, or to standard error in a native test.
pub fn log(message: &str) {
    if cfg!(target_arch = "wasm32") {
        bindings::foghorn::policy::host::log(message);
    } else {
        eprintln!("{message}");
    }
}

/// Whether a text contains a template placeholder or a wildcard, so that its real value is not
/// known yet.
///
/// ```
/// assert!(foghorn_sdk::is_placeholder("${MODE}") && foghorn_sdk::is_placeholder("Gt|Lt"));
/// assert!(!foghorn_sdk::is_placeholder("Exists"));
/// ```
pub fn is_placeholder(text: &str) -> bool {
    text.contains(['$', '%', '*', '?', '|'])
        || ["{{", "((", "<<"].iter().any(|mark| text.contains(mark))
}

/// The candidate that `word` is most plausibly a misspelling of, ignoring case.
///
/// ```
/// assert_eq!(foghorn_sdk::nearest("equals", ["Equal", "Exists"]), Some("Equal"));
/// assert_eq!(foghorn_sdk::nearest("Between", ["Equal", "Exists"]), None);
/// ```
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let allowed = (word.len() / 3).clamp(1, 6);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Sends a panic's message and source location to the host before the trap that follows it.
#[doc(hidden)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        bindings::foghorn::policy::host::panicked(&format!("panicked at {place}: {message}"));
    }));
}

/// Exports a [`Policy`], or any other [`Component`], from a `cdylib` crate.
#[macro_export]
macro_rules! export {
    ($policy:expr) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code)]
        const _: () = {
            #[global_allocator]
            static ALLOCATOR: $crate::arena::Arena = $crate::arena::Arena::new();
            struct Exported;
            impl $crate::bindings::exports::foghorn::policy::guest::Guest for Exported {
                fn describe(settings: String) -> Result<$crate::Knowledge, String> {
                    $crate::report_panics();
                    $crate::guest::describe(&$policy, &settings)
                }
                fn evaluate(
                    subject: $crate::RawSubject,
                    settings: String,
                ) -> Result<Vec<$crate::guest::Finding>, String> {
                    $crate::report_panics();
                    $crate::guest::evaluate(&$policy, &subject, &settings)
                }
            }
            $crate::bindings::export_guest!(Exported);
        };
        #[cfg(not(target_arch = "wasm32"))]
        const _: &dyn $crate::Component = &$policy;
    };
}
