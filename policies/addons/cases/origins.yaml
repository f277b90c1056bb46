name: a release download
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - namespace.yaml
    - https://github.com/cert-manager/cert-manager/releases/download/v1.14.5/cert-manager.yaml
expect:
  - rule: cert-manager
    path: /resources/1
    message: 1.14.5
    levels: {"1.33": warning}
---
name: the latest release has no version
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/cert-manager/cert-manager/releases/latest/download/cert-manager.yaml
expect:
  - rule: cert-manager
    message: could not be determined
    levels: {"1.33": ok}
---
name: a release asset of only CRDs
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/cert-manager/cert-manager/releases/download/v1.14.5/cert-manager.crds.yaml
clean: [cert-manager]
---
name: CRDs whose name starts like the manifest
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/kedacore/keda/releases/download/v2.12.0/keda-2.12.0-crds.yaml
clean: [keda]
---
name: a known failure in a download is only a warning
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/strimzi/strimzi-kafka-operator/releases/download/0.44.0/strimzi-cluster-operator-0.44.0.yaml
expect:
  - rule: strimzi
    message: 0.44.0
    levels: {"1.33": warning}
---
name: a raw file at a full tag name
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://raw.githubusercontent.com/argoproj/argo-cd/refs/tags/v2.10.4/manifests/install.yaml
expect:
  - rule: argo-cd
    message: 2.10.4
    levels: {"1.33": warning}
---
name: a raw file on a moving branch
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://raw.githubusercontent.com/argoproj/argo-cd/stable/manifests/install.yaml
expect:
  - rule: argo-cd
    message: could not be determined
    levels: {"1.33": ok}
---
name: a base over SSH
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  bases:
    - git@github.com:argoproj/argo-cd.git//manifests/cluster-install?timeout=90&ref=v2.10.4
expect:
  - rule: argo-cd
    path: /bases/0
    message: 2.10.4
    levels: {"1.33": warning}
---
name: a component on a release branch
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  components:
    - github.com/kubernetes-sigs/aws-ebs-csi-driver/deploy/kubernetes/overlays/stable/?ref=release-1.35
expect:
  - rule: aws-ebs-csi-driver
    path: /components/0
    message: "1.35"
    levels: {"1.33": ok}
---
name: the top of a repository
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/prometheus-operator/prometheus-operator?ref=v0.70.0
expect:
  - rule: prometheus-operator
    message: 0.70.0
    levels: {"1.33": ok}
---
name: other folders of that repository
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/prometheus-operator/prometheus-operator//example/prometheus-operator-crd?ref=v0.70.0
clean: [prometheus-operator]
---
name: a repository whose name only starts the same
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://github.com/argoproj/argo-cd-fork//manifests/base?ref=v2.10.4
clean: [argo-cd]
---
name: a local folder
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - ../vendor/argoproj/argo-cd/manifests/base
clean: [argo-cd]
---
name: a Kubernetes release in the path is not the version
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://raw.githubusercontent.com/kubernetes/ingress-nginx/controller-v1.2.0/deploy/static/provider/cloud/1.23/deploy.yaml
expect:
  - rule: ingress-nginx
    message: 1.2.0
    levels: {"1.33": warning}
---
name: the version in a file name wins over the branch
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://raw.githubusercontent.com/cloudnative-pg/cloudnative-pg/main/releases/cnpg-1.22.1.yaml
expect:
  - rule: cloudnative-pg
    message: 1.22.1
    levels: {"1.33": warning}
---
name: several files of one version are one installation
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://raw.githubusercontent.com/kubernetes/autoscaler/vertical-pod-autoscaler-1.2.1/vertical-pod-autoscaler/deploy/updater-deployment.yaml
    - https://raw.githubusercontent.com/kubernetes/autoscaler/vertical-pod-autoscaler-1.2.1/vertical-pod-autoscaler/deploy/recommender-deployment.yaml
expect:
  - rule: vertical-pod-autoscaler
    path: /resources/0
    message: 1.2.1
    levels: {"1.33": ok}
