//! JSON pointers (RFC 6901).

use std::borrow::Cow;

/// Returns whether the text is a JSON pointer, that is, empty or starting with `/`.
pub fn is_valid(pointer: &str) -> bool {
    pointer.is_empty() || pointer.starts_with('/')
}

/// Splits a pointer into its unescaped keys and indexes.
pub fn segments(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|segment| match segment.contains('~') {
        true => Cow::Owned(segment.replace("~1", "/").replace("~0", "~")),
        false => Cow::Borrowed(segment),
    })
}

/// Returns whether `pointer` is equal to `outer` or points to something nested under it.
pub fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(is_valid)
}

/// Escapes a key and appends it to a pointer.
pub fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
}

/// Replaces each list index with `*`, so that the pointer does not change when an item moves within
/// its list. For example, `/args/2` becomes `/args/*`.
pub fn without_indexes(pointer: &str) -> String {
    let is_index =
        |segment: &str| !segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_digit());
    pointer
        .split('/')
        .map(|segment| if is_index(segment) { "*" } else { segment })
        .collect::<Vec<_>>()
        .join("/")
}
