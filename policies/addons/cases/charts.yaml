name: a HelmRelease does not show its repository
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: cert-manager, version: "v1.4.0", sourceRef: {kind: HelmRepository, name: jetstack}}
expect:
  - rule: cert-manager
    path: /spec/chart/spec/version
    message: 1.4.0
    levels: {"1.21": ok, "1.22": warning}
---
name: a chart with numbers of its own leaves the patch unknown
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: kyverno, version: "3.2.6", sourceRef: {kind: HelmRepository, name: kyverno}}
expect:
  - rule: kyverno
    message: Kyverno 1.12
    levels: {"1.29": ok, "1.30": warning}
---
name: a chart newer than any that is known
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: kyverno, version: "9.0.0", sourceRef: {kind: HelmRepository, name: kyverno}}
expect:
  - rule: kyverno
    message: "+ is not known to support"
    levels: {"1.30": warning, "1.35": ok, "1.45": note}
---
name: a range within one minor
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: cert-manager, version: "1.15.x", sourceRef: {kind: HelmRepository, name: jetstack}}
expect:
  - rule: cert-manager
    levels: {"1.32": ok, "1.33": warning}
---
name: a wider range
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: cert-manager, version: ">=1.4.0", sourceRef: {kind: HelmRepository, name: jetstack}}
expect:
  - rule: cert-manager
    message: could not be determined
    levels: {"1.35": ok}
---
name: a chart in Git is a wrapper
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: charts/cert-manager, version: "0.1.0", sourceRef: {kind: GitRepository, name: own}}
clean: [cert-manager]
---
name: an OCIRepository only downloads the chart
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec: {url: "oci://quay.io/jetstack/charts/cert-manager", ref: {tag: v1.4.0}}
expect:
  - rule: cert-manager
    path: /spec/ref/tag
    levels: {"1.22": warning}
---
name: an artifact that need not be a chart
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec: {url: "oci://example.com/manifests/cert-manager", ref: {tag: 1.0.0}}
clean: [cert-manager]
---
name: an Application from the maintainers' repository
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      chart: cert-manager
      targetRevision: "v1.4.0"
      repoURL: https://charts.jetstack.io
expect:
  - rule: cert-manager
    levels: {"1.22": error}
---
name: an Application from another repository
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      chart: cert-manager
      targetRevision: "1.0.0"
      repoURL: https://charts.example.com
expect:
  - rule: cert-manager
    levels: {"1.22": warning}
---
name: Bitnami's chart of the same name
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      chart: cert-manager
      targetRevision: "1.3.0"
      repoURL: https://charts.bitnami.com/bitnami
expect:
  - rule: cert-manager
    message: could not be determined
    levels: {"1.22": ok}
---
name: values that choose another tag
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      chart: cert-manager
      targetRevision: "v1.4.0"
      repoURL: https://charts.jetstack.io
      helm: {values: "image:\n  tag: v1.5.0"}
expect:
  - rule: cert-manager
    levels: {"1.22": warning}
---
name: values that avoid a break
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      chart: strimzi-kafka-operator
      targetRevision: "0.43.0"
      repoURL: https://strimzi.io/charts/
      helm: {valuesObject: {extraEnvs: [{name: STRIMZI_KUBERNETES_VERSION}]}}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: an ApplicationSet
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    template:
      spec: {sources: [{chart: cert-manager, targetRevision: v1.4.0, repoURL: "https://charts.jetstack.io"}]}
expect:
  - rule: cert-manager
    levels: {"1.22": error}
---
name: k3s's HelmChart
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec: {chart: longhorn, version: 1.3.2, repo: "https://charts.longhorn.io"}
expect:
  - rule: longhorn
    levels: {"1.24": ok, "1.25": error}
---
name: Rancher's repackaged chart
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chart:
      spec: {chart: longhorn, version: "102.3.0+up1.3.2", sourceRef: {kind: HelmRepository, name: rancher}}
expect:
  - rule: longhorn
    message: 1.3.2
    levels: {"1.25": warning}
---
name: a helmfile
object:
  repositories: [{name: certs, url: "https://charts.jetstack.io"}]
  releases: [{name: certs, chart: certs/cert-manager, version: v1.4.0}]
expect:
  - rule: cert-manager
    message: 1.4.0
    levels: {"1.22": warning}
---
name: a kustomization
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  helmCharts: [{name: cert-manager, version: v1.15.3, repo: "https://charts.jetstack.io"}]
expect:
  - rule: cert-manager
    levels: {"1.32": ok, "1.33": warning}
---
name: Terraform
object:
  apiVersion: terraform/v1
  kind: helm_release
  chart: karpenter
  version: 0.36.2
  repository: oci://public.ecr.aws/karpenter
expect:
  - rule: karpenter
    levels: {"1.29": ok, "1.30": warning}
---
name: a variable in Terraform
object:
  apiVersion: terraform/v1
  kind: helm_release
  chart: karpenter
  version: ${var.karpenter}
expect:
  - rule: karpenter
    message: could not be determined
    levels: {"1.30": ok}
---
name: Azure's Karpenter
object:
  apiVersion: terraform/v1
  kind: helm_release
  chart: oci://mcr.microsoft.com/aks/karpenter/karpenter
  version: 0.7.0
clean: [karpenter]
---
name: a wrapper's dependency counts, and its own numbers do not
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: cert-manager
  version: 1.0.1
  appVersion: 1.0.0
  dependencies: [{name: cert-manager, version: v1.19.0, repository: "https://charts.jetstack.io"}]
expect:
  - rule: cert-manager
    message: 1.19.0
    levels: {"1.35": ok}
---
name: a chart's appVersion outranks its version
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: cert-manager
  version: 0.4.4
  appVersion: 1.7.0
expect:
  - rule: cert-manager
    message: 1.7.0
    levels: {"1.23": ok, "1.24": warning}
---
name: a chart as helm create leaves it
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: cert-manager
  version: 0.1.0
  appVersion: 1.16.0
clean: [cert-manager]
---
name: the old chart of ingress-nginx has the name of F5's
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: nginx-ingress
  version: 1.41.3
  appVersion: v0.34.1
clean: [nginx-ingress]
---
name: the chart of an edge release of Linkerd
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: release}
  spec:
    chart:
      spec: {chart: linkerd-control-plane, version: "2025.4.4", sourceRef: {kind: HelmRepository, name: charts}}
expect:
  - rule: linkerd
    message: "Linkerd 2.18"
    levels: {"1.32": ok, "1.33": warning}
---
name: an appVersion that is only a major gives way to the chart's table
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: datadog
  version: 2.6.7
  appVersion: "7"
  home: https://www.datadoghq.com
expect:
  - rule: datadog-agent
    message: "Agent 7.24"
    levels: {"1.20": ok, "1.21": warning}
---
name: an appVersion of another program gives way to the chart's table
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: victoria-metrics-k8s-stack
  version: 0.88.0
  appVersion: "v1.148.0"
  home: https://github.com/VictoriaMetrics/helm-charts
expect:
  - rule: victoria-metrics-operator
    message: "Operator 0.74"
    levels: {"1.29": warning, "1.30": ok}
