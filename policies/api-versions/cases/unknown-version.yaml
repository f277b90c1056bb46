name: a version that the group never had
object: {apiVersion: extensions/v1, kind: Ingress, metadata: {name: web}}
expect:
  - {rule: unknown-version, path: /apiVersion, levels: {"1.16": error, "1.37": error, "1.38": warning}}
---
name: a bare version may belong to another tool
object: {apiVersion: v1alpha1, kind: Service, metadata: {name: web}}
expect:
  - {rule: unknown-version, levels: {"1.35": warning}}
---
name: a young kind may have been a custom resource
object: {apiVersion: scheduling.k8s.io/v1alpha1, kind: PodGroup, metadata: {name: training}}
expect:
  - {rule: unknown-version, levels: {"1.35": warning}}
---
name: a placeholder
object: {apiVersion: "batch/${VERSION}", kind: CronJob, metadata: {name: digest}}
clean: [unknown-version]
---
name: a kind that the group does not have
object: {apiVersion: networking.k8s.io/v1alpha1, kind: Tunnel, metadata: {name: office}}
clean: [unknown-version]
