name: the old annotation
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: shop, annotations: {example.com/legacy: "yes"}}
expect:
  - rule: old-annotation
    levels: {"1.34": ok, "1.35": warning, "1.36": warning, "1.37": error}
---
name: an exempt namespace
settings: {exemptNamespaces: [archive]}
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: shop, namespace: archive, annotations: {example.com/legacy: "yes"}}
clean: [old-annotation]
