//! The facts that the loaded policies declare about Kubernetes, its platforms and its installers.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};

use crate::contract::declared::DeclaredPlatform;
use crate::contract::{
    Declared, Interest, Manifest, Platform, SubjectKind, Test, Version, api_group,
};
use crate::syntax::{Json, pointer};
use crate::words::Words;

/// The group and kind of the synthetic object that represents one line of a file whose format
/// Foghorn cannot parse.
pub const SOURCE_LINE: (&str, &str) = ("foghorn.dev", "SourceLine");

/// Returns whether a rule's filter lists the [`SOURCE_LINE`] kind. Only such filters are matched
/// against source lines.
pub fn is_for_source_lines(interest: &Interest) -> bool {
    interest.kinds.iter().any(|kind| kind.split_once('/') == Some(SOURCE_LINE))
}

/// What the loaded policies know about Kubernetes, its platforms and its installers, merged. If two
/// policies disagree, the first one wins.
#[derive(Default)]
pub struct Knowledge {
    pub declared: Declared,
    pub platforms: Vec<Arc<Platform>>,
    /// The newest known patch of each Kubernetes release, with its release date.
    pub patches: Vec<(Version, jiff::civil::Date)>,
    words: Words<()>,
    /// Whether all embedded text must be parsed, because some rule's filter offers no keyword to
    /// search for first.
    wants_all_text: bool,
    /// The lower-cased words that policies search for in files whose format Foghorn cannot parse.
    source_words: BTreeSet<String>,
    source_search: OnceLock<Option<AhoCorasick>>,
}

/// Returns the keywords to search for before parsing embedded text that has no `kind`. Such text
/// can match this filter of a rule only if it contains one of them. Returns `None` if no keywords
/// can be derived, so that all text has to be parsed.
fn words_of(interest: &Interest) -> Option<Vec<String>> {
    let is_of_a_kind = !interest.kinds.is_empty() && !interest.kinds.iter().any(|kind| kind == "/");
    let is_literal = |step: &str| !step.starts_with('*') && step.parse::<usize>().is_err();
    let key = pointer::segments(&interest.path).filter(|step| is_literal(step)).last();
    match (&interest.test, key) {
        _ if interest.subject == SubjectKind::Object || is_of_a_kind => Some(Vec::new()),
        _ if interest.is_for_any_object() => Some(Vec::new()),
        (Test::Contains(words) | Test::HasKey(words), _) => Some(words.clone()),
        (_, Some(key)) if key != "spec" || interest.subject != SubjectKind::Pod => {
            Some(vec![key.into()])
        }
        (Test::OneOf(values), _) => Some(values.clone()),
        _ => (interest.subject == SubjectKind::Pod).then(|| vec!["containers".into()]),
    }
}

fn has_sign(text: &str, signs: &[String]) -> bool {
    signs.iter().any(|sign| !sign.is_empty() && text.contains(sign))
}

fn has_kind(patterns: &[[String; 2]], api_version: &str, kind: &str) -> bool {
    // Return early for the most common API versions, which no installer uses.
    if matches!(api_version, "v1" | "apps/v1" | "batch/v1") {
        return false;
    }
    let group = api_group(api_version);
    patterns.iter().any(|[groups, kinds]| {
        (kinds == kind || kinds == "*")
            && groups.strip_prefix('*').map_or(groups == group, |ending| group.ends_with(ending))
    })
}

