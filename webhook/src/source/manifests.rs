//! Decides what each parsed document is: an object, a list, an audit event, settings such as Helm
//! values, or a mistake.

use super::audit_log::{self, Call};
use super::chart::custom_apis_shown_by;
use super::input::Kind;
use super::item::ProblemLimit;
use super::page::At;
use super::paths::KUSTOMIZATION_FILES;
use super::reader::Reader;
use super::{Gap, HelmRecord, Input, Item, Referent, Role, classify, program, terraform};
use crate::contract::Evidence;
use crate::subject::{Object, helm, is_patch, list_items};
use crate::syntax::{Format, Json, SyntaxError, hcl};

const NOT_AN_OBJECT: &str = "not a Kubernetes object: it needs an apiVersion and a kind";

/// Parses a page, and returns the items of all its documents.
pub fn read(reader: &Reader) -> Result<Vec<Item<'_>>, SyntaxError> {
    Ok(values(reader, documents(reader)?))
}

/// Parses a page, and returns each document with its position.
pub fn documents(reader: &Reader) -> Result<impl Iterator<Item = (Json<'_>, At)>, SyntaxError> {
    let page = &reader.page;
    let documents = match &page.format {
        // For Terraform the spans are always kept, because they show which values come from
        // variables.
        Format::Hcl(scope) => {
            let (documents, spans) =
                hcl::read(&page.text, scope, &reader.budget)?.into_iter().unzip();
            page.set_spans(spans);
            documents
        }
        format => format.read(&page.text, &reader.budget)?,
    };
    let is_editable = matches!((&page.input.kind, &page.format), (Kind::File(_), Format::Yaml));
    let place = move |(document, json)| (json, At { document, is_editable, ..At::default() });
    Ok(documents.into_iter().enumerate().map(place))
}

fn values<'r>(reader: &'r Reader, values: impl Iterator<Item = (Json<'r>, At)>) -> Vec<Item<'r>> {
    let mut limit = ProblemLimit::default();
    let items = values.flat_map(|(json, at)| value(reader, json, at));
    let mut items = Vec::from_iter(items.filter_map(|item| limit.pass(item)));
    items.extend(limit.finish());
    items
}

/// Returns the items of the list at `at`, leaving out the first `skipped` members. Returns None if
/// the value is not a list of objects.
pub fn list<'r>(
    reader: &'r Reader,
    json: &mut Json<'r>,
    at: &At,
    skipped: usize,
) -> Option<Vec<Item<'r>>> {
    let (members, at) = match json {
        // A bare list of objects, as `jq .items` prints it.
        Json::List(members) if members.iter().any(classify::is_object) => {
            (std::mem::take(members), at.clone())
        }
        _ if reader.page.input.met_in_walk && classify::is_foreign_list(json) => return None,
        // The members of a typed list, such as an IngressList, cannot be fixed: their API version
        // must match the list's.
        _ if json.text("kind") != "List" => (list_items(json)?, at.join("/items").read_only()),
        _ => (list_items(json)?, at.join("/items")),
    };
    let place = |(index, json)| (json, at.join(&format!("/{index}")));
    Some(values(reader, members.into_iter().enumerate().skip(skipped).map(place)))
}

/// Returns the items of one document, or of one member of a list.
pub fn value<'r>(reader: &'r Reader, mut json: Json<'r>, at: At) -> Vec<Item<'r>> {
    let input = &reader.page.input;
    let is_installer_config =
        |json: &Json| json.get("kind").is_null() && reader.known.is_installer_config(json);
    if let Some(items) = list(reader, &mut json, &at, 0) {
        items
    } else if json.is_null() {
        Vec::new()
    } else if audit_log::is_event(&json) {
        vec![Item::Event(Call::of(&json, &reader.page, &at).map(Box::new))]
    } else if json.text("kind") == "AdmissionReview"
        && json.text("apiVersion").starts_with("admission.k8s.io/")
    {
        review(reader, json, at)
    } else if input.file_name() == "Chart.yaml" && !json.text("name").is_empty() {
        chart(reader, json, at)
    } else if classify::is_recipe(&json) || is_bare_kustomization(&json, input) {
        kustomization(reader, json, at)
    } else if terraform::holds_resources(&json, input) {
        terraform::read(reader, &json, at, None)
    } else if classify::is_object(&json) && classify::misspelling(&json).is_none() {
        object(reader, json, at)
    } else if classify::is_object(&json)
        || (classify::is_incomplete_object(&json) && !is_installer_config(&json))
    {
        broken_object(reader, json, at)
    } else if at.pointer.is_empty() {
        settings(reader, json, at)
    } else if input.met_in_walk && json.get("spec").is_null() && json.get("metadata").is_null() {
        // This list member is not a Kubernetes object. Skip it without an error, because test data
        // and the output of tools often mix objects with other values.
        vec![Item::Skipped]
    } else {
        Vec::from_iter(reader.problem(NOT_AN_OBJECT, &at))
    }
}

