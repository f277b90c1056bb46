name: a version that is deprecated, then removed
object:
  apiVersion: batch/v1beta1
  kind: CronJob
  metadata: {name: digest}
  spec: &cron
    schedule: "0 6 * * *"
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}
expect:
  - {rule: object-version, path: /apiVersion, message: CronJob uses batch/v1beta1, levels: {"1.21": warning, "1.24": warning, "1.25": error}}
fixed: {apiVersion: batch/v1, kind: CronJob, metadata: {name: digest}, spec: *cron}
---
name: no fix while a target lacks the replacement
object: &same {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: digest}}
expect:
  - {rule: object-version, levels: {"1.20": ok, "1.21": warning}}
fixed: *same
---
name: a version that is too new
object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}}
expect:
  - {rule: object-version, levels: {"1.22": error, "1.23": ok, "1.37": ok}}
---
name: a beta version that is off by default
object: {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim, metadata: {name: gpu}}
expect:
  - {rule: object-version, levels: {"1.31": error, "1.32": error, "1.37": error}}
---
name: the same version, switched on
features: {resource.k8s.io/v1beta1: true}
object: {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim, metadata: {name: gpu}}
expect:
  - {rule: object-version, levels: {"1.31": error, "1.32": ok, "1.34": ok, "1.35": warning, "1.37": warning, "1.38": warning}}
---
name: an alpha version that went before its announced removal
features: {storagemigration.k8s.io/v1alpha1: true}
object: {apiVersion: storagemigration.k8s.io/v1alpha1, kind: StorageVersionMigration, metadata: {name: secrets}}
expect:
  - {rule: object-version, levels: {"1.29": error, "1.30": ok, "1.32": ok, "1.33": warning, "1.34": warning, "1.35": error}}
---
name: a version that lasts one release
features: {scheduling.k8s.io/v1alpha2: true}
object: {apiVersion: scheduling.k8s.io/v1alpha2, kind: Workload, metadata: {name: training}}
expect:
  - {rule: object-version, levels: {"1.35": error, "1.36": ok, "1.37": error}}
---
name: a kind with no successor
object: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: restricted}}
expect:
  - {rule: object-version, levels: {"1.20": ok, "1.21": warning, "1.24": warning, "1.25": error}}
---
name: a kind that is deprecated and stays
object: {apiVersion: v1, kind: Endpoints, metadata: {name: legacy}}
expect:
  - {rule: object-version, message: Endpoints is an outdated API, levels: {"1.32": ok, "1.33": warning, "1.37": warning}}
---
name: a definition, whose schema takes a person
object: &same {apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}
expect:
  - {rule: object-version, levels: {"1.16": warning, "1.21": warning, "1.22": error}}
fixed: *same
---
name: a last-applied annotation may be stale
object:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"policy/v1beta1","kind":"PodDisruptionBudget"}'
expect:
  - {rule: object-version, message: last applied PodDisruptionBudget as policy/v1beta1, levels: {"1.25": warning}}
---
name: a field manager that wrote through another group
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: web
    managedFields: [{manager: deployer, operation: Update, apiVersion: extensions/v1beta1}]
expect:
  - {rule: object-version, message: "`deployer`", levels: {"1.22": warning}}
---
name: a manifest that is only text
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: templates}
  data:
    job.yaml: |
      apiVersion: batch/v1beta1
      kind: CronJob
expect:
  - {rule: object-version, levels: {"1.20": ok, "1.25": warning}}
---
name: a current version
object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
clean: [object-version, unknown-version]
---
name: a familiar kind in another group
object: {apiVersion: batch.example.com/v1beta1, kind: CronJob, metadata: {name: digest}}
clean: [object-version, unknown-version]
---
name: a version that goes as its best replacement comes names one that is served before the upgrade
object: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, kind: FlowSchema, metadata: {name: probes}}
expect:
  - {rule: object-version, remedy: "v1beta3 (from 1.26, but removed in 1.32)", levels: {"1.28": warning, "1.29": error}}
