{{- if ne (toString .Values.checkConfig) "false" }}
{{- /* A first install is checked only with failurePolicy Fail, because otherwise a bad config can do no harm. */}}
{{- $when := ternary "pre-install,pre-upgrade,pre-rollback" "pre-upgrade,pre-rollback" (eq .Values.webhook.failurePolicy "Fail") }}
{{- $hook := dict "helm.sh/hook" $when "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" -}}
# The new image loads the new config here first, so that a bad one never replaces the one in use.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-check" "annotations" (list $hook (dict "helm.sh/hook-weight" "-1"))) | nindent 2 }}
data:
  {{- include "foghorn.files" . | nindent 2 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-check" "annotations" (list $hook (dict "helm.sh/hook-output-log-policy" "hook-failed"))) | nindent 2 }}
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      {{- include "foghorn.podMetadata" (list . "check") | nindent 6 }}
    spec:
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - args:
            {{- include "foghorn.serve" . | nindent 12 }}
            - --check-config
          terminationMessagePolicy: FallbackToLogsOnError
          {{- include "foghorn.container" . | nindent 10 }}
      {{- include "foghorn.pod" (list . "-check") | nindent 6 }}
{{- end }}