fn object<'r>(reader: &'r Reader, json: Json<'r>, at: At) -> Vec<Item<'r>> {
    let (kind, is_encrypted) = (json.text("kind"), json.get("sops").is_map());
    let mut items = Vec::new();
    if is_encrypted && kind != "Secret" {
        items.extend(reader.unjudged(Gap::ENCRYPTED, &at));
    }
    let is_legible = !is_encrypted && !reader.page.is_partial();
    if matches!(kind, "Secret" | "ConfigMap") && helm::is_record(&json) && is_legible {
        let record = HelmRecord {
            data: json.get("data").text("release").into(),
            source: Some(reader.page.source(&at.join("/data/release"))),
            cluster_scoped: None,
        };
        items.push(Item::HelmRevision(helm::Release::of(&json, kind == "Secret"), record));
    }
    let referent = Referent::of(&json, &reader.page.input).filter(|_| reader.has_whole_objects());
    let apis = reader.has_whole_objects().then(|| custom_apis_shown_by(&json));
    items.extend(apis.into_iter().flatten().map(Item::CustomApi));
    items.extend(referent.map(|referent| Item::Referent(referent.into())));
    items.extend(reader.object(Object::written(json, Evidence::File, None), at, Role::Object));
    items
}

fn is_bare_kustomization(json: &Json, input: &Input) -> bool {
    KUSTOMIZATION_FILES.contains(&input.file_name())
        && json.is_map()
        && json.get("apiVersion").is_null()
}

/// Reads the charts and remote resources that a kustomization lists, because they may show the
/// version of an add-on.
fn kustomization<'r>(reader: &'r Reader, mut json: Json<'r>, at: At) -> Vec<Item<'r>> {
    let listed =
        ["helmCharts", "resources", "bases", "components"].map(|key| (key, json.take(key)));
    let mut json = Json::of(listed);
    json.drop_nulls();
    json.set("apiVersion", "kustomize.config.k8s.io/v1beta1".to_owned().into());
    json.set("kind", "Kustomization".to_owned().into());
    let mut object = Object::written(json, Evidence::File, None);
    // An overlay may change which charts and resources get installed, so findings in the
    // kustomization itself are only likely.
    object.mark_partial("");
    let role = Role::Alone { is_related: false, is_optional: true };
    let reading = reader.object(object, at.read_only(), role);
    vec![Item::Guess { reading, if_related: Vec::new(), if_unrelated: vec![Item::Skipped] }]
}

/// Reads the object in a saved AdmissionReview, with the API version that its client used. A DELETE
/// request has no object.
fn review<'r>(reader: &'r Reader, mut review: Json<'r>, at: At) -> Vec<Item<'r>> {
    let mut request = review.take("request");
    let Some(json) = Some(request.take("object")).filter(Json::is_map) else {
        return vec![Item::Skipped];
    };
    let object = Object::requested(json, request.get("kind"), request.get("requestKind"));
    reader.object(object, at.join("/request/object").read_only(), Role::Object)
}

fn chart<'r>(reader: &'r Reader, json: Json<'r>, at: At) -> Vec<Item<'r>> {
    // Helm enforces `kubeVersion` only for the outermost chart. In a subchart or a library chart, a
    // finding about that field is therefore only likely.
    let parent =
        reader.page.input.real_path.ancestors().nth(2).filter(|folder| folder.ends_with("charts"));
    let is_part = json.text("type") == "library"
        || parent.is_some_and(|charts| charts.with_file_name("Chart.yaml").is_file());
    let mut object = Object::chart(json, Evidence::File, None);
    if is_part {
        object.mark_partial("/kubeVersion");
    }
    reader.object(object, at.read_only(), Role::Alone { is_related: false, is_optional: false })
}

