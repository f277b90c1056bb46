{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "foghorn.metadata" (dict "root" . "labels" (list .Values.monitoring.labels)) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "foghorn.selector" . | nindent 6 }}
  endpoints:
    - {port: admin, path: /metrics}
{{- end }}
{{- if .Values.monitoring.prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "foghorn.metadata" (dict "root" . "labels" (list .Values.monitoring.labels)) | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  foghorn.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
