//! Works out whether a chart can render differently for two Kubernetes releases. If it cannot, it
//! is rendered only once.
//!
//! Most charts that read `.Capabilities` only compare the version with very old releases. Two
//! targets are assumed to give the same output if the chart mentions no release between them,
//! mentions no API that only one of them serves, and does not print the version.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use memchr::memmem;
use regex_lite::Regex;

use crate::contract::api_group;

/// Template functions that calculate with a version or match part of it. Their effect cannot be
/// predicted here.
const COMPUTING: [&str; 12] = [
    "add",
    "add1",
    "sub",
    "mod",
    "mul",
    "div",
    "max",
    "min",
    "regexMatch",
    "hasPrefix",
    "contains",
    "substr",
];

/// How the templates and values of a chart use the cluster's version and its list of APIs.
pub struct ReleaseUse<'t> {
    /// The name and text of each template and values file.
    files: &'t [(String, String)],
    /// The minor releases that the chart may compare the version with.
    minors: BTreeSet<u16>,
    reads_minor: bool,
    asks_for_apis: bool,
    /// Whether the chart uses `.Capabilities` in a way that this analysis does not understand.
    is_opaque: bool,
}

/// Returns the text between each `{{` and the next `}}`.
fn actions(text: &str) -> impl Iterator<Item = &str> {
    let starts = memmem::find_iter(text.as_bytes(), "{{");
    starts.filter_map(|at| text[at..].split("}}").next())
}

/// Returns each whole number in the text, and whether it comes after `1.` like a minor release.
fn numbers(text: &str) -> impl Iterator<Item = (u16, bool)> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.filter_map(move |word| {
        let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
        Some((word.parse().ok()?, before.ends_with("1.") || before.ends_with("1\\.")))
    })
}

impl<'t> ReleaseUse<'t> {
    pub fn of(files: &'t [(String, String)]) -> Self {
        static VARIABLE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(\$\w+)\s*:?=").expect("the pattern is a constant"));
        let mentions = |word: &str| files.iter().any(|(_, text)| text.contains(word));
        let (reads_minor, asks_for_apis) = (mentions("Minor"), mentions("APIVersions"));
        let (mut minors, mut is_opaque) = (BTreeSet::new(), false);
        for (name, text) in files {
            // In values and helpers, a version outside `{{ }}` can still end up in a comparison. In
            // other templates it cannot, and their plain text often has many unrelated numbers.
            let is_data = name.is_empty() || name.starts_with('_') || name.starts_with("values");
            let lines = text.lines().filter(|line| is_data && !line.trim_start().starts_with('#'));
            let found = lines.chain(actions(text)).flat_map(numbers);
            minors.extend(found.filter(|(_, is_minor)| *is_minor || reads_minor).map(|(n, _)| n));
            let mut holders = vec!["KubeVersion", "kubeVersion", ".Minor"];
            for action in actions(text) {
                is_opaque |=
                    action.split("APIVersions").skip(1).any(|rest| !rest.starts_with(".Has"));
                if holders.iter().any(|holder| action.contains(holder)) {
                    let mut words = action.split(|c: char| !c.is_ascii_alphanumeric());
                    // Calculating with the version defeats this analysis only if the action has a
                    // number in it. A test for a provider's suffix, such as `-eks`, does not depend
                    // on the release.
                    is_opaque |= words.any(|word| COMPUTING.contains(&word))
                        && action.contains(|c: char| c.is_ascii_digit());
                    holders.extend(
                        VARIABLE.captures(action).and_then(|found| Some(found.get(1)?.as_str())),
                    );
                }
            }
        }
        Self { files, minors, reads_minor, asks_for_apis, is_opaque }
    }