/// Returns the items for a document that looks like an object, but that the API server would
/// reject.
fn broken_object<'r>(reader: &'r Reader, json: Json<'r>, at: At) -> Vec<Item<'r>> {
    let page = &reader.page;
    let gap = match json.get("sops").is_map() {
        true => Gap::ENCRYPTED,
        false if classify::has_placeholder(&json) => Gap::TEMPLATE,
        false => Gap::UNKNOWN_KIND,
    };
    let is_excused = gap == Gap::ENCRYPTED
        || page.is_template()
        || (page.input.met_in_walk
            && (gap == Gap::TEMPLATE || !classify::resembles_builtin(&json, &reader.known)));
    if !is_excused {
        let misspelling = classify::misspelling(&json).filter(|_| classify::is_object(&json));
        let (key, message) = misspelling.unwrap_or(("", NOT_AN_OBJECT));
        return Vec::from_iter(reader.problem(message, &at.join(key)));
    }
    let mut items = Vec::from_iter(reader.unjudged(gap, &at));
    // The object as a whole is not judged, but the pod templates inside it can still be checked.
    let role = Role::Alone { is_related: false, is_optional: false };
    let reading = reader.object(Object::without_kind(json), at, role);
    items.push(Item::Guess { reading, if_related: Vec::new(), if_unrelated: skipped(reader) });
    items
}

/// Returns the item that counts a skipped document. A template is counted once as a file, so its
/// documents are not counted.
fn skipped<'r>(reader: &Reader) -> Vec<Item<'r>> {
    Vec::from_iter((!reader.page.is_template()).then_some(Item::Skipped))
}

/// Returns the items for a document that is not an object, such as Helm values, variables, a patch,
/// a script or an installer's config.
fn settings<'r>(reader: &'r Reader, json: Json<'r>, at: At) -> Vec<Item<'r>> {
    let (page, input) = (&reader.page, &reader.page.input);
    // A top-level `spec` or `metadata` suggests the second half of a manifest that a stray `---`
    // has split.
    let is_half = ["spec", "metadata"].iter().any(|key| json.get(key).is_map());
    let mut is_related = match input.met_in_walk {
        true => reader.mentions_kubernetes(),
        false => !is_half && (reader.mentions_kubernetes() || classify::may_be_settings(page)),
    };
    let module = terraform::terragrunt::gap(&json, reader, &at);
    let is_member = |json: &Json| json.is_map() || is_patch(json.items());
    let members = match json {
        Json::List(members) if !is_patch(&members) => {
            let members = members.into_iter().enumerate().filter(|(_, json)| is_member(json));
            members.map(|(index, json)| (json, at.join(&format!("/{index}")))).collect()
        }
        json => Vec::from_iter(is_member(&json).then(|| (json, at.clone()))),
    };
    let mut reading = Vec::from_iter(module);
    for (json, at) in members {
        let object = classify::without_version(json, &reader.known);
        let is_known = object.is_installer_config(&reader.known);
        // Only the first member of a list gets `is_related`, so that a list about Kubernetes adds
        // one to the count of checked objects, however long it is.
        let is_related = std::mem::take(&mut is_related) || is_known;
        let role = Role::Alone { is_related, is_optional: input.met_in_walk && !is_known };
        reading.extend(reader.object(object, at, role));
    }
    if program::is_pulumi_yaml(input, &page.text) {
        reading.push(Item::unjudged(Gap::LANGUAGE, input.opening()));
    }
    let is_script = matches!(page.format, Format::Script);
    let mut if_related = Vec::new();
    if input.file_name().contains("values") && !is_script && !input.is_sample {
        if_related.push(Item::Values(input.real_path.clone(), input.opening()));
    }
    let if_unrelated = match input.met_in_walk {
        true if is_script => vec![Item::Unrelated],
        true => skipped(reader),
        false if reading.is_empty() => return Vec::from_iter(reader.problem(NOT_AN_OBJECT, &at)),
        false if is_script => Vec::new(),
        false => Vec::from_iter(reader.problem(NOT_AN_OBJECT, &at)),
    };
    vec![Item::Guess { reading, if_related, if_unrelated }]
}
