//! The images that nodes boot.

use foghorn_sdk::Finding;

use crate::Ending;

/// Every image that is known to block some release. The providers' own images come first.
pub const NODE_IMAGES: &[NodeImage] = include!(concat!(env!("OUT_DIR"), "/node_images.rs"));

/// No image has a longer name, and no setting a longer key.
const LONGEST: usize = 200;

/// One way to name an operating system's image.
///
/// `names` and `keys` are patterns in lower case that match in any case. In them `*` is any text,
/// and `?` is one of `-_./`, a space, or nothing.
#[derive(Debug)]
pub struct NodeImage {
    /// The image's name in messages, such as `Amazon Linux 2`.
    pub system: &'static str,
    /// Whether it boots on cgroup v1 unless a kernel argument says otherwise.
    pub boots_cgroup_v1: bool,
    /// Whether it comes with containerd 1.x, while its replacement comes with containerd 2.
    pub has_containerd_1: bool,
    /// The provider that publishes the image for each release. Empty if the image does not depend
    /// on the release.
    pub provider: &'static str,
    /// The releases for which the provider publishes the image, in the text form of a `Timeline`.
    pub timeline: &'static str,
    /// The image to move to.
    pub instead: &'static str,
    /// A word that all the image's names contain, to search for. Empty if that word is too common.
    pub word: &'static str,
    /// The values that name it.
    pub names: &'static [&'static str],
    /// The keys or options under which those values mean this image. Empty for a general-purpose
    /// image, where something else must show that the machine is a node.
    pub keys: &'static [&'static str],
    /// The page on which these facts are stated.
    pub source: &'static str,
}

impl NodeImage {
    /// Returns the node image that `value` names, when it is written under `key`.
    pub fn named(key: &str, value: &str) -> Option<&'static Self> {
        Self::with_name(value).find(|image| image.keys.is_empty() || is_any(image.keys, key))
    }

    /// Makes the finding's task in the upgrade plan a move from this image to its replacement.
    pub fn plan_move<'f>(&self, finding: &'f mut Finding) -> &'f mut Finding {
        if self.boots_cgroup_v1 {
            Ending::CgroupV1.add_to(finding);
        }
        if self.has_containerd_1 {
            Ending::Containerd1.add_to(finding);
        }
        finding.action(format!("Move {{subject}} to {}", self.instead))
    }

    /// Whether a text is a name of any image, under some key.
    pub fn is_name(text: &str) -> bool {
        Self::with_name(text).next().is_some()
    }

    fn with_name(text: &str) -> impl Iterator<Item = &'static Self> {
        let name = if text.len() <= LONGEST { text.to_ascii_lowercase() } else { String::new() };
        NODE_IMAGES
            .iter()
            .filter(move |image| name.contains(image.word) && is_any(image.names, &name))
    }
}

fn is_any(patterns: &[&str], text: &str) -> bool {
    text.len() <= LONGEST
        && patterns.iter().any(|pattern| matches(pattern.as_bytes(), text.as_bytes()))
}

fn matches(pattern: &[u8], text: &[u8]) -> bool {
    match (pattern, text) {
        ([], _) => text.is_empty(),
        ([b'*', rest @ ..], _) => (0..=text.len()).any(|skip| matches(rest, &text[skip..])),
        ([b'?', rest @ ..], [b'-' | b'_' | b'.' | b'/' | b' ', tail @ ..]) => matches(rest, tail),
        ([b'?', rest @ ..], _) => matches(rest, text),
        ([wanted, rest @ ..], [next, tail @ ..]) => {
            *wanted == next.to_ascii_lowercase() && matches(rest, tail)
        }
        (_, []) => false,
    }
}
