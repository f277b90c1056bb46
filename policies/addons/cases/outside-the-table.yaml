name: an image newer than the table keeps the last minimum
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "ghcr.io/kedacore/keda:2.60.0"
expect:
  - rule: keda
    message: "KEDA 2.60.0 is not known to support"
    levels: {"1.30": warning, "1.35": ok, "1.45": note}
---
name: a chart newer than the table, with the numbers of the add-on
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  spec: {url: "oci://ghcr.io/kedacore/charts/keda", ref: {tag: 2.60.0}}
expect:
  - rule: keda
    levels: {"1.30": warning, "1.35": ok}
unjudged: []
---
name: an operator image newer than its table
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "quay.io/tigera/operator:v1.90.0"
expect:
  - rule: calico
    message: "Calico 3.32+"
    levels: {"1.33": warning, "1.34": ok, "1.36": ok, "1.37": note}
---
name: a chart whose number is a date has no version
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: release}
  spec:
    chart:
      spec: {chart: kyverno, version: "2024.1.0", sourceRef: {kind: HelmRepository, name: charts}}
expect:
  - rule: kyverno
    message: "the version of Kyverno could not be determined"
    levels: {"1.30": ok}
---
name: a chart older than its table has the breaks of all old versions
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: release}
  spec:
    chart:
      spec: {chart: ingress-nginx, version: "1.0.0", sourceRef: {kind: HelmRepository, name: charts}}
expect:
  - rule: ingress-nginx
    message: "0.31 or earlier is no longer maintained"
    levels: {"1.21": warning, "1.22": warning}
---
name: an operator image older than its table
object:
  apiVersion: v1
  kind: Pod
  spec:
    containers:
      - image: "quay.io/tigera/operator:v1.10.0"
expect:
  - rule: calico
    message: "Calico 3.17 or earlier"
    levels: {"1.19": ok, "1.20": warning}
---
name: a chart that has the patch which ends a break
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: release}
  spec:
    chart:
      spec: {chart: coredns, version: "1.16.0", sourceRef: {kind: HelmRepository, name: charts}}
expect:
  - rule: coredns
    message: "CoreDNS 1.8 "
    levels: {"1.24": ok, "1.25": ok}
---
name: a chart that may lack that patch
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: release}
  spec:
    chart:
      spec: {chart: coredns, version: "1.15.0", sourceRef: {kind: HelmRepository, name: charts}}
expect:
  - rule: coredns
    message: "CoreDNS 1.8 does not support"
    levels: {"1.24": ok, "1.25": warning}
