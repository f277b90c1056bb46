{{- if .Values.audit.enabled }}
{{- $name := include "foghorn.name" . -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-audit") | nindent 2 }}
spec:
  schedule: {{ quote .Values.audit.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 3600
      template:
        metadata:
          {{- include "foghorn.podMetadata" (list . "audit") | nindent 10 }}
        spec:
          serviceAccountName: {{ $name }}-audit
          restartPolicy: Never
          containers:
            - args:
                - audit
                # Findings do not fail the Job. It fails only if the audit was incomplete.
                - --fail-on=never
                {{- include "foghorn.args" . | nindent 16 }}
                - --save-plan={{ .Release.Namespace }}/{{ $name }}-plan
                {{- if .Values.audit.publish }}
                - --publish=if-installed
                {{- end }}
                {{- if .Values.audit.probeNodes }}
                - --probe-nodes
                {{- end }}
                {{- range .Values.audit.extraArgs }}
                - {{ quote . }}
                {{- end }}
              {{- include "foghorn.container" . | nindent 14 }}
          {{- include "foghorn.pod" (list . "") | nindent 10 }}
---
# The audit fills in this ConfigMap. It is created here so that the audit needs no permission to create any.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-plan") | nindent 2 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-audit" "annotations" (list (.Values.serviceAccount).annotations)) | nindent 2 }}
{{- $plan := dict "apiGroups" (list "") "resources" (list "configmaps") "resourceNames" (list (printf "%s-plan" $name)) "verbs" (list "patch") }}
{{- include "foghorn.grant" (dict "root" . "suffix" "-audit" "account" "-audit" "namespace" .Release.Namespace "rules" (list $plan)) }}
{{- $rules := list
  (dict "apiGroups" (list "*") "resources" (list "*") "verbs" (list "list"))
  (dict "apiGroups" (list "") "resources" (list "configmaps") "resourceNames" (list "kubelet-config") "verbs" (list "get"))
  (dict "nonResourceURLs" (list "/metrics") "verbs" (list "get")) }}
{{- if .Values.audit.publish }}
{{- $rules = append $rules (dict "apiGroups" (list "openreports.io") "resources" (list "reports" "clusterreports") "verbs" (list "create" "patch" "delete")) }}
{{- end }}
{{- if .Values.audit.probeNodes }}
{{- $rules = append $rules (dict "apiGroups" (list "") "resources" (list "nodes/proxy") "verbs" (list "get")) }}
{{- end }}
{{- include "foghorn.grant" (dict "root" . "suffix" "-audit" "account" "-audit" "rules" $rules) }}
{{- end }}
