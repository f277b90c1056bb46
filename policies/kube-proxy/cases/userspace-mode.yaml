name: a config file
object: {apiVersion: kubeproxy.config.k8s.io/v1alpha1, kind: KubeProxyConfiguration, mode: userspace}
expect:
  - rule: userspace-mode
    path: /mode
    levels: {"1.22": ok, "1.23": warning, "1.25": warning, "1.26": error}
---
name: a flag
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{name: proxy, command: [kube-proxy, --proxy-mode, userspace]}]}
expect: [{rule: userspace-mode, levels: {"1.25": warning, "1.26": error}}]
---
name: a distribution's field
object:
  apiVersion: k0s.k0sproject.io/v1beta1
  kind: ClusterConfig
  spec: {network: {kubeProxy: {mode: userspace}}}
expect: [{rule: userspace-mode, levels: {"1.25": warning, "1.26": error}}]
---
name: a flag that a config file overrides
object:
  apiVersion: v1
  kind: Pod
  spec: {containers: [{name: proxy, command: [kube-proxy, --proxy-mode=userspace, --config=/c]}]}
clean: [userspace-mode]
