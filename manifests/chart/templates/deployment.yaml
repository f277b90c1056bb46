{{- $name := include "foghorn.name" . }}
{{- $managed := eq .Values.certificate.source "managed" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  # Time for every node's kube-proxy to learn of a new Pod before an old one is stopped.
  minReadySeconds: {{ hasKey .Values "minReadySeconds" | ternary .Values.minReadySeconds 10 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "foghorn.server" . | nindent 6 }}
  template:
    metadata:
      {{- include "foghorn.podMetadata" (list . "webhook") | nindent 6 }}
    spec:
      serviceAccountName: {{ $name }}
      terminationGracePeriodSeconds: {{ include "foghorn.gracePeriod" . }}
      {{- $spread := list }}
      {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
      {{- $spread = append $spread (dict "topologyKey" . "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway") }}
      {{- end }}
      {{- $own := dict "labelSelector" (dict "matchLabels" (include "foghorn.server" . | fromYaml)) }}
      topologySpreadConstraints:
        {{- range .Values.topologySpreadConstraints | default $spread }}
        - {{ ternary . (merge dict . $own) (hasKey . "labelSelector") | toYaml | nindent 10 | trim }}
        {{- end }}
      containers:
        - args:
            {{- include "foghorn.serve" . | nindent 12 }}
          ports:
            - {name: reviews, containerPort: 8443}
            - {name: admin, containerPort: 8080}
          startupProbe: {httpGet: {path: /livez, port: admin}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /livez, port: admin}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: admin}, periodSeconds: 2, timeoutSeconds: 2}
          {{- include "foghorn.container" . | nindent 10 }}
            {{- if not $managed }}
            - {name: tls, mountPath: /etc/foghorn/tls, readOnly: true}
            {{- end }}
            {{- if .Values.audit.enabled }}
            - {name: plan, mountPath: /etc/foghorn/plan, readOnly: true}
            {{- end }}
      {{- include "foghorn.pod" (list . "") | nindent 6 }}
        {{- if .Values.audit.enabled }}
        - {name: plan, configMap: {name: {{ $name }}-plan, optional: true}}
        {{- end }}
        {{- if eq .Values.certificate.source "secret" }}
        - {name: tls, secret: {secretName: {{ required "certificate.secretName is needed" .Values.certificate.secretName | quote }}}}
        {{- else if not $managed }}
        - {name: tls, secret: {secretName: {{ $name }}-issued}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  selector:
    {{- include "foghorn.server" . | nindent 4 }}
  ports:
    - {name: reviews, port: 443, targetPort: reviews}
    - {name: admin, port: 8080, targetPort: admin}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "foghorn.server" . | nindent 6 }}
{{- if .Values.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ .Values.replicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .Values.autoscaling.targetCPUUtilizationPercentage }}}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "foghorn.server" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - {ports: [{port: reviews}], from: {{ toJson .Values.networkPolicy.reviewsFrom }}}
    - {ports: [{port: admin}], from: {{ toJson .Values.networkPolicy.adminFrom }}}
{{- end }}
