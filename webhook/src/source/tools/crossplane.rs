//! Crossplane's Helm Release: <https://github.com/crossplane-contrib/provider-helm>.

use super::Lookup;
use crate::source::chart::Install;

pub fn release(lookup: &Lookup) -> Install {
    let (spec, name) = (&lookup.declaration.spec, &lookup.declaration.name);
    let chart = spec.get("chart");
    let chart_name = chart.get("url").as_str().unwrap_or(chart.text("name"));
    let mut install = Install {
        name: name.clone(),
        namespace: spec.text("namespace").into(),
        skips_crds: spec.get("skipCRDs").is_true(),
        // The provider config decides which cluster gets the release, and it may not be the cluster
        // being upgraded.
        is_guess: true,
        ..Install::new(lookup.named_chart(
            chart.text("repository"),
            chart_name,
            chart.get("version"),
        ))
    };
    install.add_values(spec.get("values"));
    let (literal, stored): (Vec<_>, Vec<_>) =
        spec.get("set").items().iter().partition(|setting| setting.get("valueFrom").is_null());
    install.add_settings(
        literal.iter().map(|setting| (setting.text("name"), setting.get("value"), false)),
    );
    let has_references =
        ["valuesFrom", "patchesFrom"].iter().any(|key| !spec.get(key).items().is_empty());
    install.record_missing_values(has_references || !stored.is_empty());
    install
}
