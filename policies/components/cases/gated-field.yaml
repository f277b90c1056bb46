name: secret-pulled images
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  imagePullCredentialsVerificationPolicy: AlwaysVerify
expect:
  - rule: gated-field
    message: imagePullCredentialsVerificationPolicy
    levels: {"1.32": ok, "1.33": warning, "1.34": warning, "1.35": ok}
  - rule: config-field
    message: imagePullCredentialsVerificationPolicy
    levels: {"1.32": error, "1.33": ok}
---
name: the cluster has the gate on
features: {KubeletEnsureSecretPulledImages: true}
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  imagePullCredentialsVerificationPolicy: AlwaysVerify
expect:
  - rule: gated-field
    message: imagePullCredentialsVerificationPolicy
    levels: {"1.33": ok, "1.34": ok}
---
name: the file turns the gate off until it is locked on
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  memorySwap: {swapBehavior: LimitedSwap}
  featureGates: {NodeSwap: false}
expect:
  - rule: gated-field
    message: memorySwap
    levels: {"1.30": warning, "1.33": warning, "1.34": ok}
  - rule: feature-gate
    message: NodeSwap=false
    levels: {"1.33": ok, "1.34": error}
---
name: the file turns the gate on
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  imagePullCredentialsVerificationPolicy: AlwaysVerify
  featureGates: {KubeletEnsureSecretPulledImages: true}
clean: [gated-field]
---
name: a field left at zero
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  enableSystemLogQuery: false
clean: [gated-field]
