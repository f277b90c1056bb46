//! Finds the tolerations in a subject, and describes what happens to an invalid toleration in each
//! place.

use foghorn_sdk::{Finding, Interest, Node, Report, Subject, Test, Timeline, Tree, Value};

const POD_ANNOTATION: &str = "/metadata/annotations/scheduler.alpha.kubernetes.io~1tolerations";
const DEFAULTS: &str = "/metadata/annotations/scheduler.alpha.kubernetes.io~1defaultTolerations";
const ALLOWED: &str = "/metadata/annotations/scheduler.alpha.kubernetes.io~1tolerationsWhitelist";

/// The fields of a toleration.
pub const FIELDS: [&str; 5] = ["key", "operator", "value", "effect", "tolerationSeconds"];

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// Built-in kinds with a pod template.
const WORKLOADS: [&str; 8] = [
    "CronJob",
    "DaemonSet",
    "Deployment",
    "Job",
    "PodTemplate",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
];

/// The kind of place where a toleration is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// A Pod, or the template of a built-in workload.
    Pod,
    /// A pod template in a custom resource.
    CustomTemplate,
    RuntimeClass,
    NamespaceDefault,
    NamespaceAllowed,
    /// A list with a name such as `tolerations` or `extraTolerations`, outside any pod template.
    Bare,
}

impl Site {
    fn effect(self) -> &'static str {
        match self {
            Self::Pod | Self::RuntimeClass => "the API server rejects it",
            Self::CustomTemplate | Self::Bare => "the API server rejects the Pods made from it",
            Self::NamespaceDefault => "the API server rejects new Pods in the namespace",
            Self::NamespaceAllowed => "no Pod can have the toleration that it allows",
        }
    }
}

/// One item of a list of tolerations.
pub struct Toleration<'a> {
    pub site: Site,
    pub item: Node<'a>,
    /// The annotation whose JSON text contains this toleration, if any. `item` then belongs to the
    /// parsed JSON and not to the subject.
    pub annotation: Option<Node<'a>>,
    /// Whether the toleration may never reach a Pod.
    doubtful: bool,
    /// Whether this may be only part of a toleration, as in a patch. A missing field then proves
    /// nothing.
    pub partial: bool,
}

impl<'a> Toleration<'a> {
    /// Returns a field. Inside an annotation, the API server ignores the case of field names.
    pub fn field(&self, name: &str) -> Option<Node<'a>> {
        if self.annotation.is_none() {
            return self.item.get(name);
        }
        let named = |field: &Node| field.key().is_some_and(|key| key.eq_ignore_ascii_case(name));
        self.item.children().filter(named).filter(|field| !field.is_null()).last()
    }

    /// Returns a string field. A missing field reads as the empty string, as it does in the API
    /// server.
    pub fn text(&self, name: &str) -> &'a str {
        self.field(name).and_then(Node::as_str).unwrap_or_default()
    }

    /// The toleration's name in a message.
    pub fn name(&self) -> String {
        match self.text("key") {
            "" => "a toleration".into(),
            key => format!("the toleration of {key:.80}"),
        }
    }

    /// Reports one of the toleration's fields, or the whole toleration if it lacks that field.
    pub fn flag<'r>(
        &self,
        report: &'r mut Report,
        field: &str,
        timeline: Timeline,
        message: String,
        remedy: impl Into<String>,
    ) -> &'r mut Finding {
        let place = self.annotation.or(self.field(field)).unwrap_or(self.item);
        let finding = report.flag(place, message, remedy);
        if self.annotation.is_some() && !self.text(field).is_empty() {
            finding.excerpt(format!("{:.80}", self.text(field)));
        }
        finding.timeline(timeline.effect(self.site.effect())).likely_if(self.doubtful)
    }
}

/// Returns rule filters that test `path` under any toleration that is known to be about nodes.
pub fn interests(path: &str, test: &Test) -> Vec<Interest> {
    let tested = |interest: Interest, list: &str| Interest {
        test: test.clone(),
        ..interest.at(format!("{list}/*{path}"))
    };
    let class = Interest::object().kinds(["node.k8s.io/RuntimeClass"]);
    let mut interests = vec![tested(Interest::pod(), "/spec/tolerations")];
    for list in ["/scheduling/tolerations", "/spec/scheduling/tolerations"] {
        interests.extend(tested(class.clone(), list).bare_or_embedded());
    }
    interests
}

/// Returns rule filters for the annotations that hold tolerations as JSON text.
pub fn annotation_interests() -> Vec<Interest> {
    let of_namespace = |path| Interest::object().kinds(["/Namespace"]).at(path).bare_or_embedded();
    let of_pod = Interest::pod().at(POD_ANNOTATION);
    [DEFAULTS, ALLOWED].into_iter().flat_map(of_namespace).chain([of_pod]).collect()
}

