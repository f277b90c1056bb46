//! The reasons why some input could not be judged, and what the user can do about each.

use std::borrow::Cow;

use crate::contract::{NotJudged, Release};
use crate::judge::Target;

/// A gap in a check's coverage: the reason why some input was not judged, and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gap {
    pub reason: Cow<'static, str>,
    pub remedy: Cow<'static, str>,
    /// The identifier that reports and baselines store for this kind of gap, so it must not change.
    pub id: Cow<'static, str>,
    pub reach: Reach,
    /// The first and last Kubernetes release that the gap affects. `None` means every target.
    pub releases: Option<[Release; 2]>,
}

/// The findings that may have been missed because some input was not judged. Matching findings from
/// an earlier run keep their baseline entries and are not counted as fixed, because they may still
/// exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reach {
    Nothing,
    /// Findings in the gap's file.
    File,
    /// Findings under the gap's folder, or under the folder of its `Chart.yaml` or kustomization.
    Folder,
    /// Findings of the rule with this id.
    Rule(String),
    /// Findings outside the namespace with this name.
    OtherNamespaces(String),
    /// Findings that only `--probe-nodes` can make.
    Kubelets,
}

impl Gap {
    pub const TEMPLATE: Self = Self::new(
        "template",
        Reach::File,
        "only the literal parts of a template were read",
        "Render it, and check the output.",
    );
    pub const CHART: Self = Self::new(
        "chart",
        Reach::Folder,
        "a chart could not be rendered, so only its literal parts and values were read",
        "The notices say why. Supply any missing values with --values, or check the output of `helm template`.",
    );
    pub const DEPENDENCIES: Self = Self::new(
        "chart-dependencies",
        Reach::Folder,
        "a chart was rendered without dependencies that are not in its charts folder",
        "Add --fetch to download them, or run `helm dependency build` on it first.",
    );
    pub const REMOTE_CHART: Self = Self::new(
        "remote-chart",
        Reach::File,
        "a release installs a chart that is not in the tree, so only its values were read",
        "Add --fetch to download and check the chart, or audit the cluster.",
    );
    pub const REMOTE_BASE: Self = Self::new(
        "remote-base",
        Reach::Folder,
        "a kustomization or an application deploys manifests that are not in the tree",
        "Add --fetch to download and check them, or audit the cluster.",
    );
    pub const MALFORMED_DOWNLOAD: Self = Self::new(
        "unreadable",
        Reach::File,
        "a downloaded chart or base has a document that is not a sound manifest",
        "Render it yourself and check the output to see which, or audit the cluster.",
    );
    pub const PLUGIN: Self = Self::new(
        "plugin",
        Reach::Folder,
        "a kustomization or an application uses a plugin, and Foghorn never runs plugins",
        "Check the manifests that it deploys, or audit the cluster.",
    );
    pub const TOO_DEEP: Self = Self::new(
        "too-deep",
        Reach::Folder,
        "applications deploy further applications more than 16 levels deep, or more than 20,000 in all",
        "Check the inner applications by themselves.",
    );
    pub const UNSEEN_VARIABLES: Self = Self::new(
        "unseen-values",
        Reach::File,
        "a Flux Kustomization takes variables from a Secret or from outside the tree",
        "Audit the cluster, or accept it with an exception if they cannot affect an upgrade.",
    );
    pub const UNSEEN_VALUES: Self = Self::new(
        "unseen-values",
        Reach::File,
        "a release takes values from outside the tree",
        "Supply the missing values with --values, or audit the cluster.",
    );
    pub const POST_RENDERER: Self = Self::new(
        "post-renderer",
        Reach::File,
        "a release changes what its chart renders, and the chart was checked without those changes",
        "Audit the cluster, or check the manifests that the release applies.",
    );
    pub const VALUES: Self = Self::new(
        "values-without-chart",
        Reach::Nothing,
        "values were read without the chart that they are for",
        "Check the chart, with --values FILE.",
    );
    pub const KUSTOMIZATION: Self = Self::new(
        "kustomization",
        Reach::Folder,
        "a kustomization could not be rendered, so its files were read one by one",
        "The notices say why. Check the output of `kustomize build`.",
    );
    pub const NOT_RENDERED: Self = Self::new(
        "not-rendered",
        Reach::Folder,
        "a chart or kustomization was not rendered, as --no-render was given",
        "Run without --no-render.",
    );
    pub const OUTSIDE: Self = Self::new(
        "outside-tree",
        Reach::Folder,
        "a link or a path leads outside the git work tree, or outside the given folder if there is no work tree, and was not followed",
        "If you trust it, name its real path on the command line too. Name a foghorn.yaml that you trust with --config.",
    );
    pub const CHART_AT_RELEASE: Self = Self::new(
        "chart-at-release",
        Reach::Folder,
        "a chart could not be rendered",
        "The notices say why. Supply any missing values with --values, or check the output of `helm template`.",
    );
    pub const LANGUAGE: Self = Self::new(
        "program",
        Reach::Nothing,
        "a program, such as one in Jsonnet, CUE or Pulumi, is not run",
        "Check the manifests that it writes, or audit the cluster.",
    );
    pub const UNREADABLE: Self = Self::new(
        "unreadable",
        Reach::File,
        "a file that mentions Kubernetes, and is no manifest, could not be read in full",
        "Check that file by itself to see the error, or skip it with --exclude.",
    );
    pub const UNKNOWN_KIND: Self = Self::new(
        "unknown-kind",
        Reach::File,
        "a document resembles an object, but has no apiVersion and kind that a server could know",
        "If it is meant for a cluster, correct its apiVersion and kind. If not, skip it with --exclude.",
    );
    pub const ENCRYPTED: Self = Self::new(
        "encrypted",
        Reach::File,
        "an object has values that SOPS has encrypted",
        "Check the output of `sops decrypt`.",
    );
    pub const MODULE: Self = Self::new(
        "terraform-module",
        Reach::File,
        "only the inputs of a Terraform module from elsewhere were read",
        "Check the output of `terraform show -json PLAN`.",
    );
    pub const EXPRESSION: Self = Self::new(
        "terraform-expression",
        Reach::File,
        "a Terraform expression that sets up Kubernetes has no literal value",
        "Check the output of `terraform show -json PLAN`.",
    );
    pub const MANY_FINDINGS: Self = Self::new(
        "many-findings",
        Reach::File,
        "an object has more than 1,000 findings, and only the worst of them are listed",
        "Fix the listed findings, then check it again.",
    );
    pub const ADDON_VERSION: Self = Self::new(
        "addon-version",
        Reach::File,
        "the version of an add-on could not be determined",
        "Pin it to a version, or compare the running version with the table in `foghorn explain addons/NAME`.",
    );
    pub const ONLY_PLANS: Self = Self::new(
        "future-release",
        Reach::Nothing,
        "the release is newer than the policies, so only its planned changes are known",
        "Update Foghorn or its policies once the release has shipped.",
    );

