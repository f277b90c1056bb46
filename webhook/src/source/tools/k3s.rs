//! The HelmChart of k3s and RKE2: <https://github.com/k3s-io/helm-controller/blob/master/pkg/controllers/chart/chart.go>.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Lookup;
use crate::source::chart::{Install, strings};
use crate::source::{Checkout, Gap};
use crate::syntax::Json;

pub fn release(lookup: &Lookup) -> Install {
    let (declaration, spec) = (lookup.declaration, &lookup.declaration.spec);
    let chart = match &*spec.text("chartContent").replace(char::is_whitespace, "") {
        "" => lookup.named_chart(spec.text("repo"), spec.text("chart"), spec.get("version")),
        content => (BASE64_STANDARD.decode(content))
            .map_err(|_| Gap::CHART.because("its chartContent is not base64"))
            .and_then(|archive| Checkout::of_archive(&archive).map(Checkout::into_chart)),
    };
    let mut install = Install {
        name: declaration.name.clone(),
        namespace: spec.get("targetNamespace").as_str().unwrap_or(&declaration.namespace).into(),
        ..Install::new(chart)
    };
    let (kind, namespace, name) = ("HelmChartConfig", &declaration.namespace, &declaration.name);
    let config = lookup.stored_for(&mut install, [kind, namespace, name]);
    // If several HelmChartConfigs have this name and disagree, the lookup returns null and the
    // values are unknown.
    install.record_missing_values(
        config.is_null() && !lookup.catalog.candidates(kind, namespace, name).is_empty(),
    );
    for layer in [spec, config] {
        install.add_values(layer.get("valuesContent"));
        install.add_values(layer.get("values"));
        for secret in layer.get("valuesSecrets").items() {
            for key in strings(secret.get("keys")) {
                lookup.add_stored_values(&mut install, ["Secret", "", secret.text("name"), key]);
            }
        }
    }
    let is_string = |value: &Json| {
        value
            .as_str()
            .is_some_and(|text| !["true", "false", "null"].contains(&&*text.to_lowercase()))
    };
    install.add_settings(
        spec.get("set").fields().iter().map(|(path, value)| (&**path, value, is_string(value))),
    );
    install
}
