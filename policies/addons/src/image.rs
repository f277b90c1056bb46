//! Recognises an image by its name, whichever registry it is pulled from.

use foghorn_sdk::{ImageRef, Interest, Node, Subject};

/// A name shorter than this, such as `traefik`, occurs inside too many other names. It counts only
/// if a tag or digest follows it.
const DISTINCT_BYTES: usize = 10;

/// The image of a container.
pub struct Image<'a> {
    pub field: Node<'a>,
    /// The image's path, including its registry.
    pub path: &'a str,
    /// The tag, or an empty string.
    pub tag: &'a str,
    reference: ImageRef<'a>,
}

/// The images of a pod's containers, then of its init containers.
pub fn of_pod<'a>(pod: &'a Subject) -> Vec<Image<'a>> {
    pod.at("/spec").filter(|_| pod.is_pod()).map(in_spec).unwrap_or_default()
}

/// Like [`of_pod`], for a pod's `spec`.
pub fn in_spec(spec: Node<'_>) -> Vec<Image<'_>> {
    let containers = spec.items("containers").chain(spec.items("initContainers"));
    containers.filter_map(|container| Image::read(container.get("image")?)).collect()
}

/// Returns a rule filter for the pods that use one of these images, either [under its own
/// name](Image::is) or as a mirror's [flat copy](Image::is_flat).
pub fn interest<'n>(names: impl IntoIterator<Item = &'n str>) -> Interest {
    interest_in_words(words(names))
}

/// Returns the words to search for, to find these images and their flat copies.
pub fn words<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut words = Vec::new();
    for name in names {
        let flat = (name.matches('/').count() == 1).then(|| name.replace('/', "-"));
        for name in flat.into_iter().chain([name.into()]) {
            match name.len() < DISTINCT_BYTES {
                true => words.extend([format!("{name}:"), format!("{name}@")]),
                false => words.push(name),
            }
        }
    }
    words
}

/// Returns an interest in pods with an image that contains one of these words. Each word should
/// have at least 8 bytes, because the host's search slows down with the shortest word of any rule.
pub fn interest_in_words(mut words: Vec<String>) -> Interest {
    words.sort();
    words.dedup();
    let is_needed =
        |word: &&String| !words.iter().any(|other| other != *word && word.contains(other));
    Interest::pod().at("/spec/*/*/image").contains(words.iter().filter(is_needed))
}

impl<'a> Image<'a> {
    pub fn read(field: Node<'a>) -> Option<Self> {
        let reference = ImageRef::parse(field.as_str()?);
        Some(Self {
            field,
            path: reference.path,
            tag: reference.tag.unwrap_or_default(),
            reference,
        })
    }

    /// The last segment of its path, without a suffix such as `-arm64`.
    pub fn name(&self) -> &'a str {
        self.reference.without_architecture().name()
    }

    /// The segments between its registry and its name, nearest first.
    pub fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.reference.repository().rsplit('/').skip(1)
    }

    fn is_bare(&self) -> bool {
        self.reference.tag.is_none() && self.reference.digest.is_none()
    }

    /// Whether its path ends with these whole segments.
    pub fn is(&self, name: &str) -> bool {
        let ends = |path: &str| {
            path.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        if name.len() < DISTINCT_BYTES {
            return !self.is_bare() && ends(self.path);
        }
        ends(self.path) || ends(self.reference.without_architecture().path)
    }

    /// Whether the image is a flat copy of `name`. For example, a mirror without folders stores
    /// `istio/pilot` as `istio-pilot`.
    pub fn is_flat(&self, name: &str) -> bool {
        let last = self.reference.name();
        let last = last.strip_prefix("mirrored-").unwrap_or(last);
        let flattened = |(folder, name)| {
            last.strip_prefix(folder)?.strip_prefix('-').filter(|end| *end == name)
        };
        name.split_once('/').and_then(flattened).is_some() && !self.is_bare()
    }
}