/// Returns rule filters that test a toleration's `operator`, wherever the toleration is written.
pub fn operator_interests(test: Test) -> Vec<Interest> {
    let in_pod = Interest::pod().at("/spec/tolerations/*/operator");
    let at = |path| Interest::object().at(path).outside_parts();
    // Label selectors have an `operator` too, and most of them would pass a "none of" test. Require
    // an `effect` next to it, which only tolerations have.
    let any_name = match test {
        Test::OneOf(_) => at("/**/operator"),
        _ => at("/**/operator").beside("effect", EFFECTS),
    };
    let elsewhere = [at("/**/tolerations/*/operator"), any_name];
    let elsewhere = elsewhere.into_iter().flat_map(Interest::bare_or_embedded);
    let tested = |interest| Interest { test: test.clone(), ..interest };
    elsewhere.chain([in_pod]).map(tested).chain(annotation_interests()).collect()
}

/// Visits each toleration of a subject, but not those of the subjects inside it.
pub fn each(subject: &Subject, mut visit: impl FnMut(&Toleration)) {
    for (site, holder) in holders(subject) {
        let doubtful = matches!(site, Site::Bare | Site::NamespaceAllowed);
        let json = holder.as_str().filter(|_| is_annotation(holder));
        // The host limits how deeply a subject is nested, but it cannot see inside a string. Parse
        // with serde_json first, because that limits the depth and `Tree` does not.
        let bounded = json.filter(|json| json.parse::<Value>().is_ok());
        let parsed = bounded.and_then(|json| Tree::parse(json).ok());
        let list = parsed.as_ref().map_or(holder, Tree::root);
        let annotation = parsed.is_some().then_some(holder);
        for item in items(list, site) {
            let is_piece = site == Site::Bare && item.get("key").is_none();
            let partial = is_piece || subject.identity().kind.is_empty();
            visit(&Toleration { site, item, annotation, doubtful, partial });
        }
    }
}

/// Returns the tolerations in a list. Helm values may instead hold a single toleration, or a
/// mapping from names to tolerations.
fn items(list: Node<'_>, site: Site) -> impl Iterator<Item = Node<'_>> {
    let is_free = site == Site::Bare && list.is_map();
    let is_one = is_free && list.get("operator").is_some();
    let several = list.children().filter(move |_| list.is_list() || (is_free && !is_one));
    // If the list has an unusual name or shape, accept an item only if all its fields are
    // toleration fields.
    let is_usual = site != Site::Bare || (list.is_list() && list.key() == Some("tolerations"));
    let is_known = |field: Node| {
        field.key().is_some_and(|key| FIELDS.contains(&key) || key == "toleration_seconds")
    };
    let candidates = several.chain(is_one.then_some(list)).filter(|item| item.is_map());
    candidates.filter(move |item| is_usual || item.children().all(is_known))
}

fn names_tolerations(key: &str) -> bool {
    ["olerations", "oleration"].iter().any(|ending| key.ends_with(ending))
}

fn is_annotation(node: Node) -> bool {
    node.parent().and_then(Node::key) == Some("annotations")
}

/// The lists and annotations that hold tolerations.
fn holders<'a>(subject: &'a Subject) -> Vec<(Site, Node<'a>)> {
    let at = |places: [(Site, &str); 2]| {
        places.into_iter().filter_map(|(site, path)| Some((site, subject.at(path)?))).collect()
    };
    let (group, kind) = (subject.identity().group(), subject.identity().kind.as_str());
    if subject.is_pod() {
        let built_in = !group.contains('.') && (kind == "Pod" || WORKLOADS.contains(&kind));
        let site = if built_in { Site::Pod } else { Site::CustomTemplate };
        return at([(site, "/spec/tolerations"), (site, POD_ANNOTATION)]);
    }
    match (group, kind) {
        ("", "Namespace") => {
            at([(Site::NamespaceDefault, DEFAULTS), (Site::NamespaceAllowed, ALLOWED)])
        }
        ("node.k8s.io", "RuntimeClass") => at([
            (Site::RuntimeClass, "/scheduling/tolerations"),
            (Site::RuntimeClass, "/spec/scheduling/tolerations"),
        ]),
        // A CRD's schema only describes tolerations, and device tolerations are a different type.
        ("apiextensions.k8s.io" | "resource.k8s.io", _) => Vec::new(),
        _ => {
            let status = subject.at("/status");
            subject
                .own_nodes()
                .filter(|node| node.key().is_some_and(names_tolerations))
                .filter(|list| !status.is_some_and(|status| status.holds(*list)))
                .filter(|list| !is_about_devices(*list))
                .map(|list| (Site::Bare, list))
                .collect()
        }
    }
}

/// Whether the list belongs to a device request in a claim that a custom resource embeds.
fn is_about_devices(list: Node) -> bool {
    list.parent().is_some_and(|request| request.get("deviceClassName").is_some())
}
