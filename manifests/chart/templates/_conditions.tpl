{{/*
Conditions, in CEL, under which a write is worth a review. An error in one counts as a failed call, so
every field that can be absent is tested first.
*/}}

{{/* A condition that skips the users in files/control-plane.tsv. They are never denied, and nobody reads their warnings. */}}
{{- define "foghorn.notControlPlane" -}}
{{- $names := dict "user" list "account" list "group" list }}
{{- range .Files.Lines "files/control-plane.tsv" }}
{{- $row := splitList "\t" . }}
{{- if hasKey $names (first $row) }}
{{- $_ := set $names (first $row) (append (get $names (first $row)) (index $row 1)) }}
{{- end }}
{{- end }}
{{- $account := "system:serviceaccount:kube-system:" }}
{{- $user := "request.userInfo.username" }}
{{- $users := list -}}
!(has({{ $user }}) && (
{{ $user }}.startsWith('{{ $account }}') && {{ $user }}.substring({{ len $account }}) in
{{ toJson $names.account | replace "," ", " | wrap 110 }}
{{- range $names.user }}
{{- if hasSuffix "*" . }}
|| {{ $user }}.startsWith('{{ trimSuffix "*" . }}')
{{- else }}
{{- $users = append $users . }}
{{- end }}
{{- end }}
|| {{ $user }} in
{{ toJson $users | replace "," ", " | wrap 110 }}
)) && !(has(request.userInfo.groups) && request.userInfo.groups.exists(group, group in {{ toJson $names.group }}))
{{- end }}

{{/*
It is not an update that changes nothing, or that only removes finalizers. People and deployment tools
apply an unchanged object to see its warnings. They name a field manager or ask for a dry run, and so
are still answered.
*/}}
{{- define "foghorn.mayChangeFinding" -}}
request.operation != 'UPDATE' || (has(request.dryRun) && request.dryRun)
|| !has(object.metadata) || !has(oldObject.metadata) || size(object) != size(oldObject)
|| ((has(object.metadata.finalizers) ? size(object.metadata.finalizers) : 0)
>= (has(oldObject.metadata.finalizers) ? size(oldObject.metadata.finalizers) : 0)
&& has(request.options) && request.options != null && has(request.options.fieldManager))
|| (has(object.metadata.finalizers) && !(has(oldObject.metadata.finalizers)
&& object.metadata.finalizers.all(name, name in oldObject.metadata.finalizers)))
|| oldObject.metadata.exists(key, !(key in ['finalizers', 'managedFields']) && !(key in object.metadata))
|| object.metadata.exists(key, !(key in ['finalizers', 'managedFields'])
&& !(key in oldObject.metadata && object.metadata[key] == oldObject.metadata[key]))
|| object.exists(key, key != 'metadata' && !(key in oldObject && object[key] == oldObject[key]))
{{- end }}