    /// Returns the "not judged" reason for kubelets that were not queried, as in an audit without
    /// `--probe-nodes`.
    pub fn unprobed_kubelets() -> Self {
        Self::silent("kubelets", Reach::Kubelets)
    }

    /// Returns a "not judged" reason that applies to no target release, and so never appears in a
    /// report. Its only effect is that the earlier findings that `reach` selects are not counted as
    /// fixed.
    pub fn silent(id: &'static str, reach: Reach) -> Self {
        Self { releases: Some([Release { major: 0, minor: 0 }; 2]), ..Self::new(id, reach, "", "") }
    }

    /// Converts a policy rule's report that it could not judge something.
    pub fn of_rule(NotJudged { rule, id, reason, remedy, since }: NotJudged) -> Self {
        let releases = since.map(|first| [first, Release { minor: u16::MAX, ..first }]);
        Self { id: id.into(), releases, ..Self::worded("", Reach::Rule(rule), reason, remedy) }
    }

    pub const fn new(
        id: &'static str,
        reach: Reach,
        reason: &'static str,
        remedy: &'static str,
    ) -> Self {
        let (reason, remedy) = (Cow::Borrowed(reason), Cow::Borrowed(remedy));
        Self { reason, remedy, id: Cow::Borrowed(id), reach, releases: None }
    }

    /// Like `new`, but for a reason and a remedy whose text is built at run time.
    pub fn worded(id: &'static str, reach: Reach, reason: String, remedy: String) -> Self {
        Self { reason: reason.into(), remedy: remedy.into(), ..Self::new(id, reach, "", "") }
    }

    /// Restores a gap from a saved report. Older reports have no gap ids, so the common gaps are
    /// also recognized by the exact text of their reason.
    pub fn saved(id: String, reason: String, remedy: String) -> Self {
        // A report does not store `reach`, which says which findings may have been missed, so it is
        // taken from these constants. They are the only ones that can share a location with a
        // finding.
        const AT_FINDINGS: [Gap; 19] = [
            Gap::TEMPLATE,
            Gap::CHART,
            Gap::CHART_AT_RELEASE,
            Gap::DEPENDENCIES,
            Gap::REMOTE_CHART,
            Gap::REMOTE_BASE,
            Gap::PLUGIN,
            Gap::TOO_DEEP,
            Gap::UNSEEN_VALUES,
            Gap::POST_RENDERER,
            Gap::KUSTOMIZATION,
            Gap::NOT_RENDERED,
            Gap::OUTSIDE,
            Gap::UNREADABLE,
            Gap::UNKNOWN_KIND,
            Gap::ENCRYPTED,
            Gap::MODULE,
            Gap::EXPRESSION,
            Gap::ADDON_VERSION,
        ];
        let known = AT_FINDINGS.into_iter().find(|gap| gap.id == id || gap.reason == reason);
        let (id, reach) = known.map_or((id.into(), Reach::Nothing), |gap| (gap.id, gap.reach));
        Self { reason: reason.into(), remedy: remedy.into(), id, reach, releases: None }
    }

    /// Adds a cause to the gap's reason, such as "the server cannot be reached".
    pub fn because(self, cause: &str) -> Self {
        let reason = format!("{}: {cause}", self.reason.split(", so ").next().unwrap_or_default());
        let remedy = "Fix that problem and check again, or audit the cluster.";
        Self { reason: reason.into(), remedy: remedy.into(), ..self }
    }

    /// Rewords the reason and remedy for a chart or base whose URL or version is not in the checked
    /// files, so that `--fetch` cannot help.
    pub fn at_unknown_address(self) -> Self {
        let remedy =
            "Check it together with the files that define its source, or audit the cluster.";
        Self {
            remedy: remedy.into(),
            ..self.because("its source or version could not be determined")
        }
    }

    /// Limits the gap to a single release, and names that release in the reason.
    pub fn at(self, release: Release) -> Self {
        let reason = format!("at {release}, {}", self.reason).into();
        Self { reason, releases: Some([release; 2]), ..self }
    }

    pub fn affects(&self, target: &Target) -> bool {
        self.releases.is_none_or(|[first, last]| {
            target.product.is_none() && (first..=last).contains(&target.release)
        })
    }
}
