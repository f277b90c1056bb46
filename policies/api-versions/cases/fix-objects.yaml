name: Ingress backends and path types
object:
  apiVersion: extensions/v1beta1
  kind: Ingress
  metadata: {name: web}
  spec:
    backend: {serviceName: fallback, servicePort: 80}
    rules:
      - http:
          paths:
            - {path: /, backend: {serviceName: web, servicePort: http}}
            - &assets {path: /assets, pathType: Prefix, backend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}}
expect:
  - {rule: object-version, levels: {"1.19": warning, "1.21": warning, "1.22": error}}
fixed:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    defaultBackend: {service: {name: fallback, port: {number: 80}}}
    rules:
      - http:
          paths:
            - {path: /, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
            - *assets
---
name: an Ingress moves to the beta version for a target without v1
object:
  apiVersion: extensions/v1beta1
  kind: Ingress
  metadata: {name: web}
  spec: &spec {backend: {serviceName: web, servicePort: 80}}
expect:
  - {rule: object-version, levels: {"1.18": warning}}
fixed:
  apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata: {name: web}
  spec: *spec
---
name: a quoted port number is not guessed at
object: &same
  apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata: {name: web}
  spec: {backend: {serviceName: web, servicePort: "80"}}
expect:
  - {rule: object-version, levels: {"1.22": error}}
fixed: *same
---
name: a budget with a selector
object:
  apiVersion: policy/v1beta1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: &spec {minAvailable: 1, selector: {matchLabels: {app: web}}}
expect:
  - {rule: object-version, levels: {"1.25": error}}
fixed:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: *spec
---
name: an empty selector would come to match every pod
object: &same
  apiVersion: policy/v1beta1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: {minAvailable: 1, selector: {matchLabels: {}}}
expect:
  - {rule: object-version, levels: {"1.25": error}}
fixed: *same
---
name: every type of autoscaler metric
object:
  apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 5
    metrics:
      - {type: Resource, resource: {name: cpu, targetAverageUtilization: 70}}
      - {type: Pods, pods: {metricName: sessions, targetAverageValue: "20"}}
      - type: Object
        object: {target: {apiVersion: v1, kind: Service, name: web}, metricName: hits, targetValue: 2k}
      - type: External
        external: {metricName: backlog, metricSelector: {matchLabels: {queue: mail}}, targetAverageValue: "30"}
expect:
  - {rule: object-version, levels: {"1.23": warning, "1.25": error}}
fixed:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: *target
    maxReplicas: 5
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
      - {type: Pods, pods: {metric: {name: sessions}, target: {type: AverageValue, averageValue: "20"}}}
      - type: Object
        object:
          describedObject: {apiVersion: v1, kind: Service, name: web}
          metric: {name: hits}
          target: {type: Value, value: 2k}
      - type: External
        external:
          metric: {name: backlog, selector: {matchLabels: {queue: mail}}}
          target: {type: AverageValue, averageValue: "30"}
---
name: a metric with two thresholds
object: &same
  apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 70, targetAverageValue: 1}}]}
expect:
  - {rule: object-version, levels: {"1.25": error}}
fixed: *same
---
name: a webhook keeps its lenient defaults
object:
  apiVersion: admissionregistration.k8s.io/v1beta1
  kind: ValidatingWebhookConfiguration
  metadata: {name: web}
  webhooks:
    - name: check.example.com
      clientConfig: {service: {namespace: shop, name: check}}
      sideEffects: None
expect:
  - {rule: object-version, levels: {"1.21": warning, "1.22": error}}
fixed:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: web}
  webhooks:
    - name: check.example.com
      clientConfig: {service: {namespace: shop, name: check}}
      sideEffects: None
      failurePolicy: Ignore
      matchPolicy: Exact
      timeoutSeconds: 30
      admissionReviewVersions: [v1beta1]
---
name: a webhook with unknown side effects
object: &same
  apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingWebhookConfiguration
  metadata: {name: web}
  webhooks:
    - name: check.example.com
      clientConfig: {service: {namespace: shop, name: check}}
expect:
  - {rule: object-version, levels: {"1.22": error}}
fixed: *same
---
name: shares are renamed
object:
  apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {assuredConcurrencyShares: 10, limitResponse: {type: Reject}}}
expect:
  - {rule: object-version, levels: {"1.29": error}}
fixed:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {nominalConcurrencyShares: 10, limitResponse: {type: Reject}}}
---
name: shares keep their name up to v1beta2
object:
  apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {assuredConcurrencyShares: 10, limitResponse: {type: Reject}}}
expect:
  - {rule: object-version, levels: {"1.23": warning, "1.25": warning}}
fixed:
  apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {assuredConcurrencyShares: 10, limitResponse: {type: Reject}}}
---
name: zero shares stood for thirty
object:
  apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}
expect:
  - {rule: object-version, levels: {"1.31": warning, "1.32": error}}
fixed:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: web}
  spec: {type: Limited, limited: {nominalConcurrencyShares: 30, limitResponse: {type: Reject}}}
---
name: a slice without topology
object:
  apiVersion: discovery.k8s.io/v1beta1
  kind: EndpointSlice
  metadata: {name: web}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.7]}]
expect:
  - {rule: object-version, levels: {"1.25": error}}
fixed:
  apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: web}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.7]}]
---
name: a slice with topology
object: &same
  apiVersion: discovery.k8s.io/v1beta1
  kind: EndpointSlice
  metadata: {name: web}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.7], topology: {rack: r1}}]
expect:
  - {rule: object-version, levels: {"1.25": error}}
fixed: *same
---
name: a binding changes only its version
object:
  apiVersion: rbac.authorization.k8s.io/v1beta1
  kind: RoleBinding
  metadata: {name: web}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: [{kind: ServiceAccount, name: web}]
expect:
  - {rule: object-version, levels: {"1.16": ok, "1.17": warning, "1.21": warning, "1.22": error}}
fixed:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: web}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: [{kind: ServiceAccount, name: web}]
