name: a boolean, reported once in a Pod
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      subject: pod
      path: /spec/hostNetwork
      value: true
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Pod
  spec: {hostNetwork: true, containers: [{name: web, image: web}]}
expect:
  - rule: old
    path: /spec/hostNetwork
    levels: {"1.36": ok, "1.37": error}
---
name: the other boolean
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      subject: pod
      path: /spec/hostNetwork
      value: true
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: Pod
  spec: {hostNetwork: false, containers: [{name: web, image: web}]}
clean: [old]
---
name: numbers and strings compare as text
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      path: /spec/ports/*
      values: [80, "81"]
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
  spec: {ports: ["80", 443, 81]}
expect:
  - rule: old
    path: /spec/ports/0
    levels: {"1.36": ok, "1.37": error}
  - rule: old
    path: /spec/ports/2
    levels: {"1.36": ok, "1.37": error}
---
name: an index
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      path: /spec/ports/1
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
  spec: {ports: [80, 443]}
expect:
  - rule: old
    path: /spec/ports/1
    levels: {"1.36": ok, "1.37": error}
---
name: a pattern at any depth
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      subject: pod
      path: /**/image
      pattern: 'old\.example\.com/.*'
      timeline: {removed: "1.37"}
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      spec:
        initContainers: [{name: a, image: old.example.com/a}]
        containers: [{name: b, image: new.example.com/b}]
expect:
  - rule: old
    path: /spec/template/spec/initContainers/0/image
    levels: {"1.36": ok, "1.37": error}
---
name: a pattern must match the whole value
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      subject: pod
      path: /**/image
      pattern: 'old\.example\.com/.*'
      timeline: {removed: "1.37"}
object:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    template:
      spec: {containers: [{name: a, image: gold.example.com/a}]}
clean: [old]
---
name: a dot matches a line break
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      path: /data/*
      pattern: (?i).*old-flag.*
      timeline: {removed: "1.37"}
object:
  apiVersion: v1
  kind: ConfigMap
  data:
    saved: |
      echo größe
      run --OLD-FLAG
expect:
  - rule: old
    path: /data/saved
    levels: {"1.36": ok, "1.37": error}
---
name: a pattern matches only strings
settings:
  rules:
    - id: old
      message: it is old
      remedy: Use the new one.
      path: /spec/*
      pattern: '\d+'
      timeline: {removed: "1.37"}
object:
  apiVersion: example.com/v1
  kind: Widget
  spec: {a: 1, b: "1"}
expect:
  - rule: old
    path: /spec/b
    levels: {"1.36": ok, "1.37": error}
