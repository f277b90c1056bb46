//! Detects misspellings of built-in kinds. Any name could be a custom kind, so only very close
//! matches count.

use foghorn_sdk::Table;

const APIS: Table = Table::new(include_str!("../../api-versions/data/apis.tsv"));

/// Names shorter than this are not checked, because changing one letter too often gives a real
/// word.
const MIN_LETTERS: usize = 6;

/// The built-in kind of which an entry of `kinds` is plainly a misspelling.
pub fn meant(pattern: &str) -> Option<&'static str> {
    let (group, kind) = pattern.split_once('/').map_or((None, pattern), |(g, k)| (Some(g), k));
    let known = APIS.rows().filter_map(|row| {
        let row_group = row.cell(0).split_once('/').map_or("", |(group, _)| group);
        group.is_none_or(|group| group == row_group).then(|| row.cell(1))
    });
    let known: Vec<_> = known.collect();
    if known.contains(&kind) {
        return None;
    }
    // `Endpoint` or `Daemonset` could be a CRD, but not in a group of Kubernetes' own.
    let is_variant = |known: &str| group.is_some() && stem(known) == stem(kind);
    known.into_iter().find(|known| is_typo(kind, known) || is_variant(known))
}

/// Whether a release of Kubernetes serves a kind of this name.
pub fn is_built_in(kind: &str) -> bool {
    APIS.rows().any(|row| row.cell(1) == kind)
}

/// A name without its case and any plural `s`.
fn stem(kind: &str) -> String {
    kind.to_ascii_lowercase().trim_end_matches('s').into()
}

/// Whether a lower-case letter was dropped, doubled or swapped with the next. An added or replaced
/// letter does not count, because that gives real names such as `XService` and `ClusterRule`.
fn is_typo(written: &str, known: &str) -> bool {
    if known.len() < MIN_LETTERS || known.len().abs_diff(written.len()) > 1 {
        return false;
    }
    let same = written.bytes().zip(known.bytes()).take_while(|(a, b)| a == b).count();
    let (start, rest) = known.as_bytes().split_at(same);
    let written = &written.as_bytes()[same..];
    let is_singular = rest == b"s" && !start.ends_with(b"s");
    let is_lower = u8::is_ascii_lowercase;
    let dropped = rest.split_first().is_some_and(|(gone, rest)| is_lower(gone) && rest == written);
    let doubled = written.split_first().is_some_and(|(extra, written)| {
        is_lower(extra) && start.last() == Some(extra) && rest == written
    });
    let swapped = match (written, rest) {
        ([a, b, written @ ..], [c, d, rest @ ..]) => {
            is_lower(a) && is_lower(b) && (a, b, written) == (d, c, rest)
        }
        _ => false,
    };
    (dropped && !is_singular) || doubled || swapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_names_the_kind() {
        for (written, kind) in [
            ("Ingres", "Ingress"),
            ("Ingresss", "Ingress"),
            ("Deploymnet", "Deployment"),
            ("Deployent", "Deployment"),
            ("networking.k8s.io/Ingres", "Ingress"),
            ("apps/Statefulset", "StatefulSet"),
            ("/Pods", "Pod"),
            ("/Endpoint", "Endpoints"),
        ] {
            assert_eq!(meant(written), Some(kind), "{written}");
        }
    }

    #[test]
    fn what_could_be_a_custom_kind_passes() {
        let names = "Egress IngressRoute XService CNINode ClusterRule Endpoint Secrets Daemonset \
                     Rule Even example.com/Ingres apps/* /List";
        for kind in names.split(' ').chain(APIS.rows().map(|row| row.get("kind"))) {
            assert_eq!(meant(kind), None, "{kind}");
        }
    }
}
