name: the pod's seccomp annotation
object:
  apiVersion: v1
  kind: Pod
  metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
  spec: {containers: [{name: app, image: app}]}
expect:
  - {rule: security-annotation, levels: {"1.18": ok, "1.19": warning, "1.26": warning, "1.27": error}}
---
name: profiles move to their fields
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      metadata:
        annotations:
          team: shop
          seccomp.security.alpha.kubernetes.io/pod: docker/default
          container.apparmor.security.beta.kubernetes.io/app: localhost/shop
      spec: {containers: [{name: app, image: app}]}
expect:
  - {rule: security-annotation, message: seccomp, levels: {"1.30": error}}
  - {rule: security-annotation, message: apparmor, levels: {"1.30": warning}}
fixed:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      metadata: {annotations: {team: shop}}
      spec:
        securityContext: {seccompProfile: {type: RuntimeDefault}}
        containers:
          - {name: app, image: app, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: shop}}}
---
name: the AppArmor annotation stays while a target lacks the field
object: &pod
  apiVersion: v1
  kind: Pod
  metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}}
  spec: {containers: [{name: app, image: app}]}
expect:
  - {rule: security-annotation, levels: {"1.29": ok, "1.30": warning}}
fixed: *pod
---
name: losing unconfined changes nothing
object:
  apiVersion: v1
  kind: Pod
  metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/app: unconfined}}
  spec: {containers: [{name: app, image: app}]}
expect:
  - {rule: security-annotation, levels: {"1.27": warning}}
---
name: annotations that repeat the field, or name no container
object:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
      container.seccomp.security.alpha.kubernetes.io/app: runtime/default
      container.seccomp.security.alpha.kubernetes.io/gone: localhost/audit.json
  spec:
    securityContext: {seccompProfile: {type: RuntimeDefault}}
    containers: [{name: app, image: app}]
clean: [security-annotation]
---
name: a pod's annotation is only likely if every container has the field
object:
  apiVersion: v1
  kind: Pod
  metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
  spec: {containers: [{name: app, securityContext: {seccompProfile: {type: RuntimeDefault}}}]}
expect: [{rule: security-annotation, levels: {"1.27": warning}}]
---
name: but not if an init container lacks it
object:
  apiVersion: v1
  kind: Pod
  metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
  spec:
    initContainers: [{name: setup}]
    containers: [{name: app, securityContext: {seccompProfile: {type: RuntimeDefault}}}]
expect: [{rule: security-annotation, levels: {"1.27": error}}]
