//! Asks the person who runs the import whether a field was removed together with its feature gate.
//! While a gate exists, the rows of its fields take their history from `gates.tsv`.

use super::Import;
use crate::tables::Tables;

pub fn run(import: &mut Import, tables: &Tables) {
    let release = import.release;
    for table in [&tables.new_fields, &tables.deprecated_fields, &tables.volumes] {
        for row in &table.rows {
            let word = row.timeline.at(release).and_then(|state| state.split(' ').nth(1));
            let Some(gate) = word.and_then(|word| word.split('=').next()) else { continue };
            let Some(life) = tables.gates.find(&[gate, "*"]).map(|row| &row.timeline) else {
                continue;
            };
            let was_off = life.before(release).is_some_and(|state| state.contains(" off"));
            if was_off && life.at(release) == Some("removed") {
                import.ask(
                    format!("{} {}", row.get("scope"), row.get("path")),
                    format!("{release} has no gate {gate}. Is the field removed too?"),
                );
            }
        }
    }
}
