{{- $name := include "foghorn.name" . }}
{{- if eq .Values.certificate.source "managed" -}}
# The replicas fill in this Secret. It is created here so that they need no permission to create any.
apiVersion: v1
kind: Secret
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-tls") | nindent 2 }}
{{- else if eq .Values.certificate.source "cert-manager" -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  secretName: {{ $name }}-issued
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  issuerRef: {{ .Values.certificate.issuerRef | default (dict "name" $name) | toJson }}
{{- if not .Values.certificate.issuerRef }}
---
# With a CA of its own, caBundle stays the same when the certificate is renewed.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "foghorn.metadata" (dict "root" .) | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: foghorn
  duration: 87600h
  secretName: {{ $name }}-ca
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "foghorn.metadata" (dict "root" . "suffix" "-root") | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
