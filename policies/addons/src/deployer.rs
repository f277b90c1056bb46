//! How each deployment tool treats the declaration of a chart.
//!
//! The rules come from the tools' own definitions:
//!
//! - <https://github.com/fluxcd/source-controller/blob/main/api/v1/ocirepository_types.go>
//! - <https://github.com/fluxcd/helm-controller/blob/main/api/v2/helmrelease_types.go>
//! - <https://github.com/argoproj/argo-cd/blob/master/pkg/apis/application/v1alpha1/types.go>
//! - <https://github.com/argoproj/argo-cd/blob/master/docs/operator-manual/applicationset/Template.md>
//! - <https://github.com/k3s-io/helm-controller/blob/master/pkg/apis/helm.cattle.io/v1/types.go>
//! - <https://github.com/hashicorp/terraform-provider-helm/blob/main/docs/resources/release.md>
//! - <https://github.com/kubernetes-sigs/kustomize/blob/master/api/types/helmchartargs.go>
//! - <https://github.com/rancher/fleet/blob/main/internal/cmd/controller/options/calculate.go>
//! - <https://github.com/crossplane-contrib/provider-helm/blob/main/apis/cluster/release/v1beta1/types.go>

use foghorn_sdk::Node;

use crate::values::Values;

/// A tool that installs charts. In each method, `declaration` is the mapping that names the chart,
/// such as an item of an Application's `sources`. `root` is the whole object.
#[derive(Clone, Copy, PartialEq)]
pub enum Deployer {
    /// A HelmRelease or a HelmChart.
    Flux,
    /// An OCIRepository.
    FluxOci,
    Argo,
    K3s,
    Terraform,
    Helmfile,
    /// A dependency in a Chart.yaml.
    ParentChart,
    Kustomize,
    /// The `helm` options of a fleet.yaml or a HelmOp, or of one of their targets.
    Fleet,
    /// A Release of Crossplane's Helm provider.
    Crossplane,
}

/// The fields of a kustomization that can change the workloads that a chart renders.
const KUSTOMIZE_EDITS: [&str; 8] = [
    "images",
    "replicas",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "components",
    "transformers",
];

impl Deployer {
    /// Whether the tool ignores the whole declaration.
    pub fn ignores(self, declaration: Node) -> bool {
        match self {
            Self::Flux => has(declaration, "chartRef"),
            Self::Argo => argo_spec(declaration).is_some_and(|spec| {
                has(spec, "sourceHydrator")
                    || (declaration.key() == Some("source") && has(spec, "sources"))
            }),
            Self::Helmfile => declaration.get("installed").and_then(Node::as_bool) == Some(false),
            // Skip a Fleet target that changes only the values. It installs the bundle's chart,
            // which is already reported.
            Self::Fleet => {
                !["chart", "repo", "version"].iter().any(|key| has(declaration, key))
                    || declaration
                        .parent()
                        .and_then(|target| target.get("doNotDeploy"))
                        .is_some_and(Node::is_true)
            }
            _ => false,
        }
    }

    /// Returns a field of the declaration, unless it is empty. A Fleet target inherits its bundle's
    /// fields.
    pub fn field<'a>(self, root: Node<'a>, declaration: Node<'a>, path: &str) -> Option<Node<'a>> {
        let bundle = || root.get("helm").or(root.at("spec/helm")).filter(|_| self == Self::Fleet);
        let sets_field = |holder: &Node| has(*holder, path);
        Some(declaration).filter(sets_field).or_else(|| bundle().filter(sets_field))?.at(path)
    }

    /// The field that selects the chart's version. None if there is none, or if the tool ignores it.
    pub fn version<'a>(self, root: Node<'a>, declaration: Node<'a>) -> Option<Node<'a>> {
        match self {
            Self::Flux => declaration.at("chart/spec/version").or(declaration.get("version")),
            Self::FluxOci => {
                let by_precedence = ["ref/digest", "ref/semver", "ref/tag"];
                declaration.at(by_precedence.into_iter().find(|path| has(declaration, path))?)
            }
            Self::Argo if generators_replace_version(root, declaration) => None,
            Self::Argo => declaration.get("targetRevision"),
            Self::K3s if has(declaration, "chartContent") => None,
            Self::Fleet => self.field(root, declaration, "version"),
            Self::Crossplane if has(declaration, "chart/digest") => declaration.at("chart/digest"),
            Self::Crossplane => declaration.at("chart/version"),
            _ => declaration.get("version"),
        }
    }

