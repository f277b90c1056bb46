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
# The replicas fill it in. It is made here so that they need no right to create Secrets.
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
  - nonResourceURLs:
    - /metrics
    verbs:
    - get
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
    sideEffects: None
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
  - name: cluster.foghorn.dev
    failurePolicy: Ignore
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    sideEffects: None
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
  - name: kube-system.foghorn.dev
    failurePolicy: Ignore
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    sideEffects: None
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
