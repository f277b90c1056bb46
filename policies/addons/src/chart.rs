//! Recognises an add-on by its Helm chart.

use foghorn_sdk::{Interest, Node, Subject};

use crate::chart_reference::ChartReference;
use crate::data::Addon;
use crate::deployer::Deployer::{
    self, Argo, Crossplane, Fleet, Flux, FluxOci, Helmfile, K3s, Kustomize, ParentChart, Terraform,
};
use crate::fit::Switch;
use crate::installation::Installation;
use crate::rebuilt::is_plausible;
use crate::values::Values;
use crate::version::{Bound, Version};

/// The kind of a Chart.yaml, and of a deployed release's chart.
pub const CHART: &str = "helm.sh/Chart";

/// The place in a deployment tool's object that says which chart to install. `chart` and
/// `repository` are paths relative to `holder`. Some tools also accept the chart's whole URL in
/// another field; see [`chart_field`].
struct Place {
    deployer: Deployer,
    kinds: &'static [&'static str],
    holder: &'static str,
    chart: &'static str,
    repository: &'static str,
}

const fn place(
    deployer: Deployer,
    kinds: &'static [&'static str],
    holder: &'static str,
    [chart, repository]: [&'static str; 2],
) -> Place {
    Place { deployer, kinds, holder, chart, repository }
}

pub const ARGO: &[&str] = &["argoproj.io/Application", "argoproj.io/ApplicationSet"];
const ARGO_KEYS: [&str; 2] = ["chart", "repoURL"];
pub const KUSTOMIZATION: &str = "kustomize.config.k8s.io/Kustomization";
/// A file with no kind, such as a helmfile.
pub const BARE: &str = "/";
const HELM_OP: &str = "fleet.cattle.io/HelmOp";
const CROSSPLANE: &[&str] = &["helm.crossplane.io/Release", "helm.m.crossplane.io/Release"];

const PLACES: &[Place] = &[
    place(
        Flux,
        &["helm.toolkit.fluxcd.io/HelmRelease"],
        "/spec",
        ["chart/spec/chart", "chart/spec/sourceRef/name"],
    ),
    place(Flux, &["source.toolkit.fluxcd.io/HelmChart"], "/spec", ["chart", "sourceRef/name"]),
    place(FluxOci, &["source.toolkit.fluxcd.io/OCIRepository"], "/spec", ["url", "url"]),
    place(Argo, ARGO, "/spec/source", ARGO_KEYS),
    place(Argo, ARGO, "/spec/sources/*", ARGO_KEYS),
    place(Argo, ARGO, "/spec/template/spec/source", ARGO_KEYS),
    place(Argo, ARGO, "/spec/template/spec/sources/*", ARGO_KEYS),
    place(K3s, &["helm.cattle.io/HelmChart"], "/spec", ["chart", "repo"]),
    place(Terraform, &["terraform/helm_release"], "", ["chart", "repository"]),
    place(Helmfile, &[BARE], "/releases/*", ["chart", "repository"]),
    place(ParentChart, &[CHART], "/dependencies/*", ["name", "repository"]),
    place(Kustomize, &[KUSTOMIZATION], "/helmCharts/*", ["name", "repo"]),
    place(Fleet, &[BARE], "/helm", ["chart", "repo"]),
    place(Fleet, &[BARE], "/targetCustomizations/*/helm", ["chart", "repo"]),
    place(Fleet, &[HELM_OP], "/spec/helm", ["chart", "repo"]),
    place(Fleet, &[HELM_OP], "/spec/targets/*/helm", ["chart", "repo"]),
    place(Crossplane, CROSSPLANE, "/spec/forProvider", ["chart/name", "chart/repository"]),
];

/// Words in the repository addresses of publishers whose charts have the same names as the official
/// charts, but different version numbers.
const RENUMBERERS: [&str; 6] = [
    "bitnami",
    "truecharts",
    "k8s-at-home",
    "kubernetes-charts",
    "charts.helm.sh",
    "azure-marketplace",
];

/// A place where a tool is told to install a chart from a repository.
pub struct Declaration<'a> {
    /// The chart's name.
    pub name: &'a str,
    /// The repository, the folder and the name, in lower case.
    pub address: String,
    deployer: Deployer,
    root: Node<'a>,
    holder: Node<'a>,
    /// The field that names the chart.
    chart: Node<'a>,
    version_in_url: Option<&'a str>,
    /// Whether the address is a URL, and not only the local name of a repository.
    is_url: bool,
    /// Whether the repository is called `stable`, as Helm's former central repository was.
    is_stable: bool,
}

