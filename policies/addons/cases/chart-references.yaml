name: an Argo CD OCI source
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: oci://quay.io/strimzi-helm/strimzi-kafka-operator
      path: .
      targetRevision: 0.44.0
expect:
  - rule: strimzi
    path: /spec/source/targetRevision
    message: 0.44.0
    levels: {"1.33": error}
---
name: an OCI artifact that may not be a chart
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: oci://ghcr.io/acme/manifests/cert-manager
      path: .
      targetRevision: 1.0.0
clean: [cert-manager]
---
name: a git repository with a chart's name
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/acme/cert-manager
      path: .
      targetRevision: 1.0.0
clean: [cert-manager]
---
name: Fleet's targets inherit the chart
object:
  helm:
    repo: https://strimzi.io/charts
    chart: strimzi-kafka-operator
    version: 0.44.0
  targetCustomizations:
    - {name: edge, helm: {version: 0.47.0}}
    - {name: small, helm: {values: {replicas: 1}}}
    - {name: retired, doNotDeploy: true, helm: {version: 0.40.0}}
expect:
  - rule: strimzi
    path: /helm/version
    message: 0.44.0
    levels: {"1.33": warning}
  - rule: strimzi
    path: /targetCustomizations/0/helm/version
    message: 0.47.0
    levels: {"1.33": ok}
---
name: a Fleet chart in a registry
object:
  helm: {chart: "oci://quay.io/strimzi-helm/strimzi-kafka-operator", version: 0.44.0}
expect:
  - rule: strimzi
    message: 0.44.0
    levels: {"1.33": warning}
---
name: a Fleet chart in the tree
object:
  helm: {chart: charts/cert-manager, version: 1.0.0}
clean: [cert-manager]
---
name: a HelmOp names a registry in repo
object:
  apiVersion: fleet.cattle.io/v1alpha1
  kind: HelmOp
  spec:
    helm: {repo: "oci://quay.io/strimzi-helm/strimzi-kafka-operator", version: 0.44.0}
expect:
  - rule: strimzi
    path: /spec/helm/version
    message: 0.44.0
    levels: {"1.33": warning}
---
name: a Crossplane Release
object:
  apiVersion: helm.crossplane.io/v1beta1
  kind: Release
  spec:
    forProvider:
      chart:
        name: cert-manager
        repository: https://charts.jetstack.io
        version: v1.15.3
expect:
  - rule: cert-manager
    path: /spec/forProvider/chart/version
    message: 1.15.3
    levels: {"1.33": warning}
---
name: Crossplane prefers a URL
object:
  apiVersion: helm.m.crossplane.io/v1beta1
  kind: Release
  spec:
    forProvider:
      chart:
        name: cert-manager
        repository: https://charts.jetstack.io
        version: v1.15.3
        url: https://charts.jetstack.io/charts/cert-manager-v1.14.5.tgz
expect:
  - rule: cert-manager
    path: /spec/forProvider/chart/url
    message: 1.14.5
    levels: {"1.33": warning}
---
name: an archive's name wins over the version field
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    chart: https://charts.jetstack.io/charts/cert-manager-v1.4.0.tgz
    version: v1.18.0
expect:
  - rule: cert-manager
    path: /spec/chart
    message: 1.4.0
    levels: {"1.33": error}
---
name: an archive from elsewhere is not proven by the repo field
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    chart: https://example.com/cert-manager-v1.4.0.tgz
    repo: https://charts.jetstack.io
expect:
  - rule: cert-manager
    message: 1.4.0
    levels: {"1.33": warning}
---
name: an archive that k3s packages
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    chart: https://%{KUBERNETES_API}%/static/charts/traefik-27.0.201+up27.0.2.tgz
expect:
  - rule: traefik
    message: "2.11"
    levels: {"1.33": ok}
---
name: the archive of a chart of CRDs
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    chart: https://%{KUBERNETES_API}%/static/charts/traefik-crd-27.0.201+up27.0.2.tgz
clean: [traefik]
---
name: Strimzi's archive in a helmfile
object:
  releases:
    - chart: https://github.com/strimzi/strimzi-kafka-operator/releases/download/0.39.0/strimzi-kafka-operator-helm-3-chart-0.39.0.tgz
expect:
  - rule: strimzi
    message: 0.39.0
    levels: {"1.33": warning}
---
name: a tag in the URL of a registry
object:
  releases:
    - chart: oci://quay.io/strimzi-helm/strimzi-kafka-operator:0.44.0
expect:
  - rule: strimzi
    path: /releases/0/chart
    message: 0.44.0
    levels: {"1.33": warning}
---
name: an archive whose version is a variable
object:
  releases:
    - chart: https://charts.jetstack.io/charts/cert-manager-${VERSION}.tgz
expect:
  - rule: cert-manager
    message: could not be determined
    levels: {"1.33": ok}
