name: a resource in its old group alone
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  rules:
    - {apiGroups: [extensions, apps], resources: [deployments], verbs: [get]}
    - {apiGroups: [extensions], resources: [ingresses, ingresses/status], verbs: [get]}
expect:
  - {rule: role-rule, path: /rules/1, message: ingresses, levels: {"1.21": ok, "1.22": warning}}
---
name: the use of a PodSecurityPolicy
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  rules: [{apiGroups: [policy, extensions], resources: [podsecuritypolicies], verbs: [use]}]
expect:
  - {rule: role-rule, message: podsecuritypolicies in the API group `policy`, levels: {"1.24": ok, "1.25": warning}}
---
name: the old group beside the new one
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  rules:
    - {apiGroups: [extensions], resources: [ingresses], verbs: [get]}
    - {apiGroups: [networking.k8s.io], resources: ["*"], verbs: [get]}
clean: [role-rule]
---
name: a wildcard that also grants live resources
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  rules: [{apiGroups: [apps, extensions, policy], resources: ["*"], verbs: [get]}]
clean: [role-rule]
---
name: a young API with nothing to move to
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  rules: [{apiGroups: [coordination.k8s.io], resources: [leasecandidates], verbs: [get]}]
clean: [role-rule]
---
name: a role that the API server maintains
object:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {labels: {kubernetes.io/bootstrapping: rbac-defaults}}
  rules: [{apiGroups: [extensions], resources: [replicasets], verbs: [get]}]
clean: [role-rule]
