//! The address of a remote chart, Kustomize base or file, and the selection of a version from a
//! range.

use foghorn_versions::{Constraint, Version};
use serde::{Deserialize, Serialize};

use super::SCHEME;

/// The address of a chart, Kustomize base or file that is outside the repository being checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Remote {
    /// A chart in a Helm repository. `version` may be a range, or empty to mean the newest version.
    Chart { repository: String, name: String, version: String },
    /// An archive in an OCI registry. `media_type` selects the layer. If it is empty, the chart
    /// layer is used, or else the first layer.
    Artifact { repository: String, tag: Tag, media_type: String },
    /// The URL of a `.tgz` file.
    Archive(String),
    /// The URL of one file.
    File(String),
    /// A git repository. `revision` is a commit, a branch, a tag, a version range of tags, or empty
    /// to mean `HEAD`.
    Git { url: String, revision: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Tag {
    /// A tag or a digest.
    Exact(String),
    /// The newest version in a range, among the tags that match a regular expression.
    Range { range: String, filter: String },
}

/// One version of a chart that a repository or a registry offers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Published {
    pub version: String,
    /// The chart's `kubeVersion`, if the repository's index has it.
    pub kube_version: String,
    pub(super) url: String,
    pub(super) digest: String,
}

impl Remote {
    /// Returns the address at which Helm would look for a chart. If `repository` is empty, `name`
    /// must be a URL.
    pub fn chart(repository: &str, name: &str, version: &str) -> Option<Self> {
        let (repository, version) = (repository.trim_end_matches('/'), version.trim());
        if name.starts_with(SCHEME) {
            Some(Self::chart_in_registry(name, version))
        } else if is_web_address(name) {
            Some(Self::Archive(name.into()))
        } else if name.is_empty() {
            None
        } else if repository.starts_with(SCHEME) {
            Some(Self::chart_in_registry(&format!("{repository}/{name}"), version))
        } else {
            let (name, version) = (name.into(), version.into());
            is_web_address(repository).then(|| Self::Chart {
                repository: repository.into(),
                name,
                version,
            })
        }
    }

    /// Returns the address of a chart in an OCI registry. If `reference` ends with a tag or a
    /// digest, that takes precedence over `version`.
    pub fn chart_in_registry(reference: &str, version: &str) -> Self {
        let reference = reference.trim_start_matches(SCHEME).trim_end_matches('/');
        // An `@` that is followed by a slash separates credentials from the host. It does not start
        // a digest.
        let pinned = reference.rsplit_once('@').filter(|(_, digest)| !digest.contains('/'));
        let (reference, digest) = pinned.unwrap_or((reference, ""));
        let tagged = reference.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        let (repository, tag) = tagged.unwrap_or((reference, version));
        let version =
            if digest.is_empty() { tag.rsplit('@').next().unwrap_or(tag) } else { digest };
        let is_range = version.is_empty()
            || (Constraint::parse(version).is_some()
                && version.contains(|c: char| !c.is_ascii_digit() && !"v.".contains(c))
                && Version::parse(version).is_none());
        let tag = match is_range {
            // Match only tags that start with a digit, because Helm ignores tags that start with
            // `v`.
            true => Tag::Range { range: version.into(), filter: "^[0-9]".into() },
            false => Tag::Exact(version.replace('+', "_")),
        };
        Self::Artifact { repository: repository.into(), tag, media_type: String::new() }
    }

    /// Returns the address of the same chart at the version `wanted`. Returns `None` unless the
    /// chart is in a chart repository or a registry.
    pub fn at_version(&self, wanted: &str) -> Option<Self> {
        let mut other = self.clone();
        match &mut other {
            Self::Chart { version, .. } => *version = wanted.into(),
            Self::Artifact { tag, .. } => *tag = Tag::Exact(wanted.replace('+', "_")),
            _ => return None,
        }
        Some(other)
    }

