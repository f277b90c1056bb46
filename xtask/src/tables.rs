//! The tables that an import reads or changes. The README in each `data` folder explains them.

use std::path::Path;

use anyhow::Result;

use crate::table::Table;

pub struct Tables {
    pub apis: Table,
    pub gates: Table,
    pub flags: Table,
    pub plugins: Table,
    pub new_fields: Table,
    pub deprecated_fields: Table,
    pub volumes: Table,
    pub places: Table,
    /// None if the folder has no `metrics` policy.
    pub metrics: Option<MetricTables>,
    /// None if the folder has no `known-faults` policy.
    pub patches: Option<PatchTables>,
}

pub struct PatchTables {
    pub patches: Table,
    pub ledger: Table,
    pub support: Table,
}

pub struct MetricTables {
    pub names: Table,
    pub labels: Table,
}

impl Tables {
    pub fn read(policies: &Path) -> Result<Self> {
        const FIELD: &[&str] = &["scope", "path", "when"];
        let read = |policy: &str, name: &str, key| {
            Table::read(policies, &format!("{policy}/data/{name}.tsv"), key)
        };
        let metrics = || -> Result<_> {
            Ok(MetricTables {
                names: read("metrics", "names", &["metric"])?,
                labels: read("metrics", "labels", &["metric", "label", "values"])?,
            })
        };
        let patches = || -> Result<_> {
            Ok(PatchTables {
                patches: read("known-faults", "patches", &["release"])?,
                ledger: read("known-faults", "ledger", &["patch", "pull"])?,
                support: read("platforms", "support", &["platform", "release"])?,
            })
        };
        Ok(Self {
            apis: read("api-versions", "apis", &["apiVersion", "kind"])?,
            gates: read("components", "gates", &["gate", "component"])?,
            flags: read("components", "flags", &["flag", "component"])?,
            plugins: read("components", "plugins", &["plugin"])?,
            new_fields: read("fields", "new", FIELD)?,
            deprecated_fields: read("fields", "deprecated", FIELD)?,
            volumes: read("fields", "volumes", FIELD)?,
            places: read("fields", "places", &["scope", "within", "path"])?,
            metrics: policies.join("metrics").exists().then(metrics).transpose()?,
            patches: policies.join("known-faults").exists().then(patches).transpose()?,
        })
    }

    /// Returns the tables that a command may change.
    pub fn all(&mut self) -> Vec<&mut Table> {
        let mut tables = vec![&mut self.apis, &mut self.gates, &mut self.flags, &mut self.plugins];
        tables.extend([&mut self.new_fields, &mut self.deprecated_fields, &mut self.volumes]);
        tables.extend(self.metrics.iter_mut().flat_map(|both| [&mut both.names, &mut both.labels]));
        tables.extend(
            self.patches.iter_mut().flat_map(|tables| [&mut tables.patches, &mut tables.support]),
        );
        tables
    }
}
