# No image is published. Build the Dockerfile, and name your copy here or load it onto the nodes.
image:
  repository: localhost/foghorn
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The content of foghorn.yaml. An edit takes effect without a restart. With no targets, the
# cluster's current and next releases are judged, and only warned about.
config: {}
# The baseline: findings that get a warning but are never denied. Write it with
# `foghorn audit --update-baseline`, and install it with
# --set-file baseline=foghorn-baseline.json. An edit takes effect without a restart.
baseline: ""
# The default mode for targets: enforce, warn or audit. No target can be stricter than this.
mode: ""
# Record a Kubernetes Event for each write that is warned about or denied. Argo CD and Flux do not
# show admission warnings, so this is where their users see them.
recordEvents: true
extraArgs: []
# Before an upgrade or a rollback, a Job loads the new config with the new image. If that fails, the
# upgrade stops before anything has changed. With failurePolicy Fail, an install is checked too.
checkConfig: true

policies:
  # ConfigMaps in this namespace that hold rule files (*.yaml), or Wasm modules (*.wasm) in binaryData.
  configMaps: []
  # References such as registry.example.com/policies/platform:stable.
  oci: []
    # A Secret of type kubernetes.io/dockerconfigjson with the logins for those registries.
  pullSecret: ""
    # In PEM: the cosign public keys that must have signed those policies, and the CAs of private registries.
  publicKeys: []
  registryCAs: []

webhook:
  # Fail applies only to namespaced objects outside kube-system. Other requests always use Ignore.
  failurePolicy: Ignore
  timeoutSeconds: 5
  excludeNamespaces: []
  # Also review what the control plane and kubelets write, and updates that cannot change a finding.
  # None of those can be denied, so they only add to the log and the metrics.
  allWrites: false
    # These are added only to the ValidatingWebhookConfiguration.
  labels: {}
  annotations: {}

rbac:
  # A Role in kube-system, to read kubeadm's kubelet-config. GKE Autopilot forbids it, and only
  # clusters made by kubeadm have that ConfigMap.
  readKubeletConfig: true
serviceAccount:
  annotations: {}

# The common labels and annotations go on every object. The pod ones go only on Pods.
commonLabels: {}
commonAnnotations: {}
podLabels: {}
podAnnotations: {}

certificate:
    # managed: the replicas create and rotate their own certificate.
  # cert-manager: the chart creates a Certificate from the issuer below, or else from its own CA.
  # secret: you provide the Secret, and the caBundle of the CA that signed it.
  source: managed
  issuerRef: {}
  secretName: ""
  caBundle: ""
  # PEM. If set, only clients with a certificate from these authorities are answered.
  clientCA: ""

replicas: 2
# How long a new replica must be ready before an old one is stopped.
minReadySeconds: 10
# A replica that is being stopped keeps answering until it has had no request for 15 s.
# It always exits 10 s before this grace period ends.
terminationGracePeriodSeconds: 60
autoscaling:
  enabled: false
  maxReplicas: 6
  targetCPUUtilizationPercentage: 70
resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 1Gi}
priorityClassName: ""
runtimeClassName: ""
schedulerName: ""
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
# By default the replicas spread over nodes and zones where they can. A constraint that has no
# labelSelector gets one that selects the replicas.
topologySpreadConstraints: []

networkPolicy:
  enabled: false
  # Peers that may reach each port. Empty means any.
  reviewsFrom: []
  adminFrom: []

monitoring:
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap with the label that Grafana's sidecar looks for.
  dashboard: false
  labels: {}

# A scheduled audit. Its service account may list everything, including Secrets, which hold Helm's releases.
# It keeps the latest plan in the ConfigMap NAME-plan, and the replicas serve its verdicts as metrics.
audit:
  enabled: false
  schedule: "17 3 * * *"
  # Also write OpenReports objects, if the cluster has their CRDs.
  publish: true
  probeNodes: false
  extraArgs: []
