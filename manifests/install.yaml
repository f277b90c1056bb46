# Generated from the chart by manifests/generate. It needs Kubernetes 1.28 or later.
apiVersion: v1
kind: Namespace
metadata:
  name: foghorn
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Source: foghorn/templates/deployment.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: foghorn
      app.kubernetes.io/instance: "foghorn"
      app.kubernetes.io/component: webhook
---
# Source: foghorn/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
---
# Source: foghorn/templates/certificate.yaml
# The replicas fill in this Secret. It is created here so that they need no permission to create any.
apiVersion: v1
kind: Secret
metadata:
  name: foghorn-tls
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
---
# Source: foghorn/templates/config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
data:
  foghorn.yaml: |
    {}
  baseline.json: "{\"findings\":[],\"schemaVersion\":1}"
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: foghorn
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
  - nonResourceURLs:
    - /metrics
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
  - apiGroups:
    - admissionregistration.k8s.io
    resourceNames:
    - foghorn
    resources:
    - validatingwebhookconfigurations
    verbs:
    - get
    - patch
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: foghorn
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: foghorn}
subjects:
  - {kind: ServiceAccount, name: foghorn, namespace: "foghorn"}
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
rules:
  - apiGroups:
    - ""
    resourceNames:
    - foghorn-tls
    resources:
    - secrets
    verbs:
    - get
    - update
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: foghorn-kubelet-config
  namespace: "kube-system"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
rules:
  - apiGroups:
    - ""
    resourceNames:
    - kubelet-config
    resources:
    - configmaps
    verbs:
    - get
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: foghorn}
subjects:
  - {kind: ServiceAccount, name: foghorn, namespace: "foghorn"}
---
# Source: foghorn/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: foghorn-kubelet-config
  namespace: "kube-system"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: foghorn-kubelet-config}
subjects:
  - {kind: ServiceAccount, name: foghorn, namespace: "foghorn"}
---
# Source: foghorn/templates/deployment.yaml
apiVersion: v1
kind: Service
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
spec:
  selector:
    app.kubernetes.io/name: foghorn
    app.kubernetes.io/instance: "foghorn"
    app.kubernetes.io/component: webhook
  ports:
    - {name: reviews, port: 443, targetPort: reviews}
    - {name: admin, port: 8080, targetPort: admin}
---
# Source: foghorn/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: foghorn
  namespace: "foghorn"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
spec:
  replicas: 2
  # Time for every node's kube-proxy to learn of a new Pod before an old one is stopped.
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: foghorn
      app.kubernetes.io/instance: "foghorn"
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/component: webhook
        app.kubernetes.io/instance: foghorn
        app.kubernetes.io/name: foghorn
    spec:
      serviceAccountName: foghorn
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/component: webhook
              app.kubernetes.io/instance: foghorn
              app.kubernetes.io/name: foghorn
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/component: webhook
              app.kubernetes.io/instance: foghorn
              app.kubernetes.io/name: foghorn
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      containers:
        - args:
            - serve
            - --skip-broken-policies
            - --baseline=/etc/foghorn/config/baseline.json
            - --config=/etc/foghorn/config/foghorn.yaml
            - --manage-certificate=foghorn/foghorn
            - --record-events
          ports:
            - {name: reviews, containerPort: 8443}
            - {name: admin, containerPort: 8080}
          startupProbe: {httpGet: {path: /livez, port: admin}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /livez, port: admin}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: admin}, periodSeconds: 2, timeoutSeconds: 2}
          name: foghorn
          image: "localhost/foghorn:0.1.0"
          imagePullPolicy: IfNotPresent
          env:
            - {name: FOGHORN_CACHE, value: /var/cache/foghorn}
            - {name: DOCKER_CONFIG, value: /etc/foghorn/docker}
            - {name: FOGHORN_DRAIN_SECONDS, value: "15"}
            - {name: FOGHORN_DRAIN_LIMIT_SECONDS, value: "50"}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/foghorn/config, readOnly: true}
            - {name: cache, mountPath: /var/cache/foghorn}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      nodeSelector: {"kubernetes.io/os":"linux"}
      volumes:
        - {name: config, configMap: {name: foghorn}}
        - {name: cache, emptyDir: {sizeLimit: 1Gi}}
---
# Source: foghorn/templates/webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: foghorn
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/instance: foghorn
    app.kubernetes.io/name: foghorn
