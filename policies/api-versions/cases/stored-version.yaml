name: an earlier storage version
object:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  spec: {versions: [{name: v1beta1, storage: false}, {name: v1, storage: true}]}
  status: {storedVersions: [v1beta1, v1]}
expect:
  - {rule: stored-version, path: /status/storedVersions/0, levels: {"1.16": warning, "1.37": warning}}
---
name: a deprecated storage version
object:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  spec: {versions: [{name: v1beta1, storage: true, deprecated: true}, {name: v1, storage: false}]}
  status: {storedVersions: [v1beta1]}
expect:
  - {rule: stored-version, message: marks as deprecated, levels: {"1.16": warning, "1.35": warning}}
---
name: a deprecated version in which nothing is stored
object:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  spec: {versions: [{name: v1beta1, storage: false, deprecated: true}, {name: v1, storage: true}]}
  status: {storedVersions: [v1]}
clean: [stored-version]
