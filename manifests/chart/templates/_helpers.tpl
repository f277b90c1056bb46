{{- define "foghorn.name" -}}
{{ ternary .Release.Name (printf "%s-foghorn" .Release.Name) (contains "foghorn" .Release.Name) | trunc 46 | trimSuffix "-" }}
{{- end }}

{{- define "foghorn.selector" -}}
app.kubernetes.io/name: foghorn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "foghorn.server" -}}
{{ include "foghorn.selector" . }}
app.kubernetes.io/component: webhook
{{- end }}

{{/*
An object's annotations and labels. Takes root, and optionally labels and annotations, each a list of
maps in which a later one wins. It ends in the labels, which a caller may add to.
*/}}
{{- define "foghorn.marks" -}}
{{- $marks := dict "annotations" dict "labels" dict }}
{{- $all := dict
  "annotations" (prepend (.annotations | default list) .root.Values.commonAnnotations)
  "labels" (append (prepend (.labels | default list) .root.Values.commonLabels) (include "foghorn.selector" .root | fromYaml)) }}
{{- range $sort, $maps := $all }}
{{- range $maps }}
{{- range $key, $value := . }}
{{- $_ := set (get $marks $sort) $key (toString $value) }}
{{- end }}
{{- end }}
{{- end }}
{{- toYaml (ternary (omit $marks "annotations") $marks (empty $marks.annotations)) }}
{{- end }}

{{/* The metadata of an object in the release's namespace. Takes what foghorn.marks does, and a suffix for the name. */}}
{{- define "foghorn.metadata" -}}
name: {{ include "foghorn.name" .root }}{{ .suffix | default "" }}
namespace: {{ .root.Release.Namespace | quote }}
{{ include "foghorn.marks" . }}
{{- end }}

{{/* The metadata of a pod. Takes the root and the name of its component. */}}
{{- define "foghorn.podMetadata" -}}
{{- $root := first . }}
{{- $labels := list $root.Values.podLabels (dict "app.kubernetes.io/component" (last .)) }}
{{- include "foghorn.marks" (dict "root" $root "labels" $labels "annotations" (list $root.Values.podAnnotations)) }}
{{- end }}

{{/* The files of /etc/foghorn/config. */}}
{{- define "foghorn.files" -}}
foghorn.yaml: |
  {{- toYaml .Values.config | nindent 2 }}
{{- $baseline := .Values.baseline | default (dict "schemaVersion" 1 "findings" list) }}
baseline.json: {{ ternary $baseline (toJson $baseline) (kindIs "string" $baseline) | quote }}
{{- range $index, $key := .Values.policies.publicKeys }}
key-{{ $index }}.pub: {{ quote $key }}
{{- end }}
{{- with .Values.policies.registryCAs }}
registry-ca.crt: {{ join "\n" . | quote }}
{{- end }}
{{- with .Values.certificate.clientCA }}
client-ca.crt: {{ quote . }}
{{- end }}
{{- end }}

{{/* The server's command line. */}}
{{- define "foghorn.serve" -}}
- serve
- --skip-broken-policies
- --baseline=/etc/foghorn/config/baseline.json
{{ include "foghorn.args" . }}
{{- if eq .Values.certificate.source "managed" }}
- --manage-certificate={{ .Release.Namespace }}/{{ include "foghorn.name" . }}
{{- else }}
- --tls-cert=/etc/foghorn/tls/tls.crt
- --tls-key=/etc/foghorn/tls/tls.key
{{- end }}
{{- if .Values.certificate.clientCA }}
- --client-ca=/etc/foghorn/config/client-ca.crt
{{- end }}
{{- if .Values.audit.enabled }}
- --audit-summary=/etc/foghorn/plan/summary.json
{{- end }}
{{- if include "foghorn.recordsEvents" . }}
- --record-events
{{- end }}
{{- with .Values.mode }}
- --mode={{ . }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{/* Flags that the server and the audit share. */}}
{{- define "foghorn.args" -}}
- --config=/etc/foghorn/config/foghorn.yaml
{{- range $index, $_ := .Values.policies.configMaps }}
- --policy=/etc/foghorn/policies/{{ $index }}
{{- end }}
{{- range .Values.policies.oci }}
- {{ printf "--policy=oci://%s" (trimPrefix "oci://" .) | quote }}
{{- end }}
{{- range $index, $_ := .Values.policies.publicKeys }}
- --public-key=/etc/foghorn/config/key-{{ $index }}.pub
{{- end }}
{{- if .Values.policies.registryCAs }}
- --registry-ca=/etc/foghorn/config/registry-ca.crt
{{- end }}
{{- end }}

