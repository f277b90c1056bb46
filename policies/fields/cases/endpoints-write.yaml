name: a binding to edit
object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: edit}}
expect:
  - {rule: endpoints-write, path: /roleRef/name, levels: {"1.21": ok, "1.22": note, "1.23": ok}}
---
name: a namespace's own role of that name
object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: admin}}
clean: [endpoints-write]