impl Knowledge {
    pub fn of<'m>(manifests: impl Iterator<Item = &'m Manifest>) -> Self {
        let (mut knowledge, mut timelines) = (Self::default(), Vec::new());
        for manifest in manifests {
            knowledge.add(manifest);
            timelines.extend(&manifest.platform_timelines);
        }
        for declared in &knowledge.declared.platforms {
            let of_platform = timelines.iter().filter(|variant| variant.platform == declared.name);
            knowledge.platforms.push(Arc::new(Platform {
                name: declared.name.clone(),
                title: declared.title.clone(),
                timelines: of_platform.map(|&variant| variant.clone()).collect(),
            }));
        }
        knowledge
    }

    fn add(&mut self, manifest: &Manifest) {
        self.patches.extend_from_slice(&manifest.patches);
        let (merged, more) = (&mut self.declared, &manifest.declared);
        merged.platforms.extend_from_slice(&more.platforms);
        merged.support.extend_from_slice(&more.support);
        merged.pool_labels.extend_from_slice(&more.pool_labels);
        merged.apis.extend_from_slice(&more.apis);
        merged.cluster_kinds.extend_from_slice(&more.cluster_kinds);
        merged.config_kinds.extend_from_slice(&more.config_kinds);
        merged.installer_configs.extend_from_slice(&more.installer_configs);
        merged.cluster_settings.extend_from_slice(&more.cluster_settings);
        merged.kubelet_defaults.extend_from_slice(&more.kubelet_defaults);
        merged.gate_settings.extend_from_slice(&more.gate_settings);
        let interests = manifest.rules.iter().flat_map(|rule| &rule.interests);
        for interest in interests.clone().filter(|interest| is_for_source_lines(interest)) {
            if let Test::Contains(words) = &interest.test {
                self.source_words.extend(words.iter().map(|word| word.to_ascii_lowercase()));
            }
        }
        let lists = match &more.embedded_words {
            Some(words) => vec![Some(words.clone())],
            None => interests.map(words_of).collect(),
        };
        for words in lists {
            match words.filter(|words| !words.iter().any(String::is_empty)) {
                Some(words) => self.words.add(&words, ()),
                None => self.wants_all_text = true,
            }
        }
    }

    /// Returns whether embedded text with no `kind` is worth parsing, because it contains a keyword
    /// that some policy looks for. Most files in ConfigMaps are application config, and parsing
    /// them all would slow down every admission review of a ConfigMap.
    pub fn may_hold_settings(&self, text: &str) -> bool {
        let mut found = self.wants_all_text;
        if !found {
            self.words.find(text, |()| found = true);
        }
        found
    }

    /// Returns whether a text contains a word that some policy searches for in source files.
    pub fn may_have_source_line(&self, text: &str) -> bool {
        // `aho_corasick` uses SIMD only for a case-sensitive leftmost search. That is faster than
        // ignoring case, even though it needs a lower-cased copy of the text.
        let search = self.source_search.get_or_init(|| {
            let mut builder = AhoCorasick::builder();
            builder.match_kind(MatchKind::LeftmostFirst).build(&self.source_words).ok()
        });
        search.as_ref().is_none_or(|search| search.is_match(&text.to_ascii_lowercase()))
    }

    /// Returns whether objects of this kind are an installer's description of a cluster or its
    /// nodes.
    pub fn describes_cluster(&self, api_version: &str, kind: &str) -> bool {
        has_kind(&self.declared.cluster_kinds, api_version, kind)
    }

    /// Returns whether this kind is the config file of a Kubernetes component, such as the kubelet,
    /// or a patch to such a file.
    pub fn is_component_config(&self, api_version: &str, kind: &str) -> bool {
        has_kind(&self.declared.config_kinds, api_version, kind)
    }

    /// Returns whether a document with no `kind` has all the fields that identify some installer's
    /// config file.
    pub fn is_installer_config(&self, json: &Json) -> bool {
        let has = |(pointer, wanted): &(String, Option<String>)| {
            let value = json.at(pointer);
            !value.is_null()
                && wanted.as_ref().is_none_or(|text| value.scalar().unwrap_or_default() == *text)
        };
        self.declared
            .installer_configs
            .iter()
            .any(|marks| !marks.is_empty() && marks.iter().all(has))
    }

    pub fn platform(&self, name: &str) -> Option<&Arc<Platform>> {
        self.platforms.iter().find(|platform| platform.name == name)
    }

    fn platform_where(&self, fits: impl Fn(&DeclaredPlatform) -> bool) -> Option<&Arc<Platform>> {
        self.platform(&self.declared.platforms.iter().find(|platform| fits(platform))?.name)
    }

    pub fn platform_of_version(&self, version: &Version) -> Option<&Arc<Platform>> {
        self.platform_where(|platform| has_sign(&version.suffix, &platform.version_signs))
    }

    /// Detects the platform from an API server's version, its address or the API versions that it
    /// serves, in that order.
    pub fn platform_shown_by(
        &self,
        version: &Version,
        server: &str,
        api_versions: &BTreeSet<String>,
    ) -> Option<&Arc<Platform>> {
        let serves = |group: &String| api_versions.iter().any(|served| group == api_group(served));
        // API groups are the weakest evidence, because a platform's CRDs may be installed only to
        // manage other clusters.
        self.platform_of_version(version)
            .or_else(|| self.platform_where(|platform| has_sign(server, &platform.server_signs)))
            .or_else(|| self.platform_where(|platform| platform.api_groups.iter().any(serves)))
    }

    /// Returns the name of a Node's pool, from the first known pool label that the Node has.
    /// `label` looks up a label of the Node by its key.
    pub fn pool<'l>(&self, label: impl Fn(&str) -> Option<&'l str>) -> Option<&'l str> {
        self.declared.pool_labels.iter().find_map(|key| label(key))
    }
}
