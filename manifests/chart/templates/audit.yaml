{{- if .Values.audit.enabled -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "foghorn.metadata" (list . "-audit") | nindent 2 }}
spec:
  schedule: {{ quote .Values.audit.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 3600
      template:
        spec:
          serviceAccountName: {{ include "foghorn.name" . }}-audit
          restartPolicy: Never
          containers:
            - args:
                - audit
                # Findings are its product. It fails only if it could not see everything.
                - --fail-on=never
                {{- include "foghorn.args" . | nindent 16 }}
                {{- if .Values.audit.publish }}
                - --publish
                {{- end }}
                {{- if .Values.audit.probeNodes }}
                - --probe-nodes
                {{- end }}
                {{- range .Values.audit.extraArgs }}
                - {{ quote . }}
                {{- end }}
              {{- include "foghorn.container" . | nindent 14 }}
          {{- include "foghorn.pod" . | nindent 10 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "foghorn.metadata" (list . "-audit") | nindent 2 }}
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
