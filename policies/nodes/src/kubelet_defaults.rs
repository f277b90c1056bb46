//! The values that a kubelet reports for fields that nobody has set.

use foghorn_sdk::{Knowledge, Table};

/// A kubelet's `configz` endpoint shows defaults as if somebody had set them. This table lists the
/// defaults that a rule would otherwise report, as JSON. `before` is the first release with a
/// different default.
const DEFAULTS: Table = Table::new(include_str!("../data/kubelet-defaults.tsv"));

pub fn teach(knowledge: &Knowledge) {
    for row in DEFAULTS.rows() {
        let before = row.get("before").parse().ok();
        knowledge.add_kubelet_default(row.get("field"), row.get("default"), before);
    }
}

#[cfg(test)]
mod tests {
    use foghorn_sdk::{Release, Value};

    use super::*;

    #[test]
    fn every_default_is_json_and_has_a_source() {
        DEFAULTS.verify().unwrap();
        for row in DEFAULTS.rows() {
            assert!(row.get("default").parse::<Value>().is_ok(), "{row:?}");
            assert!(
                row.get("before") == "-" || row.get("before").parse::<Release>().is_ok(),
                "{row:?}"
            );
            assert!(row.get("source").starts_with("https://"), "{row:?}");
        }
    }
}
