//! Recognises an add-on by the git repository or the download site from which it is installed.
//!
//! These findings are never errors. The files at a tag may name another image, and whatever uses
//! them may patch it.
//!
//! The order of a GitRepository's references comes from
//! <https://github.com/fluxcd/source-controller/blob/main/api/v1/gitrepository_types.go>.

use foghorn_sdk::{Interest, Node, Subject};

use crate::chart::{self, ARGO, BARE, KUSTOMIZATION};
use crate::data::{Addon, Origin};
use crate::deployer::{Deployer, has};
use crate::fit::Switch;
use crate::installation::Installation;
use crate::remote::Remote;
use crate::version::Version;

const GIT_REPOSITORY: &str = "source.toolkit.fluxcd.io/GitRepository";

/// Words in the paths of files that are kept next to an add-on's manifests but do not run the
/// add-on, such as its CRDs.
const ACCESSORIES: [&str; 9] = [
    "crd",
    "crds",
    "example",
    "examples",
    "samples",
    "dashboards",
    "grafana",
    "servicemonitor",
    "test",
];

/// A place where an object refers to remote files.
struct Reference<'a> {
    url: Node<'a>,
    /// The field that selects the revision, if the URL does not.
    revision: Option<Node<'a>>,
    paths: Paths<'a>,
}

/// The files that are used.
enum Paths<'a> {
    InUrl,
    Listed(Vec<&'a str>),
    /// The object fetches the whole repository, and other objects choose files from it.
    Any,
}

pub fn interests(addon: &Addon) -> Vec<Interest> {
    let mut words = Vec::from_iter(
        addon.origin_addresses().map(|address| address.trim_start_matches("github.com/")),
    );
    words.dedup();
    if words.is_empty() {
        return Vec::new();
    }
    let named = Interest::object().contains(words);
    vec![
        named.clone().kinds([KUSTOMIZATION]).at("/*/*"),
        named.clone().kinds([GIT_REPOSITORY]).at("/spec/url"),
        named.clone().kinds([BARE]).at("/helm/chart"),
        named.kinds(ARGO.iter().copied()).at("/spec/**/repoURL"),
    ]
}

/// Returns one installation for each version, however many of that version's files are listed.
pub fn installations<'a>(addon: &Addon, subject: &'a Subject) -> Vec<Installation<'a>> {
    let mut found: Vec<Installation> = Vec::new();
    for reference in references(subject) {
        let versions = installed_versions(addon, &reference);
        let version = versions.iter().find_map(|version| *version);
        if !versions.is_empty() && found.iter().all(|earlier| earlier.version != version) {
            let field = reference.revision.unwrap_or(reference.url);
            found.push(Installation {
                field,
                version,
                doubtful: true,
                switch: Switch::Unknown,
                process: None,
            });
        }
    }
    found
}

fn references<'a>(subject: &'a Subject) -> Vec<Reference<'a>> {
    let root = subject.root();
    let whole_url = |url| Reference { url, revision: None, paths: Paths::InUrl };
    if subject.is_one_of(&[KUSTOMIZATION]) {
        ["resources", "bases", "components"]
            .iter()
            .flat_map(|key| root.items(key))
            .map(whole_url)
            .collect()
    } else if subject.is_one_of(&[BARE]) {
        // Fleet can take a chart from a git repository, with a URL like kustomize's.
        root.at("helm/chart").map(whole_url).into_iter().collect()
    } else if subject.is_one_of(&[GIT_REPOSITORY]) {
        git_repository(root).into_iter().collect()
    } else if subject.is_one_of(ARGO) {
        chart::argo_sources(subject).filter_map(|source| argo_source(root, source)).collect()
    } else {
        Vec::new()
    }
}

