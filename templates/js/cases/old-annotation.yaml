name: the old annotation
object:
  apiVersion: v1
  kind: Service
  metadata:
    name: web
    annotations: {example.com/legacy: "true"}
expect:
  - rule: old-annotation
    path: /metadata/annotations/example.com~1legacy
    levels: {"1.34": ok, "1.35": warning, "1.36": warning, "1.37": error}
---
name: its replacement
object:
  apiVersion: v1
  kind: Service
  metadata:
    name: web
    annotations: {example.com/current: "true"}
clean: [old-annotation]
---
name: no annotations
object: {apiVersion: v1, kind: Service, metadata: {name: web, annotations: null}}
clean: [old-annotation]
