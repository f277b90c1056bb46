name: a group that lost the kind
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}}
expect:
  - {rule: scale-target, path: /spec/scaleTargetRef/apiVersion, levels: {"1.15": warning, "1.16": error, "1.37": error}}
fixed:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
name: a dead version of the right group
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {apiVersion: apps/v1beta2, kind: StatefulSet, name: db}}
expect:
  - {rule: scale-target, levels: {"1.15": ok, "1.16": warning, "1.37": warning}}
---
name: a current target
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
clean: [scale-target]
---
name: the core group
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {apiVersion: v1, kind: Deployment, name: web}}
expect:
  - {rule: scale-target, path: /spec/scaleTargetRef/apiVersion, levels: {"1.33": ok, "1.34": error}}
---
name: no version at all
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {kind: Deployment, name: web}}
expect:
  - {rule: scale-target, path: /spec/scaleTargetRef, levels: {"1.33": ok, "1.34": error}}
---
name: a kind that is in the core group
object:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: web}}
clean: [scale-target]
