//! Terraform's `helm_release`: <https://github.com/hashicorp/terraform-provider-helm/blob/main/docs/resources/release.md>.

use super::Lookup;
use crate::source::Gap;
use crate::source::chart::{Install, Values, strings};
use crate::source::paths::real;
use crate::syntax::hcl::UNKNOWN;

pub fn release(lookup: &Lookup) -> Install {
    let release = &lookup.declaration.spec;
    let (repository, name) = (release.text("repository"), release.text("chart"));
    // An unknown expression at the start of a path is usually `path.module`.
    let path = name.trim_start_matches(UNKNOWN).trim_start_matches('/');
    let local =
        (repository.is_empty() && !path.is_empty()).then(|| lookup.chart_beside(path)).flatten();
    let mut install = Install {
        name: release.text("name").into(),
        namespace: release.text("namespace").into(),
        skips_crds: release.get("skip_crds").is_true(),
        // With `count` or `for_each`, the release may not be created at all.
        is_guess: release.get("count").scalar().is_some_and(|count| count != "1")
            || !release.get("for_each").is_null(),
        ..Install::new(
            local.unwrap_or_else(|| lookup.named_chart(repository, name, release.get("version"))),
        )
    };
    // `values` already holds the text of these files. They are added again with empty text, so that
    // a finding can point to a line in them.
    let files = strings(release.get("values_files"))
        .map(|file| lookup.renderer.selection.spelled(&real(file.as_ref())));
    install.values.extend(files.map(|file| Values::Text(String::new(), Some(file))));
    let known =
        release.get("values").items().iter().filter(|values| values.as_str() != Some(UNKNOWN));
    known.for_each(|values| install.add_values(values));
    let settings = ["set", "set_list", "set_sensitive"];
    let pairs = settings.iter().flat_map(|key| release.get(key).items());
    let known = pairs.filter(|pair| {
        pair.is_map() && pair.text("value") != UNKNOWN && !pair.text("name").contains(UNKNOWN)
    });
    install.add_settings(
        known.map(|pair| (pair.text("name"), pair.get("value"), pair.text("type") == "string")),
    );
    release
        .get("set_sensitive")
        .items()
        .iter()
        .for_each(|pair| install.note_secrets(pair.get("value")));
    let has_unknown = |key: &&str| release.get(key).has_text(&|text| text.contains(UNKNOWN));
    let is_given = |key: &&str| release.get(key).is_map() || !release.get(key).items().is_empty();
    install.record_missing_values(
        settings.iter().chain(&["values"]).any(has_unknown)
            || ["set_wo", "dynamic"].iter().any(is_given),
    );
    install.gaps.extend(is_given(&"postrender").then_some(Gap::POST_RENDERER));
    install
}
