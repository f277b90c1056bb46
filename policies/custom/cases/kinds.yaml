name: a retired version
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1alpha1
  kind: Widget
expect:
  - rule: old
    path: /apiVersion
    levels: {"1.36": ok, "1.37": error}
---
name: its successor
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
clean: [old]
---
name: another kind at that version
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1alpha1
  kind: Gadget
clean: [old]
---
name: a trace in managedFields is only likely
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      likely: false
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {managedFields: [{manager: deployer, apiVersion: example.com/v1alpha1}]}
expect:
  - rule: old
    path: /metadata/managedFields/0/apiVersion
    levels: {"1.36": ok, "1.37": warning}
---
name: the file outweighs a trace
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1alpha1
  kind: Widget
  metadata: {managedFields: [{manager: deployer, apiVersion: example.com/v1alpha1}]}
expect:
  - rule: old
    path: /apiVersion
    levels: {"1.36": ok, "1.37": error}
---
name: a field at a version
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      path: /spec/size
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1alpha1
  kind: Widget
  spec: {size: 1}
expect:
  - rule: old
    path: /spec/size
    levels: {"1.36": ok, "1.37": error}
---
name: that field at another version
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Widget]
      apiVersions: [example.com/v1alpha1]
      path: /spec/size
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
  spec: {size: 1}
clean: [old]
---
name: a whole group
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [example.com/*]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
expect:
  - rule: old
    path: /kind
    levels: {"1.36": ok, "1.37": error}
---
name: a core kind
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [/Service]
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
expect:
  - rule: old
    path: /kind
    levels: {"1.36": ok, "1.37": error}
---
name: a namesake of a core kind
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [/Service]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Service
clean: [old]
---
name: the pods of a kind
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      kinds: [Deployment]
      subject: pod
      timeline: {removed: "1.37"}
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      metadata: {annotations: {example.com/legacy: a}}
      spec: {containers: [{name: web, image: web}]}
expect:
  - rule: old
    path: /spec/template/spec
    levels: {"1.36": ok, "1.37": error}
