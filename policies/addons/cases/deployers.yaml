name: Flux prefers semver to a tag
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec:
    url: oci://quay.io/strimzi-helm/strimzi-kafka-operator
    ref: {tag: 0.44.0, semver: 0.47.x}
expect:
  - rule: strimzi
    path: /spec/ref/semver
    message: Strimzi 0.47
    levels: {"1.33": ok}
---
name: Flux prefers a digest to both
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec:
    url: oci://quay.io/strimzi-helm/strimzi-kafka-operator
    ref: {tag: 0.44.0, semver: 0.44.x, digest: "sha256:00"}
expect:
  - rule: strimzi
    message: could not be determined
    levels: {"1.33": ok}
---
name: Flux ignores an empty semver
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec:
    url: oci://quay.io/strimzi-helm/strimzi-kafka-operator
    ref: {tag: 0.44.0, semver: ""}
expect:
  - rule: strimzi
    message: 0.44.0
    levels: {"1.33": warning}
---
name: a HelmRelease with a chartRef does not install its chart field
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  spec:
    chartRef: {kind: OCIRepository, name: strimzi}
    chart: {spec: {chart: strimzi-kafka-operator, version: 0.44.0}}
clean: [strimzi]
---
name: Argo CD prefers sources to source
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
    sources:
      - {repoURL: "https://strimzi.io/charts/", chart: strimzi-kafka-operator, targetRevision: 0.47.0}
expect:
  - rule: strimzi
    path: /spec/sources/0/targetRevision
    levels: {"1.33": ok}
---
name: Argo CD uses source when sources is empty
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
    sources: []
    destination: {name: in-cluster}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: Argo CD prefers a source hydrator to both
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
    sourceHydrator: {syncSource: {targetBranch: live, path: kafka}}
clean: [strimzi]
---
name: an Application for this cluster
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
    destination: {server: "https://kubernetes.default.svc"}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: an Application for another cluster
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
    destination: {name: staging}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: an Application that is not reconciled
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {annotations: {argocd.argoproj.io/skip-reconcile: "true"}}
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: values files cannot be seen
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {valueFiles: [$values/kafka.yaml]}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: file parameters cannot be seen
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {fileParameters: [{name: extraEnvs, path: env.yaml}]}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: values that leave the image alone
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {version: v3, valueFiles: [], values: "# tag: 0.47.0\nreplicas: 2\nimage:\n  tag: ''"}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: a parameter that sets the tag
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {parameters: [{name: defaultImageTag, value: 0.47.0}]}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a parameter that sets the variable
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {parameters: [{name: "extraEnvs[0].name", value: STRIMZI_KUBERNETES_VERSION}]}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: YAML values that set the variable
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {values: "extraEnvs:\n- name: STRIMZI_KUBERNETES_VERSION"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: values that set a digest
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {valuesObject: {image: {digest: "sha256:00"}}}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: JSON values that set the tag
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {values: '{"image":{"tag":"0.47.0"}}'}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: values with no replicas
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {values: "replicas: 0 # paused"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: Argo CD prefers valuesObject to values
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://strimzi.io/charts/
      chart: strimzi-kafka-operator
      targetRevision: 0.44.0
      helm: {values: "defaultImageTag: 0.47.0", valuesObject: {replicas: 1}}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: an ApplicationSet with a plain generator
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    generators:
      - list: {elements: [{env: dev}]}
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: an ApplicationSet that generates nothing
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    generators: [{list: {elements: []}}]
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: some generators override the version
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    generators:
      - list: {elements: [{env: dev}]}
      - list: {elements: [{env: prod}], template: {spec: {source: {targetRevision: 0.47.0}}}}
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: every generator overrides the version
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    generators:
      - list: {elements: [{env: prod}], template: {spec: {source: {targetRevision: 0.47.0}}}}
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
expect:
  - rule: strimzi
    message: could not be determined
    levels: {"1.33": ok}
---
name: a template patch may override the version
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    templatePatch: "{{ .patch }}"
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a templated value that leaves the image alone
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
          helm: {values: "logLevel: {{ .level }}"}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: a templated tag
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
          helm: {values: "defaultImageTag: {{ .tag }}"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: templated environment variables
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
          helm: {values: "extraEnvs: {{ .env | toJson }}"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a template that can add any values
object:
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  spec:
    template:
      spec:
        source:
          repoURL: https://strimzi.io/charts/
          chart: strimzi-kafka-operator
          targetRevision: 0.44.0
          helm: {values: "{{ .values | toYaml }}"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: k3s with values that leave the image alone
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    repo: https://strimzi.io/charts/
    chart: strimzi-kafka-operator
    version: 0.44.0
    set: {logLevel: DEBUG}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: k3s with a tag in set
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    repo: https://strimzi.io/charts/
    chart: strimzi-kafka-operator
    version: 0.44.0
    set: {image.tag: 0.47.0}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: k3s with values in a Secret
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    repo: https://strimzi.io/charts/
    chart: strimzi-kafka-operator
    version: 0.44.0
    valuesSecrets: [{name: kafka, keys: [values]}]
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: k3s prefers chartContent to the version
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  spec:
    repo: https://strimzi.io/charts/
    chart: strimzi-kafka-operator
    version: 0.44.0
    chartContent: H4sI
expect:
  - rule: strimzi
    message: could not be determined
    levels: {"1.33": ok}
---
name: k3s skips an unmanaged chart
object:
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  metadata: {annotations: {helmcharts.helm.cattle.io/unmanaged: ""}}
  spec:
    repo: https://strimzi.io/charts/
    chart: strimzi-kafka-operator
    version: 0.44.0
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: Terraform with computed values
object:
  apiVersion: terraform/v1
  kind: helm_release
  repository: https://strimzi.io/charts/
  chart: strimzi-kafka-operator
  version: 0.44.0
  values: ["${...}"]
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a kustomization that leaves the chart alone
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  helmCharts:
    - {name: strimzi-kafka-operator, version: 0.44.0, repo: "https://strimzi.io/charts/"}
expect:
  - rule: strimzi
    levels: {"1.33": error}
---
name: a kustomization with a values file
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  helmCharts:
    - {name: strimzi-kafka-operator, version: 0.44.0, repo: "https://strimzi.io/charts/", valuesFile: values.yaml}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a kustomization that changes images
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  helmCharts:
    - {name: strimzi-kafka-operator, version: 0.44.0, repo: "https://strimzi.io/charts/"}
  images: [{name: quay.io/strimzi/operator, newTag: 0.47.0}]
expect:
  - rule: strimzi
    levels: {"1.33": warning}
---
name: a dependency gets its values from the parent chart
object:
  apiVersion: helm.sh/v2
  kind: Chart
  name: kafka
  dependencies:
    - {name: strimzi-kafka-operator, version: 0.44.0, repository: "https://strimzi.io/charts/"}
expect:
  - rule: strimzi
    levels: {"1.33": warning}