    /// Returns whether the chart could take different branches at two releases. Each release is
    /// given as its minor number and the APIs that it serves.
    pub fn may_tell_apart(&self, releases: [(u16, &BTreeSet<String>); 2]) -> bool {
        let [(first, first_apis), (second, second_apis)] = releases;
        let mentions = |word: &str| self.files.iter().any(|(_, text)| text.contains(word));
        let is_named = |api: &String| {
            let kind = api.rsplit('/').next().filter(|last| last.starts_with(char::is_uppercase));
            mentions(api_group(api.trim_end_matches(kind.unwrap_or("")).trim_end_matches('/')))
                && kind.is_none_or(mentions)
        };
        self.is_opaque
            || self.minors.range(first.min(second)..=first.max(second)).next().is_some()
            || (self.asks_for_apis && first_apis.symmetric_difference(second_apis).any(is_named))
    }

    /// Returns whether the output may contain the number of the minor release that it was rendered
    /// for.
    pub fn may_print(&self, minor: u16, output: &[u8]) -> bool {
        let digits = minor.to_string();
        memmem::find_iter(output, &digits).any(|at| {
            let (before, after) = (&output[..at], output.get(at + digits.len()));
            !after.is_some_and(u8::is_ascii_digit)
                && (before.strip_suffix(b"1").is_some_and(|rest| rest.ends_with(b"v"))
                    || matches!(before, [.., b'1', b'.' | b'-' | b'_'])
                    || (self.reads_minor
                        && !after.is_some_and(u8::is_ascii_alphabetic)
                        && !before.last().is_some_and(u8::is_ascii_alphanumeric)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether a chart with this template and these values can render differently for 1.34
    /// and 1.35. In this test, 1.35 adds an API.
    fn tells_apart(template: &str, values: &str) -> bool {
        let files = [("a.yaml".into(), template.into()), ("values.yaml".into(), values.into())];
        let old = BTreeSet::from(["policy/v1".into(), "policy/v1/PodDisruptionBudget".into()]);
        let mut new = old.clone();
        new.extend(["new.k8s.io/v1", "new.k8s.io/v1/Thing", "policy/v1/Novelty"].map(String::from));
        ReleaseUse::of(&files).may_tell_apart([(34, &old), (35, &new)])
    }

    #[test]
    fn questions_about_other_releases_have_one_answer() {
        for template in [
            r#"{{ if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version }} since 1.35"#,
            r#"{{ if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}"#,
            r#"{{ if ge (int .Capabilities.KubeVersion.Minor) 29 }}"#,
            r#"{{ if contains "-eks" .Capabilities.KubeVersion.Version }}{{ trunc 35 .name }}"#,
        ] {
            assert!(!tells_apart(template, "# needs 1.35\nreplicas: 2"), "{template}");
        }
    }

    #[test]
    fn anything_that_could_separate_the_releases_counts() {
        for (template, values) in [
            (r#"{{ if semverCompare ">=1.35-0" .Capabilities.KubeVersion.Version }}"#, ""),
            (r#"{{ if semverCompare "<=v1.34.x" (include "version" .) }}"#, ""),
            (r#"{{ if eq .Capabilities.KubeVersion.Minor "35" }}"#, ""),
            (r#"{{ semverCompare .Values.new .Capabilities.KubeVersion.Version }}"#, "new: ^1.35"),
            (r#"{{ if ge (int .Capabilities.KubeVersion.Minor) .Values.new }}"#, "new: 35"),
            (r#"{{ $minor := int .Capabilities.KubeVersion.Minor }}{{ sub $minor 2 }}"#, ""),
            (r#"{{ if regexMatch "^v1.3[5-9]" .Capabilities.KubeVersion.Version }}"#, ""),
            (r#"{{ if .Capabilities.APIVersions.Has "new.k8s.io/v1" }}"#, ""),
            (r#"{{ if .Capabilities.APIVersions.Has .Values.api }}"#, "api: policy/v1/Novelty"),
            (r#"{{ range .Capabilities.APIVersions }}"#, ""),
        ] {
            assert!(tells_apart(template, values), "{template}");
        }
    }

    #[test]
    fn a_printed_version_is_noticed() {
        let chart = ReleaseUse::of(&[]);
        for output in ["image: kubectl:v1.35.0", "name: job-1-35", "pool: v135"] {
            assert!(chart.may_print(35, output.as_bytes()), "{output}");
        }
        assert!(!chart.may_print(35, b"port: 8035\nversion: 1.350\nweight: 35"));
    }
}