---
name: Tekton's download site
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://storage.googleapis.com/tekton-releases/pipeline/previous/v0.49.0/release.yaml
expect:
  - rule: tekton-pipelines
    message: 0.49.0
    levels: {"1.33": ok}
---
name: Tekton's latest release
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://infra.tekton.dev/tekton-releases/pipeline/latest/release.yaml
expect:
  - rule: tekton-pipelines
    message: could not be determined
    levels: {"1.33": ok}
---
name: Strimzi's download site
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://strimzi.io/install/latest?namespace=kafka
expect:
  - rule: strimzi
    message: could not be determined
    levels: {"1.33": ok}
---
name: a download site with no version in the URL
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - https://docs.projectcalico.org/manifests/calico.yaml
expect:
  - rule: calico
    message: could not be determined
    levels: {"1.33": ok}
---
name: an Argo CD source at a tag
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/strimzi/strimzi-kafka-operator.git
      path: install/cluster-operator
      targetRevision: 0.44.0
expect:
  - rule: strimzi
    path: /spec/source/targetRevision
    message: 0.44.0
    levels: {"1.33": warning}
---
name: a chart's tag gives the version that the chart installs
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/kubernetes/ingress-nginx
      path: charts/ingress-nginx
      targetRevision: helm-chart-4.11.3
expect:
  - rule: ingress-nginx
    message: "1.11"
    levels: {"1.33": warning}
---
name: a repository of charts
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/traefik/traefik-helm-chart
      path: traefik
      targetRevision: v28.0.0
expect:
  - rule: traefik
    message: "3.0"
    levels: {"1.33": ok}
---
name: an Argo CD source that includes only CRDs
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/rook/rook
      path: deploy/examples
      targetRevision: v1.14.0
      directory: {include: crds.yaml}
clean: [rook]
---
name: an Argo CD source that only lends values
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  spec:
    source:
      repoURL: https://github.com/rook/rook
      ref: values
      targetRevision: v1.14.0
clean: [rook]
---
name: a GitRepository at a tag
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: upstream}
  spec:
    url: https://github.com/rook/rook
    ref: {branch: master, tag: v1.14.0}
expect:
  - rule: rook
    path: /spec/ref/tag
    message: 1.14.0
    levels: {"1.33": warning}
---
name: a commit wins over a tag
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: upstream}
  spec:
    url: https://github.com/rook/rook
    ref: {tag: v1.14.0, commit: 0a1b2c3}
expect:
  - rule: rook
    path: /spec/ref/commit
    message: could not be determined
    levels: {"1.33": ok}
---
name: a GitRepository that is named for CRDs
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: rook-crds}
  spec:
    url: https://github.com/rook/rook
    ref: {tag: v1.14.0}
clean: [rook]
---
name: a GitRepository that keeps only CRDs
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: upstream}
  spec:
    url: https://github.com/argoproj/argo-cd
    ref: {tag: v2.10.4}
    ignore: |
      /*
      !/manifests/
      /manifests/*
      !/manifests/crds
clean: [argo-cd]
---
name: a GitRepository that keeps the manifests
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: upstream}
  spec:
    url: https://github.com/argoproj/argo-cd
    ref: {tag: v2.10.4}
    ignore: |
      /*
      !/manifests/
expect:
  - rule: argo-cd
    message: 2.10.4
    levels: {"1.33": warning}
---
name: another product's tag in a shared repository
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: upstream}
  spec:
    url: https://github.com/kubernetes/autoscaler
    ref: {tag: cluster-autoscaler-1.30.0}
clean: [vertical-pod-autoscaler]
---
name: Fleet takes a chart from git
object:
  helm:
    chart: github.com/rook/rook//deploy/charts/rook-ceph?ref=v1.14.0
expect:
  - rule: rook
    path: /helm/chart
    message: 1.14.0
    levels: {"1.33": warning}
---
name: a tag whose files install an older version
object:
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  resources:
    - github.com/kubernetes-sigs/external-dns/kustomize?ref=v0.15.0
expect:
  - rule: external-dns
    message: could not be determined
    levels: {"1.33": ok}
