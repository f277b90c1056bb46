name: an annotation
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Service
  metadata: {annotations: {example.com/legacy: ""}}
expect:
  - rule: old
    path: /metadata/annotations/example.com~1legacy
    levels: {"1.36": ok, "1.37": error}
---
name: a longer key, and a label of that name
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Service
  metadata: {annotations: {example.com/legacy-2: a}, labels: {example.com/legacy: a}}
clean: [old]
---
name: a null annotation
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Service
  metadata: {annotations: {example.com/legacy: null}}
clean: [old]
---
name: labels by prefix and value
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      label: example.com/*
      value: a
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Service
  metadata: {labels: {example.com/x: a, example.com/z: b, example.org/x: a}}
expect:
  - rule: old
    path: /metadata/labels/example.com~1x
    levels: {"1.36": ok, "1.37": error}
---
name: a template's annotation is not the object's
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      timeline: {removed: "1.37"}
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      metadata: {annotations: {example.com/legacy: a}}
      spec: {containers: [{name: web, image: web}]}
clean: [old]
---
name: a template's annotation is the pod's
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      subject: pod
      kinds: [apps/Deployment]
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
    path: /spec/template/metadata/annotations/example.com~1legacy
    levels: {"1.36": ok, "1.37": error}
---
name: a pod in another kind
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      annotation: example.com/legacy
      subject: pod
      kinds: [CronJob]
      timeline: {removed: "1.37"}
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      metadata: {annotations: {example.com/legacy: a}}
      spec: {containers: [{name: web, image: web}]}
clean: [old]