{{/* With `helm upgrade --reuse-values`, values that the earlier chart did not have are missing, so their defaults are repeated here. */}}
{{- define "foghorn.gracePeriod" -}}
{{ .Values.terminationGracePeriodSeconds | default 60 | int }}
{{- end }}

{{/* The fields that all containers share. They end with the list of mounts, which a caller may extend. */}}
{{- define "foghorn.container" -}}
name: foghorn
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - {name: FOGHORN_CACHE, value: /var/cache/foghorn}
  - {name: DOCKER_CONFIG, value: /etc/foghorn/docker}
  {{- $limit := max 1 (sub (include "foghorn.gracePeriod" .) 10) }}
  - {name: FOGHORN_DRAIN_SECONDS, value: {{ min 15 $limit | quote }}}
  - {name: FOGHORN_DRAIN_LIMIT_SECONDS, value: {{ quote $limit }}}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: config, mountPath: /etc/foghorn/config, readOnly: true}
  - {name: cache, mountPath: /var/cache/foghorn}
  {{- range $index, $_ := .Values.policies.configMaps }}
  - {name: policies-{{ $index }}, mountPath: /etc/foghorn/policies/{{ $index }}, readOnly: true}
  {{- end }}
  {{- if .Values.policies.pullSecret }}
  - {name: docker, mountPath: /etc/foghorn/docker, readOnly: true}
  {{- end }}
{{- end }}

{{/*
What all pods share. Takes the root and the suffix of the ConfigMap with the config. It ends in the list
of volumes, which a caller may add to.
*/}}
{{- define "foghorn.pod" -}}
{{- $root := first . }}
{{- $values := $root.Values -}}
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key := list "affinity" "nodeSelector" "priorityClassName" "runtimeClassName" "schedulerName" "tolerations" }}
{{- with get $values $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
volumes:
  - {name: config, configMap: {name: {{ include "foghorn.name" $root }}{{ last . }}}}
  - {name: cache, emptyDir: {sizeLimit: 1Gi}}
  {{- range $index, $name := $values.policies.configMaps }}
  - {name: policies-{{ $index }}, configMap: {name: {{ quote $name }}, optional: true}}
  {{- end }}
  {{- with $values.policies.pullSecret }}
  - name: docker
    secret: {secretName: {{ quote . }}, optional: true, items: [{key: .dockerconfigjson, path: config.json}]}
  {{- end }}
{{- end }}

{{/* A role, and its binding to an account. Takes root, suffix, account (a suffix too), rules, and namespace for a Role. */}}
{{- define "foghorn.grant" -}}
{{- $name := include "foghorn.name" .root }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") }}
{{- range $object := list $kind (printf "%sBinding" $kind) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $object }}
metadata:
  name: {{ $name }}{{ $.suffix }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  {{- include "foghorn.marks" (dict "root" $.root) | nindent 2 }}
{{- if eq $object $kind }}
rules:
  {{- toYaml $.rules | nindent 2 }}
{{- else }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}{{ $.suffix }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}{{ $.account }}, namespace: {{ quote $.root.Release.Namespace }}}
{{- end }}
{{- end }}
{{- end }}

{{/* Not empty if Events are recorded. With --reuse-values the key can be missing, which means yes. */}}
{{- define "foghorn.recordsEvents" -}}
{{- if ne (toString .Values.recordEvents) "false" }}true{{ end }}
{{- end }}
