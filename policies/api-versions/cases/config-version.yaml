name: the kubeadm config of a cluster
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: kubeadm-config, namespace: kube-system}
  data:
    ClusterConfiguration: |
      apiVersion: kubeadm.k8s.io/v1beta3
      kind: ClusterConfiguration
expect:
  - rule: config-version
    levels: {"1.21": error, "1.22": ok, "1.30": ok, "1.31": warning, "1.36": warning, "1.37": error}
---
name: a kubeadm patch in a kind config
object:
  apiVersion: kind.x-k8s.io/v1alpha4
  kind: Cluster
  kubeadmConfigPatches:
    - |
      apiVersion: kubeadm.k8s.io/v1beta2
      kind: InitConfiguration
expect:
  - {rule: config-version, levels: {"1.23": ok, "1.24": warning, "1.27": warning}}
---
name: a scheduler config
object: {apiVersion: kubescheduler.config.k8s.io/v1beta3, kind: KubeSchedulerConfiguration}
expect:
  - rule: config-version
    path: /apiVersion
    levels: {"1.22": error, "1.23": ok, "1.25": ok, "1.26": warning, "1.28": warning, "1.29": error}
---
name: an audit policy
object: {apiVersion: audit.k8s.io/v1beta1, kind: Policy, rules: [{level: Metadata}]}
expect:
  - {rule: config-version, levels: {"1.20": ok, "1.21": warning, "1.23": warning, "1.24": error}}
fixed: {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}
---
name: a kuberc
object: {apiVersion: kubectl.config.k8s.io/v1beta1, kind: Preference}
expect:
  - {rule: config-version, levels: {"1.33": warning, "1.34": ok}}
---
name: a credential plugin in a kubeconfig
object:
  apiVersion: v1
  kind: Config
  users: [{name: ci, user: {exec: {apiVersion: client.authentication.k8s.io/v1alpha1, command: login}}}]
expect:
  - {rule: config-version, path: /users/0/user/exec/apiVersion, levels: {"1.23": ok, "1.24": warning}}
---
name: a plugin's config inside an admission config
object:
  apiVersion: apiserver.config.k8s.io/v1
  kind: AdmissionConfiguration
  plugins:
    - name: PodSecurity
      configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration}
expect:
  - {rule: config-version, path: /plugins/0/configuration/apiVersion, levels: {"1.24": error, "1.25": ok}}
---
name: a current audit policy
object: {apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}
clean: [config-version]
---
name: another tool's ClusterConfiguration
object: {apiVersion: installer.example.com/v1beta2, kind: ClusterConfiguration}
clean: [config-version]
