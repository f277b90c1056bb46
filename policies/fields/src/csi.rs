//! Finds which CSI drivers are installed, and which in-tree plugins they replace.

use foghorn_sdk::{Need, Row, Table};

const MIGRATIONS: Table = Table::new(include_str!("../data/migrations.tsv"));

const REGISTERED: &str = "/spec/drivers/*/name";
pub const DRIVERS: Need =
    Need::in_cluster("storage.k8s.io/CSIDriver", &["/spec/seLinuxMount"]).optional();
/// A driver may have no CSIDriver object, but each kubelet lists its registered drivers in a
/// CSINode.
pub const NODES: Need = Need::in_cluster("storage.k8s.io/CSINode", &[REGISTERED]).optional();

/// The row of `migrations.tsv` for a volume's field or a StorageClass's provisioner.
pub fn migration(name: &str) -> Option<Row> {
    MIGRATIONS.rows().find(|row| row.get("plugin") == name || row.get("provisioner") == name)
}

/// Whether a driver is installed, if that is known.
pub fn is_installed(driver: &str) -> Option<bool> {
    let is_found =
        DRIVERS.named(driver).is_some() || !NODES.at_most(1).with(REGISTERED, driver).is_empty();
    (is_found || DRIVERS.is_complete()).then_some(is_found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_agree_with_the_table_of_volumes() {
        MIGRATIONS.verify().unwrap();
        let volumes = Table::new(include_str!("../data/volumes.tsv"));
        let migrated = volumes.rows().filter(|row| row.get("remedy").starts_with("Install"));
        let mut count = 0;
        for row in migrated {
            let name = row.get("when").strip_prefix("is ").unwrap_or(&row.get("path")[1..]);
            let migration = migration(name).expect(name);
            assert!(row.get("remedy").contains(migration.get("driver")), "{name}");
            assert!(row.get("effect").contains(migration.get("since")), "{name}");
            count += 1;
        }
        assert_eq!(count, 2 * MIGRATIONS.rows().count());
    }
}