fn git_repository(root: Node<'_>) -> Option<Reference<'_>> {
    if root.text("metadata/name").is_some_and(is_accessory) {
        return None;
    }
    let spec = root.get("spec")?;
    let by_precedence = ["ref/commit", "ref/name", "ref/semver", "ref/tag", "ref/branch"];
    let revision =
        by_precedence.into_iter().find(|path| has(spec, path)).and_then(|path| spec.at(path));
    // The usual way to take only some folders is to ignore `/*`, and to bring them back with `!`.
    let rules = spec.text("ignore").unwrap_or_default().lines().map(str::trim);
    let ignores_all = rules.clone().any(|rule| matches!(rule, "*" | "/*" | "/**"));
    let kept = rules.filter_map(|rule| rule.strip_prefix('!')).filter(|_| ignores_all);
    let mut paths: Vec<_> =
        kept.chain(spec.items("sparseCheckout").filter_map(Node::as_str)).map(trim_path).collect();
    // Drop a folder if one of its subfolders is listed, because `.gitignore` syntax needs both to
    // keep only the subfolder.
    let listed = paths.clone();
    paths.retain(|path| !listed.iter().any(|other| is_inside(other, path)));
    let paths = if paths.is_empty() { Paths::Any } else { Paths::Listed(paths) };
    Some(Reference { url: spec.get("url")?, revision, paths })
}

fn argo_source<'a>(root: Node<'a>, source: Node<'a>) -> Option<Reference<'a>> {
    let includes_accessories = source
        .text("directory/include")
        .is_some_and(|pattern| pattern.split(',').all(is_accessory));
    if has(source, "chart") || includes_accessories || Deployer::Argo.ignores(source) {
        return None;
    }
    // A source with no path only provides values files to other sources.
    let paths = Paths::Listed(vec![trim_path(source.text("path")?)]);
    Some(Reference {
        url: source.get("repoURL")?,
        revision: Deployer::Argo.version(root, source),
        paths,
    })
}

/// Returns an item for each of the add-on's origins that the reference installs. The item is the
/// version, if the reference shows it.
fn installed_versions(addon: &Addon, reference: &Reference) -> Vec<Option<Version>> {
    let remote = Remote::parse(reference.url.as_str().unwrap_or_default());
    let mut versions = Vec::new();
    for origin in addon.origins {
        for (revision, path) in origin.addresses.iter().flat_map(|address| remote.readings(address))
        {
            let revision = reference.revision.and_then(Node::as_str).unwrap_or(revision);
            let tagged =
                version_of_revision(addon, origin, revision).filter(|_| !origin.versionless);
            let version_at = |path: &str| {
                let in_path = origin.paths.iter().find_map(|pattern| match_path(pattern, path))?;
                Some(in_path.or(tagged))
            };
            match &reference.paths {
                Paths::InUrl => versions.extend(version_at(path)),
                Paths::Listed(paths) => versions.extend(paths.iter().filter_map(|path| {
                    let holds_manifests =
                        origin.paths.iter().any(|pattern| is_inside(pattern, path));
                    version_at(path).or(holds_manifests.then_some(tagged))
                })),
                Paths::Any if origin.shared && tagged.is_none() => {}
                Paths::Any => versions.push(tagged),
            }
        }
    }
    versions
}

/// The version that a tag gives, or the minor that a branch such as `release-1.35` gives.
fn version_of_revision(addon: &Addon, origin: &Origin, revision: &str) -> Option<Version> {
    let revision = revision.trim_start_matches("refs/tags/").trim_start_matches("refs/heads/");
    let prefixes =
        if origin.tag_prefixes.is_empty() { &["", "release-"] } else { origin.tag_prefixes };
    let mut numbers = prefixes.iter().filter_map(|prefix| revision.strip_prefix(prefix));
    numbers.find_map(|text| match origin.chart {
        Some(name) => chart::app(addon, name, text),
        None => addon.version(&Version::parse_range(text)?.to_string()),
    })
}

/// Matches a path against an entry of an origin's `paths`. On a match, the inner value is the
/// version that the entry's `{version}` matched, if it has that placeholder.
fn match_path(pattern: &str, path: &str) -> Option<Option<Version>> {
    if pattern == "." {
        return path.is_empty().then_some(None);
    }
    // With a slash added, the entry `chart/` matches the folder `chart` and not `charts`.
    let path = format!("{path}/");
    let (rest, version) = match pattern.split_once("{version}").or(pattern.split_once('*')) {
        Some((start, end)) => {
            let (middle, rest) = path.strip_prefix(start)?.split_once(end)?;
            (rest, if pattern.contains('*') { None } else { Some(Version::parse(middle)?) })
        }
        None => (path.strip_prefix(pattern)?, None),
    };
    (!is_accessory(rest)).then_some(version)
}

fn is_accessory(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| ACCESSORIES.iter().any(|accessory| word.eq_ignore_ascii_case(accessory)))
}

fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// A path without the `./`, slashes and wildcards around it. The top of a repository is empty.
fn trim_path(path: &str) -> &str {
    path.trim_matches(['.', '/', '*'])
}