pub fn interests(addon: &Addon) -> Vec<Interest> {
    if addon.chart_names().next().is_none() {
        return Vec::new();
    }
    let listed = Interest::object().one_of(addon.chart_names());
    interests_in(Interest::object().contains(addon.chart_names()), listed)
}

/// Returns rule filters for every field in which a deployment tool can name a chart. `named` tests
/// a field that may hold a whole URL, and `listed` a field that holds only the name.
pub fn interests_in(named: Interest, listed: Interest) -> Vec<Interest> {
    let installers = ["HelmRelease", "HelmChart", "Application", "ApplicationSet", "helm_release"];
    vec![
        named.clone().kinds(installers).at("/**/chart"),
        named.clone().kinds([BARE]).at("/releases/*/chart"),
        named.clone().kinds([BARE]).at("/helm/*"),
        named.clone().kinds([BARE]).at("/targetCustomizations/*/helm/*"),
        named.clone().kinds([HELM_OP]).at("/spec/**/helm/*"),
        named.clone().kinds(CROSSPLANE.iter().copied()).at("/spec/forProvider/chart/*"),
        named.clone().kinds(ARGO.iter().copied()).at("/spec/**/repoURL"),
        named.kinds(["OCIRepository"]).at("/spec/url"),
        listed.kinds([CHART, KUSTOMIZATION]).at("/**/name"),
    ]
}

pub fn declarations<'a>(subject: &'a Subject) -> Vec<Declaration<'a>> {
    let mut found = Vec::new();
    for place in PLACES.iter().filter(|place| subject.is_one_of(place.kinds)) {
        let holders = subject.select(place.holder).into_iter();
        found.extend(holders.filter_map(|holder| Declaration::read(subject, place, holder)));
    }
    found
}

pub fn installations<'a>(addon: &Addon, subject: &'a Subject) -> Vec<Installation<'a>> {
    let declarations = declarations(subject).into_iter();
    let mut found = Vec::from_iter(declarations.filter_map(|chart| chart.installation(addon)));
    // Check the chart itself only if it has no dependency on the add-on. A chart with such a
    // dependency is a wrapper, whose own version says nothing about the add-on.
    if found.is_empty() && subject.is_one_of(&[CHART]) {
        found.extend(itself(addon, subject.root()));
    }
    found
}

/// The sources of an Argo CD Application or ApplicationSet.
pub fn argo_sources<'a>(subject: &'a Subject) -> impl Iterator<Item = Node<'a>> {
    let places = PLACES.iter().filter(|place| place.deployer == Argo);
    places.flat_map(|place| subject.select(place.holder))
}

impl<'a> Declaration<'a> {
    fn read(subject: &'a Subject, place: &Place, holder: Node<'a>) -> Option<Self> {
        let (deployer, root) = (place.deployer, subject.root());
        let chart = chart_field(place, root, holder)?;
        let ChartReference { folder, name, version: version_in_url } =
            ChartReference::parse(chart.as_str()?);
        let repository = deployer.field(root, holder, place.repository).and_then(Node::as_str);
        // Ignore the repository field if the chart is given as a whole URL.
        let repository = repository
            .or_else(|| helmfile_url(subject, folder))
            .filter(|_| !folder.contains("://"));
        let address = format!("{}/{folder}/{name}", repository.unwrap_or_default()).to_lowercase();

        let source = chart.parent()?.text("sourceRef/kind");
        let is_registry = folder.starts_with("oci://");
        let is_local = folder.starts_with(['.', '/'])
            || folder.starts_with("${path.")
            || address.starts_with("file:")
            || matches!(source, Some("GitRepository" | "Bucket"))
            || (deployer == Fleet
                && repository.is_none()
                && !is_registry
                && version_in_url.is_none());
        (!is_local && !deployer.ignores(holder)).then(|| Self {
            name,
            address,
            deployer,
            root,
            holder,
            chart,
            version_in_url,
            is_url: repository.is_some_and(|text| text.contains('/')) || folder.contains("://"),
            is_stable: [repository, Some(folder)].contains(&Some("stable")),
        })
    }

