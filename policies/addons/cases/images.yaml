name: a mirror with a port, and a digest
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "example.com:5000/quay/jetstack/cert-manager-controller:v1.4.0@sha256:00"
expect:
  - rule: cert-manager
    path: /spec/containers/0/image
    message: 1.4.0
    levels: {"1.21": ok, "1.22": error}
---
name: vendors' names and suffixes
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "rancher/nginx-ingress-controller:nginx-0.47.0-rancher1"
      - image: "example.com/amazon-k8s-cni:v1.11.4-eksbuild.1"
      - image: "example.com/vpa-updater-arm64:0.11.0"
expect:
  - rule: ingress-nginx
    message: 0.47.0
    levels: {"1.22": error}
  - rule: aws-vpc-cni
    message: 1.11.4
    levels: {"1.26": error}
  - rule: vertical-pod-autoscaler
    levels: {"1.25": error}
---
name: a mirror with no folders is only likely
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "example.com/istio-pilot:1.9.0"
expect:
  - rule: istio
    levels: {"1.22": warning}
---
name: several containers are one installation
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "calico/node:v3.26.1"
      - image: "calico/cni:v3.26.1"
      - image: "calico/typha"
expect:
  - rule: calico
    levels: {"1.28": ok, "1.29": warning}
---
name: a sidecar is never an error
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "istio/proxyv2:1.9.0"
expect:
  - rule: istio
    levels: {"1.22": warning}
---
name: a Job may only run the command-line tool
object:
  apiVersion: batch/v1
  kind: Job
  spec: {template: {spec: {containers: [{image: "rook/ceph:v1.5.0"}]}}}
expect:
  - rule: rook
    levels: {"1.22": warning}
---
name: an image with numbers of its own
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "ghcr.io/fluxcd/source-controller:v1.3.0"
expect:
  - rule: flux
    message: Flux 2.3
    levels: {"1.27": warning, "1.28": ok}
---
name: Linkerd's stable tags
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "cr.l5d.io/linkerd/controller:stable-2.11.4"
expect:
  - rule: linkerd
    message: 2.11.4
    levels: {"1.23": ok, "1.25": error}
---
name: tags that tell no version
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "cr.l5d.io/linkerd/controller:git-0a1b2c3d"
      - image: "istio/pilot:latest"
      - image: "rook/ceph@sha256:00"
      - image: "velero/velero:${TAG}"
      - image: "kedacore/keda"
      - image: "calico/node:2024.01.02"
expect:
  - rule: linkerd
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
  - rule: istio
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
  - rule: rook
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
  - rule: velero
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
  - rule: keda
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
  - rule: calico
    message: could not be determined
    levels: {"1.22": ok, "1.37": ok}
---
name: a DNS solver may share a name
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "example.com/dns/cert-manager-webhook:0.2.0"
expect:
  - rule: cert-manager
    levels: {"1.22": warning}
---
name: look-alikes
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "example.com/shop/controller:0.34.1"
      - image: "example.com/flights/pilot:1.2.0"
      - image: "example.com/not-istio/pilot:1.2.0"
      - image: "mcr.microsoft.com/aks/karpenter/controller:0.7.0"
      - image: "example.com/cert-manager-webhook-hetzner:1.0.0"
      - image: "traefik/whoami:v1.10.0"
      - image: "calico/node-driver-registrar:v3.20.0"
clean: [ingress-nginx, istio, karpenter, cert-manager, traefik, calico]
---
name: Istio's registry
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "registry.istio.io/release/pilot:1.29.2-distroless"
expect:
  - rule: istio
    message: "Istio 1.29.2"
    levels: {"1.35": ok, "1.36": warning}
---
name: a sidecar from Istio's registry
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "registry.istio.io/release/proxyv2:1.29.2"
expect:
  - rule: istio
    levels: {"1.35": ok, "1.36": warning}
---
name: Calico's single image
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "quay.io/calico/calico:v3.33.0"
expect:
  - rule: calico
    message: "Calico 3.33.0"
    levels: {"1.33": warning, "1.34": ok}
---
name: an edge release of Linkerd belongs to the version before it
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "cr.l5d.io/linkerd/controller:edge-25.1.1"
expect:
  - rule: linkerd
    message: "Linkerd 2.17"
    levels: {"1.31": ok, "1.32": warning}
---
name: an edge release newer than the table
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "cr.l5d.io/linkerd/controller:edge-26.12.1"
expect:
  - rule: linkerd
    message: "Linkerd 2.20+"
    levels: {"1.30": warning, "1.35": ok, "1.36": note}
---
name: a commit after a release may have the fix
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{image: "registry.opensource.zalan.do/acid/postgres-operator:v1.8.2-43-g3e148ea5"}]}
expect:
  - rule: zalando-postgres-operator
    levels: {"1.24": ok, "1.25": warning}
---
name: a pseudo-version may have the fix
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{image: "registry.opensource.zalan.do/acid/postgres-operator:v1.8.3-0.20221018120000-3e148ea5abcd"}]}
expect:
  - rule: zalando-postgres-operator
    levels: {"1.24": ok, "1.25": warning}
---
name: a snapshot may have the fix
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{image: "registry.opensource.zalan.do/acid/postgres-operator:v1.8.3-SNAPSHOT"}]}
expect:
  - rule: zalando-postgres-operator
    levels: {"1.24": ok, "1.25": warning}
---
name: git's long name for the release itself
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{image: "registry.opensource.zalan.do/acid/postgres-operator:v1.8.2-0-g3e148ea5"}]}
expect:
  - rule: zalando-postgres-operator
    levels: {"1.24": ok, "1.25": error}