webhooks:
  - name: namespaces.foghorn.dev
    failurePolicy: Ignore
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig:
      service: {namespace: "foghorn", name: foghorn, path: /validate}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["foghorn","kube-system"]}
    rules:
      - apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
        apiGroups: ["*"]
        resources: ["*", pods/ephemeralcontainers]
    matchConditions:
      - name: not-secret-or-busy
        expression: >-
          !(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'coordination.k8s.io', 'events.k8s.io', 'openreports.io'])
          && !(request.resource.group == '' && request.resource.resource in ['secrets', 'events', 'bindings'])
      - name: not-the-control-plane
        expression: >-
          !(has(request.userInfo.username) && (
          request.userInfo.username.startsWith('system:serviceaccount:kube-system:') && request.userInfo.username.substring(34) in
          ["attachdetach-controller", "certificate-controller", "clusterrole-aggregation-controller",
          "cronjob-controller", "daemon-set-controller", "deployment-controller", "device-taint-eviction-controller",
          "disruption-controller", "endpoint-controller", "endpointslice-controller",
          "endpointslicemirroring-controller", "ephemeral-volume-controller", "expand-controller",
          "generic-garbage-collector", "horizontal-pod-autoscaler", "job-controller",
          "kube-apiserver-serving-clustertrustbundle-publisher", "legacy-service-account-token-cleaner",
          "namespace-controller", "node-controller", "persistent-volume-binder", "pod-garbage-collector",
          "podcertificaterequestcleaner", "pv-protection-controller", "pvc-protection-controller",
          "replicaset-controller", "replication-controller", "resource-claim-controller", "resourcequota-controller",
          "root-ca-cert-publisher", "route-controller", "selinux-warning-controller", "service-account-controller",
          "service-cidrs-controller", "service-controller", "statefulset-controller",
          "storage-version-garbage-collector", "storage-version-migrator-controller", "ttl-after-finished-controller",
          "ttl-controller", "validatingadmissionpolicy-status-controller",
          "volumeattributesclass-protection-controller", "podgroup-protection-controller",
          "resourcepoolstatusrequest-controller", "bootstrap-signer", "token-cleaner", "cloud-provider",
          "kube-controller-manager", "kube-scheduler", "kube-proxy", "cloud-controller-manager",
          "cloud-node-controller", "aws-cloud-provider", "tagging-controller", "gke-service-controller",
          "gke-tenant-controller-manager", "cloud-node-manager"]
          || request.userInfo.username.startsWith('system:node:')
          || request.userInfo.username.startsWith('system:bootstrap:')
          || request.userInfo.username.startsWith('eks:')
          || request.userInfo.username.startsWith('system:gke-')
          || request.userInfo.username in
          ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler", "system:kube-proxy",
          "system:cloud-controller-manager", "cloud-controller-manager", "system:k3s-supervisor",
          "system:k3s-controller", "k3s-cloud-controller-manager", "system:rke2-supervisor", "system:rke2-controller",
          "rke2-cloud-controller-manager", "system:addon-manager", "system:cluster-autoscaler", "system:clustermetrics",
          "system:konnectivity-server", "system:kubestore-collector", "system:metrics-server-nanny",
          "system:vpa-recommender", "gcp:kube-bootstrap", "system:gcp-controller-manager", "system:controller:glbc",
          "system:l4-lb-controller", "system:l7-lb-controller", "system:l7-lb-controller-neg",
          "system:maintenance-controller", "system:managed-certificate-controller", "system:master-prom-to-sd-monitor",
          "system:node-problem-detector", "system:pdcsi-controller", "system:resource-tracker",
          "system:snapshot-controller", "aksService", "hcpService", "readinessChecker", "system:kube-apiserver"]
          )) && !(has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in ["system:nodes","eks:managed"]))
      - name: may-change-a-finding
        expression: >-
          request.operation != 'UPDATE' || (has(request.dryRun) && request.dryRun)
          || !has(object.metadata) || !has(oldObject.metadata) || size(object) != size(oldObject)
          || ((has(object.metadata.finalizers) ? size(object.metadata.finalizers) : 0)
          >= (has(oldObject.metadata.finalizers) ? size(oldObject.metadata.finalizers) : 0)
          && has(request.options) && request.options != null && has(request.options.fieldManager))
          || (has(object.metadata.finalizers) && !(has(oldObject.metadata.finalizers)
          && object.metadata.finalizers.all(name, name in oldObject.metadata.finalizers)))
          || oldObject.metadata.exists(key, !(key in ['finalizers', 'managedFields']) && !(key in object.metadata))
          || object.metadata.exists(key, !(key in ['finalizers', 'managedFields'])
          && !(key in oldObject.metadata && object.metadata[key] == oldObject.metadata[key]))
          || object.exists(key, key != 'metadata' && !(key in oldObject && object[key] == oldObject[key]))
  - name: cluster.foghorn.dev
    failurePolicy: Ignore
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig:
      service: {namespace: "foghorn", name: foghorn, path: /validate}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["foghorn"]}
    rules:
      - apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        scope: Cluster
        apiGroups: ["*"]
        resources: ["*", pods/ephemeralcontainers]
    matchConditions:
      - name: not-secret-or-busy
        expression: >-
          !(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'coordination.k8s.io', 'events.k8s.io', 'openreports.io'])
          && !(request.resource.group == '' && request.resource.resource in ['secrets', 'events', 'bindings'])
      - name: not-the-control-plane
        expression: >-
          !(has(request.userInfo.username) && (
          request.userInfo.username.startsWith('system:serviceaccount:kube-system:') && request.userInfo.username.substring(34) in
          ["attachdetach-controller", "certificate-controller", "clusterrole-aggregation-controller",
          "cronjob-controller", "daemon-set-controller", "deployment-controller", "device-taint-eviction-controller",
          "disruption-controller", "endpoint-controller", "endpointslice-controller",
          "endpointslicemirroring-controller", "ephemeral-volume-controller", "expand-controller",
          "generic-garbage-collector", "horizontal-pod-autoscaler", "job-controller",
          "kube-apiserver-serving-clustertrustbundle-publisher", "legacy-service-account-token-cleaner",
          "namespace-controller", "node-controller", "persistent-volume-binder", "pod-garbage-collector",
          "podcertificaterequestcleaner", "pv-protection-controller", "pvc-protection-controller",
          "replicaset-controller", "replication-controller", "resource-claim-controller", "resourcequota-controller",
          "root-ca-cert-publisher", "route-controller", "selinux-warning-controller", "service-account-controller",
          "service-cidrs-controller", "service-controller", "statefulset-controller",
          "storage-version-garbage-collector", "storage-version-migrator-controller", "ttl-after-finished-controller",
          "ttl-controller", "validatingadmissionpolicy-status-controller",
          "volumeattributesclass-protection-controller", "podgroup-protection-controller",
          "resourcepoolstatusrequest-controller", "bootstrap-signer", "token-cleaner", "cloud-provider",
          "kube-controller-manager", "kube-scheduler", "kube-proxy", "cloud-controller-manager",
          "cloud-node-controller", "aws-cloud-provider", "tagging-controller", "gke-service-controller",
          "gke-tenant-controller-manager", "cloud-node-manager"]
          || request.userInfo.username.startsWith('system:node:')
          || request.userInfo.username.startsWith('system:bootstrap:')
          || request.userInfo.username.startsWith('eks:')
          || request.userInfo.username.startsWith('system:gke-')
          || request.userInfo.username in
          ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler", "system:kube-proxy",
          "system:cloud-controller-manager", "cloud-controller-manager", "system:k3s-supervisor",
          "system:k3s-controller", "k3s-cloud-controller-manager", "system:rke2-supervisor", "system:rke2-controller",
          "rke2-cloud-controller-manager", "system:addon-manager", "system:cluster-autoscaler", "system:clustermetrics",
          "system:konnectivity-server", "system:kubestore-collector", "system:metrics-server-nanny",
          "system:vpa-recommender", "gcp:kube-bootstrap", "system:gcp-controller-manager", "system:controller:glbc",
          "system:l4-lb-controller", "system:l7-lb-controller", "system:l7-lb-controller-neg",
          "system:maintenance-controller", "system:managed-certificate-controller", "system:master-prom-to-sd-monitor",
          "system:node-problem-detector", "system:pdcsi-controller", "system:resource-tracker",
          "system:snapshot-controller", "aksService", "hcpService", "readinessChecker", "system:kube-apiserver"]
          )) && !(has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in ["system:nodes","eks:managed"]))
      - name: may-change-a-finding
        expression: >-
          request.operation != 'UPDATE' || (has(request.dryRun) && request.dryRun)
          || !has(object.metadata) || !has(oldObject.metadata) || size(object) != size(oldObject)
          || ((has(object.metadata.finalizers) ? size(object.metadata.finalizers) : 0)
          >= (has(oldObject.metadata.finalizers) ? size(oldObject.metadata.finalizers) : 0)
          && has(request.options) && request.options != null && has(request.options.fieldManager))
          || (has(object.metadata.finalizers) && !(has(oldObject.metadata.finalizers)
          && object.metadata.finalizers.all(name, name in oldObject.metadata.finalizers)))
          || oldObject.metadata.exists(key, !(key in ['finalizers', 'managedFields']) && !(key in object.metadata))
          || object.metadata.exists(key, !(key in ['finalizers', 'managedFields'])
          && !(key in oldObject.metadata && object.metadata[key] == oldObject.metadata[key]))
          || object.exists(key, key != 'metadata' && !(key in oldObject && object[key] == oldObject[key]))
  - name: kube-system.foghorn.dev
    failurePolicy: Ignore
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig:
      service: {namespace: "foghorn", name: foghorn, path: /validate}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: ["kube-system"]}
    rules:
      - apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
        apiGroups: ["*"]
        resources: ["*", pods/ephemeralcontainers]
    matchConditions:
      - name: not-secret-or-busy
        expression: >-
          !(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'coordination.k8s.io', 'events.k8s.io', 'openreports.io'])
          && !(request.resource.group == '' && request.resource.resource in ['secrets', 'events', 'bindings'])
      - name: not-the-control-plane
        expression: >-
          !(has(request.userInfo.username) && (
          request.userInfo.username.startsWith('system:serviceaccount:kube-system:') && request.userInfo.username.substring(34) in
          ["attachdetach-controller", "certificate-controller", "clusterrole-aggregation-controller",
          "cronjob-controller", "daemon-set-controller", "deployment-controller", "device-taint-eviction-controller",
          "disruption-controller", "endpoint-controller", "endpointslice-controller",
          "endpointslicemirroring-controller", "ephemeral-volume-controller", "expand-controller",
          "generic-garbage-collector", "horizontal-pod-autoscaler", "job-controller",
          "kube-apiserver-serving-clustertrustbundle-publisher", "legacy-service-account-token-cleaner",
          "namespace-controller", "node-controller", "persistent-volume-binder", "pod-garbage-collector",
          "podcertificaterequestcleaner", "pv-protection-controller", "pvc-protection-controller",
          "replicaset-controller", "replication-controller", "resource-claim-controller", "resourcequota-controller",
          "root-ca-cert-publisher", "route-controller", "selinux-warning-controller", "service-account-controller",
          "service-cidrs-controller", "service-controller", "statefulset-controller",
          "storage-version-garbage-collector", "storage-version-migrator-controller", "ttl-after-finished-controller",
          "ttl-controller", "validatingadmissionpolicy-status-controller",
          "volumeattributesclass-protection-controller", "podgroup-protection-controller",
          "resourcepoolstatusrequest-controller", "bootstrap-signer", "token-cleaner", "cloud-provider",
          "kube-controller-manager", "kube-scheduler", "kube-proxy", "cloud-controller-manager",
          "cloud-node-controller", "aws-cloud-provider", "tagging-controller", "gke-service-controller",
          "gke-tenant-controller-manager", "cloud-node-manager"]
          || request.userInfo.username.startsWith('system:node:')
          || request.userInfo.username.startsWith('system:bootstrap:')
          || request.userInfo.username.startsWith('eks:')
          || request.userInfo.username.startsWith('system:gke-')
          || request.userInfo.username in
          ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler", "system:kube-proxy",
          "system:cloud-controller-manager", "cloud-controller-manager", "system:k3s-supervisor",
          "system:k3s-controller", "k3s-cloud-controller-manager", "system:rke2-supervisor", "system:rke2-controller",
          "rke2-cloud-controller-manager", "system:addon-manager", "system:cluster-autoscaler", "system:clustermetrics",
          "system:konnectivity-server", "system:kubestore-collector", "system:metrics-server-nanny",
          "system:vpa-recommender", "gcp:kube-bootstrap", "system:gcp-controller-manager", "system:controller:glbc",
          "system:l4-lb-controller", "system:l7-lb-controller", "system:l7-lb-controller-neg",
          "system:maintenance-controller", "system:managed-certificate-controller", "system:master-prom-to-sd-monitor",
          "system:node-problem-detector", "system:pdcsi-controller", "system:resource-tracker",
          "system:snapshot-controller", "aksService", "hcpService", "readinessChecker", "system:kube-apiserver"]
          )) && !(has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in ["system:nodes","eks:managed"]))
      - name: may-change-a-finding
        expression: >-
          request.operation != 'UPDATE' || (has(request.dryRun) && request.dryRun)
          || !has(object.metadata) || !has(oldObject.metadata) || size(object) != size(oldObject)
          || ((has(object.metadata.finalizers) ? size(object.metadata.finalizers) : 0)
          >= (has(oldObject.metadata.finalizers) ? size(oldObject.metadata.finalizers) : 0)
          && has(request.options) && request.options != null && has(request.options.fieldManager))
          || (has(object.metadata.finalizers) && !(has(oldObject.metadata.finalizers)
          && object.metadata.finalizers.all(name, name in oldObject.metadata.finalizers)))
          || oldObject.metadata.exists(key, !(key in ['finalizers', 'managedFields']) && !(key in object.metadata))
          || object.metadata.exists(key, !(key in ['finalizers', 'managedFields'])
          && !(key in oldObject.metadata && object.metadata[key] == oldObject.metadata[key]))
          || object.exists(key, key != 'metadata' && !(key in oldObject && object[key] == oldObject[key]))