    pub fn values(&self) -> Values<'a> {
        self.deployer.values(self.root, self.holder)
    }

    /// Returns the installation that this declares, if the chart belongs to this add-on.
    pub fn installation(&self, addon: &Addon) -> Option<Installation<'a>> {
        let Self { name, ref address, deployer, root, holder, chart, version_in_url, .. } = *self;
        if !addon.has_chart(name, address) {
            return None;
        }
        let names_maintainers = addon.is_its_repository(address);
        let is_official = self.is_url && names_maintainers;
        let may_be_no_chart = (deployer == FluxOci || chart.key() == Some("repoURL"))
            && !(is_official || address.contains("chart") || address.contains("helm"));
        if may_be_no_chart {
            return None;
        }

        let is_renumbered = !names_maintainers
            && (self.is_stable || RENUMBERERS.iter().any(|words| address.contains(words)));
        let field = deployer.version(root, holder).filter(|_| version_in_url.is_none());
        let text = version_in_url.or(field.and_then(Node::as_str));
        // Rancher's repackaged charts end in the maintainers' number, as in 102.3.0+up1.5.1.
        let upstream =
            text.and_then(|text| Some(text.split_once("+up").or(text.split_once("%2Bup"))?.1));
        let version =
            upstream.or(text.filter(|_| !is_renumbered)).and_then(|text| app(addon, name, text));

        let values = self.values();
        let is_proven = is_official
            && deployer.proves_installation(root, holder)
            && !values.may_change_workload();
        Some(Installation {
            field: field.unwrap_or(chart),
            version,
            doubtful: !is_proven,
            switch: values.switch(addon),
            process: None,
        })
    }
}

/// The field that names the chart.
fn chart_field<'a>(place: &Place, root: Node<'a>, holder: Node<'a>) -> Option<Node<'a>> {
    let field = |path| place.deployer.field(root, holder, path);
    let registry = || {
        field(place.repository)
            .filter(|url| url.as_str().is_some_and(|url| url.starts_with("oci://")))
    };
    match place.deployer {
        // Any other path selects a folder of an artifact that is not a chart.
        Argo if matches!(holder.text("path"), Some("." | "./")) => {
            field(place.chart).or_else(registry)
        }
        Fleet => field(place.chart).or_else(registry),
        Crossplane => field("chart/url").or(field(place.chart)),
        _ => field(place.chart),
    }
}

fn helmfile_url<'a>(helmfile: &'a Subject, alias: &str) -> Option<&'a str> {
    helmfile
        .root()
        .items("repositories")
        .find(|entry| entry.text("name") == Some(alias))?
        .text("url")
}

/// Returns the version of the add-on that a version of its chart installs.
pub fn app(addon: &Addon, chart: &str, text: &str) -> Option<Version> {
    let version = Version::parse_range(text)?;
    match addon.chart_versions.iter().find(|numbering| numbering.name == chart) {
        Some(numbering) => numbering.app(version),
        None => addon.version(&version.to_string()),
    }
}

/// Recognises a Chart.yaml that has the name of the add-on's chart. The result is always doubtful,
/// because nothing proves who published the chart.
fn itself<'a>(addon: &Addon, chart: Node<'a>) -> Option<Installation<'a>> {
    let name = chart.text("name")?;
    let (number, stated) = (chart.text("version").unwrap_or_default(), chart.text("appVersion"));
    let is_scaffold = matches!(number, "0.0.0" | "0.0.1" | "0.1.0" | "1.0.0")
        && matches!(stated, None | Some("1.16.0" | "1.0" | "0.1.0"));
    let links = chart.items("sources").chain(chart.get("home")).filter_map(Node::as_str);
    let links = Vec::from_iter(links).join(" ").to_lowercase();
    if is_scaffold || !addon.has_chart(name, &links) {
        return None;
    }
    let (field, mut version) = match stated {
        Some(text) => (chart.get("appVersion")?, addon.version(text)),
        None => (chart.get("version")?, app(addon, name, number)),
    };
    if let Some(numbering) = addon.chart_versions.iter().find(|numbering| numbering.name == name) {
        // If the `appVersion` is older than any that the official chart has had, this is another
        // product.
        let oldest = numbering.steps.first().map(|step| step.1);
        if version.zip(oldest).is_some_and(|(version, oldest)| version.major < oldest.major) {
            return None;
        }
        // The table does not apply to the numbers of a home-made or repackaged chart.
        let is_published =
            !links.is_empty() && !RENUMBERERS.iter().any(|name| links.contains(name));
        let listed = app(addon, name, number).filter(|_| is_published);
        // Prefer `appVersion`, because it includes the patch and a copy of the chart may have
        // changed it. But ignore an implausible value: it can be a bare major version, as in
        // Datadog's chart, or the version of another program that the chart installs.
        let is_past_table = listed.is_some_and(|listed| listed.bound == Bound::OrLater);
        let is_believable = |stated: &Version| {
            numbering.may_have_held(*stated) || (is_past_table && is_plausible(addon, *stated))
        };
        version = version.filter(is_believable).or(listed).or(version);
    }
    Some(Installation { field, version, doubtful: true, switch: Switch::Unknown, process: None })
}
