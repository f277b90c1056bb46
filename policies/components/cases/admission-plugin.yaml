name: PodSecurityPolicy
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: component, namespace: kube-system}
  spec:
    containers:
      - name: main
        command: ["kube-apiserver", "--enable-admission-plugins=NodeRestriction,PodSecurityPolicy"]
expect:
  - rule: admission-plugin
    message: PodSecurityPolicy
    levels: {"1.24": ok, "1.25": error}
---
name: disabling a removed plugin fails too
object:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  apiServer:
    extraArgs:
      - {name: disable-admission-plugins, value: PersistentVolumeLabel}
expect:
  - rule: admission-plugin
    message: PersistentVolumeLabel
    levels: {"1.30": ok, "1.31": error}
---
name: a plugin that is too new, in a kOps list
object:
  apiVersion: kops.k8s.io/v1alpha2
  kind: Cluster
  metadata: {name: example}
  spec:
    kubeAPIServer:
      appendAdmissionPlugins: [AlwaysPullImages, PodSecurity]
expect:
  - rule: admission-plugin
    path: /spec/kubeAPIServer/appendAdmissionPlugins/1
    message: PodSecurity
    levels: {"1.21": error, "1.22": ok}
---
name: a misspelt plugin
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: component, namespace: kube-system}
  spec:
    containers:
      - name: main
        command: ["kube-apiserver", "--enable-admission-plugins=NodeRestrictions"]
expect:
  - rule: admission-plugin
    message: NodeRestrictions
    levels: {"1.37": error, "1.38": warning}
---
name: plugins that every release has, and a variable
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: component, namespace: kube-system}
  spec:
    containers:
      - name: main
        command: ["kube-apiserver", "--enable-admission-plugins=NodeRestriction,$(MORE)"]
clean: [admission-plugin]
---
name: an aggregated API server
object:
  apiVersion: v1
  kind: Pod
  metadata: {name: component, namespace: kube-system}
  spec:
    containers:
      - name: main
        command: ["/apiserver", "--enable-admission-plugins=BanFlunder"]
clean: [admission-plugin]
