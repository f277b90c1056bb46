{{- $name := include "foghorn.name" . }}
{{- $skipped := prepend .Values.webhook.excludeNamespaces .Release.Namespace }}
{{- /* Older API servers have no match conditions, so a wildcard would send Secrets too. They get a list of built-in resources instead. */}}
{{- $conditions := semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version }}
{{- $hooks := list
  (dict "name" "namespaces" "scope" "Namespaced" "failure" .Values.webhook.failurePolicy "operator" "NotIn" "values" (append $skipped "kube-system" | uniq))
  (dict "name" "cluster" "scope" "Cluster" "failure" "Ignore" "operator" "NotIn" "values" $skipped) }}
{{- if not (has "kube-system" $skipped) }}
{{- $hooks = append $hooks (dict "name" "kube-system" "scope" "Namespaced" "failure" "Ignore" "operator" "In" "values" (list "kube-system")) }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  {{- /* AKS would otherwise add to each namespaceSelector, which Helm 4 then takes for a conflict. */}}
  {{- $annotations := dict "admissions.enforcer/disabled" "true" }}
  {{- if eq .Values.certificate.source "cert-manager" }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $name) }}
  {{- end }}
  {{- include "foghorn.marks" (dict "root" . "labels" (list .Values.webhook.labels) "annotations" (list $annotations .Values.webhook.annotations)) | nindent 2 }}
webhooks:
  {{- range $hooks }}
  - name: {{ .name }}.foghorn.dev
    failurePolicy: {{ .failure }}
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds }}
    admissionReviewVersions: [v1]
    sideEffects: {{ include "foghorn.recordsEvents" $ | empty | ternary "None" "NoneOnDryRun" }}
    clientConfig:
      service: {namespace: {{ quote $.Release.Namespace }}, name: {{ $name }}, path: /validate}
      {{- if eq $.Values.certificate.source "secret" }}
      caBundle: {{ required "certificate.caBundle is needed" $.Values.certificate.caBundle | b64enc }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: {{ .operator }}, values: {{ toJson .values }}}
    rules:
      - apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        scope: {{ .scope }}
    {{- if $conditions }}
        apiGroups: ["*"]
        resources: ["*", pods/ephemeralcontainers]
    matchConditions:
      - name: not-secret-or-busy
        expression: >-
          !(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'coordination.k8s.io', 'events.k8s.io', 'openreports.io'])
          && !(request.resource.group == '' && request.resource.resource in ['secrets', 'events', 'bindings'])
      {{- if not $.Values.webhook.allWrites }}
      - name: not-the-control-plane
        expression: >-
          {{- include "foghorn.notControlPlane" $ | nindent 10 }}
      - name: may-change-a-finding
        expression: >-
          {{- include "foghorn.mayChangeFinding" $ | nindent 10 }}
      {{- end }}
    {{- else }}
        apiGroups: [""]
        resources: [configmaps, endpoints, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, pods/ephemeralcontainers, podtemplates, replicationcontrollers, services]
      - apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        scope: {{ .scope }}
        apiGroups: [apiextensions.k8s.io, apps, autoscaling, batch, discovery.k8s.io, flowcontrol.apiserver.k8s.io, networking.k8s.io, node.k8s.io, policy, rbac.authorization.k8s.io, storage.k8s.io]
        resources: ["*"]
    {{- end }}
  {{- end }}
