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

{{/* The metadata of an object in the release's namespace. Takes the root and a suffix for the name. */}}
{{- define "foghorn.metadata" -}}
{{- $root := first . -}}
name: {{ include "foghorn.name" $root }}{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "foghorn.selector" $root | nindent 2 }}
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

{{/* What their containers share. It ends in the list of mounts, which a caller may add to. */}}
{{- define "foghorn.container" -}}
name: foghorn
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - {name: FOGHORN_CACHE, value: /var/cache/foghorn}
  - {name: DOCKER_CONFIG, value: /etc/foghorn/docker}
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

{{/* What their pods share. It ends in the list of volumes, which a caller may add to. */}}
{{- define "foghorn.pod" -}}
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- with .Values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
nodeSelector: {{ toJson .Values.nodeSelector }}
volumes:
  - {name: config, configMap: {name: {{ include "foghorn.name" . }}}}
  - {name: cache, emptyDir: {sizeLimit: 1Gi}}
  {{- range $index, $name := .Values.policies.configMaps }}
  - {name: policies-{{ $index }}, configMap: {name: {{ quote $name }}, optional: true}}
  {{- end }}
  {{- with .Values.policies.pullSecret }}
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
  labels:
    {{- include "foghorn.selector" $.root | nindent 4 }}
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