    /// Whether the object shows that the tool installs the chart in the cluster that is being checked.
    pub fn proves_installation(self, root: Node, declaration: Node) -> bool {
        let annotation = |name: &str| root.at("/metadata/annotations")?.get(name);
        match self {
            // A source only downloads the chart, and a HelmRelease does not show its repository.
            Self::Flux | Self::FluxOci => false,
            Self::Argo => {
                let is_paused = annotation("argocd.argoproj.io/skip-reconcile")
                    .is_some_and(|value| value.as_str() == Some("true"));
                let has_empty_list = |generator: Node| {
                    generator.get("list").is_some_and(|list| !has(list, "elements"))
                };
                let makes_nothing = has(root, "/spec/generators")
                    && root.items("/spec/generators").all(has_empty_list);
                !is_paused && !makes_nothing && argo_spec(declaration).is_some_and(deploys_locally)
            }
            Self::K3s => annotation("helmcharts.helm.cattle.io/unmanaged").is_none(),
            // Variables, or the parent chart's values, can leave the chart out or change it.
            Self::Terraform | Self::Helmfile | Self::ParentChart => false,
            // These tools usually install into other clusters, chosen by a selector or a
            // ProviderConfig.
            Self::Fleet | Self::Crossplane => false,
            Self::Kustomize => true,
        }
    }

    /// The values that the tool gives to the chart.
    pub fn values<'a>(self, root: Node<'a>, declaration: Node<'a>) -> Values<'a> {
        // `inline` lists the paths of values in the declaration. `external` lists the paths of
        // references to files, Secrets or programs.
        let (inline, external): (&[&str], &[&str]) = match self {
            Self::Flux => (
                &["values", "postRenderers"],
                &["valuesFrom", "valuesFiles", "chart/spec/valuesFiles"],
            ),
            Self::FluxOci => (&[], &[]),
            Self::Argo => (
                if has(declaration, "helm/valuesObject") {
                    &["helm/valuesObject", "helm/parameters"]
                } else {
                    &["helm/values", "helm/parameters"]
                },
                &["helm/valueFiles", "helm/fileParameters", "plugin"],
            ),
            Self::K3s => (&["set", "values", "valuesContent"], &["valuesSecrets"]),
            Self::Terraform => {
                (&["values", "set", "set_list", "set_sensitive", "set_wo"], &["postrender"])
            }
            Self::Helmfile => (&["values", "set"], &[]),
            Self::ParentChart => (&[], &[]),
            Self::Kustomize => (&["valuesInline"], &["valuesFile", "additionalValuesFiles"]),
            Self::Fleet => (&["values", "templateValues"], &["valuesFiles", "valuesFrom"]),
            Self::Crossplane => (&["values", "set"], &["valuesFrom", "patchesFrom"]),
        };
        let is_changed_elsewhere = match self {
            // The values are in the HelmRelease, or in the parent chart's values.yaml.
            Self::FluxOci | Self::ParentChart => true,
            Self::Argo => {
                let overrides = root.select("/spec/generators/**/template/spec");
                has(root, "/spec/templatePatch")
                    || overrides.into_iter().any(|spec| has(spec, "source") || has(spec, "sources"))
            }
            // The values of a bundle and of its targets are merged.
            Self::Fleet => has(root, "targetCustomizations") || has(root, "spec/targets"),
            Self::Kustomize => KUSTOMIZE_EDITS.iter().any(|key| has(root, key)),
            _ => false,
        };
        Values::read(
            inline.iter().filter_map(|path| declaration.at(path)),
            is_changed_elsewhere || external.iter().any(|path| has(declaration, path)),
        )
    }
}

/// Whether there is a value at the path, other than an empty string, list or mapping.
pub fn has(node: Node, path: &str) -> bool {
    node.at(path).is_some_and(|value| {
        value.children().next().is_some() || value.scalar().is_some_and(|text| !text.is_empty())
    })
}

/// The Application's `spec` that holds a source.
fn argo_spec(source: Node<'_>) -> Option<Node<'_>> {
    let parent = source.parent()?;
    if parent.is_list() { parent.parent() } else { Some(parent) }
}

/// Whether an Application deploys to the cluster in which Argo CD runs.
fn deploys_locally(spec: Node) -> bool {
    let server = spec.text("destination/server").unwrap_or_default();
    let name = spec.text("destination/name").unwrap_or_default();
    (server.is_empty() || server.starts_with("https://kubernetes.default.svc"))
        && matches!(name, "" | "in-cluster")
}

/// Whether every generator of an ApplicationSet has a template that overrides this source's version.
fn generators_replace_version(root: Node, source: Node) -> bool {
    let path = match source.key() {
        Some(_) => "template/spec/source/targetRevision",
        None => "template/spec/sources",
    };
    let replaces = |generator: Node| generator.children().any(|settings| has(settings, path));
    has(root, "/spec/generators") && root.items("/spec/generators").all(replaces)
}
