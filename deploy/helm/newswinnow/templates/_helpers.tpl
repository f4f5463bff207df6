{{/* Takes the root context and the name of a component. */}}
{{- define "newswinnow.selector" -}}
app.kubernetes.io/name: newswinnow
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "newswinnow.metadata" -}}
name: {{ (first .).Release.Name }}-{{ last . }}
labels:
  {{- include "newswinnow.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* Takes a user id. With the next, it meets the `restricted` Pod Security Standard. */}}
{{- define "newswinnow.confinedPod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ . }}
  runAsGroup: {{ . }}
  fsGroup: {{ . }}
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "newswinnow.confinedContainer" -}}
allowPrivilegeEscalation: false
capabilities: { drop: [ALL] }
{{- end }}

{{- define "newswinnow.environment" -}}
{{- $secret := required "existingSecret must name the Secret that holds the three URLs" .Values.existingSecret -}}
{{- range $name, $optional := dict "DATABASE_URL" false "BROKER_URL" false "SEARCH_URL" false "SEARCH_API_KEY" true "SECRET_KEY" true }}
{{- if hasKey $.Values.settings (lower $name) }}
{{- fail (printf "settings.%s belongs in the Secret" (lower $name)) }}
{{- end }}
- name: NEWSWINNOW_{{ $name }}
  valueFrom:
    secretKeyRef: { name: {{ $secret | quote }}, key: NEWSWINNOW_{{ $name }}, optional: {{ $optional }} }
{{- end }}
{{- $derived := dict }}
{{- /* For every pod, so that `rescore` and `calibrate` mean the workers' model wherever they are run. */}}
{{- if .Values.detect.gpu }}
{{- $_ := set $derived "model" "large" }}
{{- end }}
{{- if .Values.splash.enabled }}
{{- $_ := set $derived "splash_url" (printf "http://%s-splash:8050" .Release.Name) }}
{{- end }}
{{- if .Values.ingress.host }}
{{- $_ := set $derived "public_url" (printf "https://%s" .Values.ingress.host) }}
{{- end }}
{{- range $name, $value := mergeOverwrite $derived .Values.settings }}
- name: NEWSWINNOW_{{ upper $name }}
  value: {{ join "," $value | quote }}
{{- end }}
{{- end }}
