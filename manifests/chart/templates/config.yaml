apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
data:
  {{- include "foghorn.files" . | nindent 2 }}