    /// Returns the strings of this address that are sent to the server, starting with the URL.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Chart { repository, name, version } => vec![repository, name, version],
            Self::Artifact {
                repository,
                tag: Tag::Exact(tag) | Tag::Range { range: tag, .. },
                ..
            } => {
                vec![repository, tag]
            }
            Self::Archive(url) | Self::File(url) => vec![url],
            Self::Git { url, revision } => vec![url, revision],
        }
    }

    pub fn url(&self) -> &str {
        self.texts()[0]
    }

    /// Returns the host and port. Reports show only these, because any other part of a URL may
    /// contain a secret.
    pub fn host(&self) -> &str {
        let rest = self.url().split_once("://").map_or(self.url(), |(_, rest)| rest);
        let rest = rest.split(['?', '#']).next().unwrap_or_default();
        let authority = rest.split('/').next().unwrap_or_default();
        let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b']');
        // A colon that is not followed by a port also indicates credentials, because a password
        // with an unescaped slash cuts `authority` short before the `@`.
        let has_login = authority.contains('@')
            || authority.rsplit_once(':').is_some_and(|(_, after)| !is_port(after));
        let rest =
            if has_login { rest.split_once('@').map_or(rest, |(_, rest)| rest) } else { rest };
        let host = rest.split('/').next().unwrap_or_default();
        host.rsplit_once(':').filter(|(_, port)| !is_port(port)).map_or(host, |(name, _)| name)
    }
}

fn is_web_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// Returns whether a path or a tag contains a full version such as 1.2.3. Its content is then
/// assumed never to change.
pub(super) fn has_version(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    numbers.any(|number| Version::parse(number.trim_matches('.')).is_some())
}

/// Returns the item whose version is exactly `wanted`. Otherwise treats `wanted` as a range, and
/// returns the newest item in that range.
pub(super) fn choose<'a, T>(
    candidates: impl Iterator<Item = (&'a str, T)>,
    wanted: &str,
) -> Option<T> {
    let range = Constraint::parse(if wanted.is_empty() { "*" } else { wanted });
    let ranked = candidates.filter_map(|(name, item)| {
        let (is_exact, version) = (name == wanted, Version::parse(name));
        let is_in_range = range.as_ref().zip(version.as_ref()).is_some_and(|(r, v)| r.matches(v));
        (is_exact || is_in_range).then_some(((is_exact, version), item))
    });
    ranked.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item)
}

#[cfg(test)]
mod tests {
    use super::{Remote, Tag};

    #[test]
    fn a_host_is_shown_without_a_login_a_path_or_a_query() {
        for (url, host) in [
            ("https://example.com:8443/a@v1?token=b", "example.com:8443"),
            ("https://user:hush@example.com/a", "example.com"),
            ("https://user:hu/sh@example.com/a", "example.com"),
            ("git@example.com:team/a.git", "example.com"),
            ("https://example.com?token=a@b", "example.com"),
        ] {
            assert_eq!(Remote::File(url.into()).host(), host);
        }
    }

    #[test]
    fn a_version_in_a_registry_is_a_tag_unless_it_is_a_range() {
        let tag = |reference, version| match Remote::chart_in_registry(reference, version) {
            Remote::Artifact { repository, tag: Tag::Exact(tag), .. } => Some((repository, tag)),
            _ => None,
        };
        let exact = |tag: &str| Some(("r:5000/a".to_owned(), tag.to_owned()));
        assert_eq!(tag("oci://r:5000/a", "1.2.3+b"), exact("1.2.3_b"));
        assert_eq!(tag("oci://r:5000/a", "1.2"), exact("1.2"));
        assert_eq!(tag("oci://r:5000/a:v2", ""), exact("v2"));
        assert_eq!(tag("oci://r:5000/a:v2@sha256:0a", ""), exact("sha256:0a"));
        assert_eq!([tag("r/a", "1.x"), tag("r/a", "^1.2.0"), tag("r/a", "")], [None, None, None]);
    }
}
