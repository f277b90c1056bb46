//! Splits the name of a setting into words, so that `kubeProxy.mode` and `KUBE_PROXY_MODE` compare
//! as equal.

use foghorn_sdk::Node;

/// How many keys above a value count as its name.
const MOST_KEYS: usize = 8;

/// No setting has a longer key.
const LONGEST_KEY: usize = 100;

/// Words in lower case, each after a `-`, or after a `/` if it starts a key: `/kube-proxy/mode`.
#[derive(Debug, Default)]
pub(crate) struct Name(String);

impl Name {
    pub(crate) fn of_keys<'k>(keys: impl IntoIterator<Item = &'k str>) -> Self {
        let mut name = Self::default();
        keys.into_iter().for_each(|key| name.push(key));
        name
    }

    /// Builds a value's name from the keys that lead to it. `outer` gives keys to put first, from
    /// the object that contains the value's document.
    pub(crate) fn of_node<'k>(outer: impl IntoIterator<Item = &'k str>, node: Node<'k>) -> Self {
        let keys: Vec<_> = lineage(node).filter_map(key_of).take(MOST_KEYS).collect();
        Self::of_keys(outer.into_iter().chain(keys.into_iter().rev()))
    }

    fn push(&mut self, key: &str) {
        let key = if key.len() > LONGEST_KEY { b"long" } else { key.as_bytes() };
        let mut separator = Some('/');
        for (at, &byte) in key.iter().enumerate() {
            let is_lower = |at| key.get(at).is_some_and(u8::is_ascii_lowercase);
            // The last capital of `APIServer` starts a word too.
            let starts_word = byte.is_ascii_uppercase()
                && at > 0
                && (!key[at - 1].is_ascii_uppercase() || is_lower(at + 1));
            if starts_word || !byte.is_ascii_alphanumeric() {
                separator = separator.or(Some('-'));
            }
            if byte.is_ascii_alphanumeric() {
                self.0.extend(separator.take());
                self.0.push(byte.to_ascii_lowercase().into());
            }
        }
    }

    pub(crate) fn words(&self) -> Words<'_> {
        Words(&self.0)
    }
}

/// A [`Name`] or a prefix of it. The methods take phrases, which have `-` between their words and
/// may span keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Words<'n>(&'n str);

impl Words<'_> {
    /// If the name ends with one of these phrases, returns the part before that phrase.
    pub(crate) fn before(self, phrases: &[&str]) -> Option<Self> {
        phrases.iter().find_map(|phrase| {
            let rest = phrase
                .rsplit('-')
                .try_fold(self.0, |rest, word| rest.strip_suffix(word)?.strip_suffix(['-', '/']));
            rest.map(Self)
        })
    }

    pub(crate) fn ends_with(self, phrases: &[&str]) -> bool {
        self.before(phrases).is_some()
    }

    /// Whether it ends with one of these phrases, at the start of a key.
    pub(crate) fn ends_with_key(self, phrases: &[&str]) -> bool {
        self.before(phrases).is_some_and(|rest| self.0[rest.0.len()..].starts_with('/'))
    }

    /// Removes any of these phrases from the end, repeatedly.
    pub(crate) fn trim(self, phrases: &[&str]) -> Self {
        std::iter::successors(Some(self), |rest| rest.before(phrases)).last().unwrap_or(self)
    }

    pub(crate) fn has(self, phrases: &[&str]) -> bool {
        let ends = self.0.match_indices(['-', '/']).map(|(at, _)| at).chain([self.0.len()]);
        ends.into_iter().any(|end| Self(&self.0[..end]).ends_with(phrases))
    }
}

/// Returns a value and its ancestors, innermost first.
pub(crate) fn lineage(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// Returns the name that a value is known by. That is usually its key, but the `name` for a `{name,
/// value}` pair, and the parameter's key for a `default`.
pub(crate) fn key_of(node: Node<'_>) -> Option<&str> {
    match node.key()? {
        "value" => node.parent()?.text("name").or(Some("value")),
        "default" | "Default" => node.parent()?.key(),
        key => Some(key),
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn splits_every_convention_into_the_same_words() {
        for key in ["kubeAPIServer", "KUBE_API_SERVER", "--kube-api.server", "KubeApiServer"] {
            assert_eq!(Name::of_keys(["k3s", key]).0, "/k3s/kube-api-server");
        }
    }

    #[test]
    fn matches_whole_words_across_keys() {
        let name = Name::of_keys(["descheduler", "kubeProxy", "mode"]);
        assert!(name.words().ends_with(&["proxy-mode"]) && name.words().has(&["kube-proxy"]));
        assert!(!name.words().ends_with_key(&["proxy-mode"]) && !name.words().has(&["scheduler"]));
    }
}
