{{- range $role := list "web" "scheduler" "harvest" "detect" }}
{{- $process := get $.Values $role }}
{{- $component := list $ $role }}
{{- $image := $process.gpu | default false | ternary "gpu" "app" }}
{{- $resources := deepCopy $process.resources }}
{{- $placement := pick $process "nodeSelector" "tolerations" "affinity" "runtimeClassName" }}
{{- if $process.gpu }}
{{- $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}
{{- $taint := dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule" }}
{{- $_ := set $placement "tolerations" (append ($process.tolerations | default list) $taint) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "newswinnow.metadata" $component | nindent 2 }}
spec:
  replicas: {{ $process.replicas }}
  {{- if $process.gpu }}
  strategy:
    # A new pod may need the GPU that an old one holds.
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  {{- end }}
  selector:
    matchLabels: {{- include "newswinnow.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "newswinnow.selector" $component | nindent 8 }}
    spec:
      {{- include "newswinnow.confinedPod" 10001 | nindent 6 }}
      {{- with $placement }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      containers:
        - name: {{ $role }}
          image: {{ required (printf "images.%s must name the image that you built" $image) (get $.Values.images $image) | quote }}
          args: {{ toJson $process.args }}
          env: {{- include "newswinnow.environment" $ | trim | nindent 12 }}
          resources: {{- toYaml $resources | nindent 12 }}
          securityContext:
            {{- include "newswinnow.confinedContainer" . | nindent 12 }}
            readOnlyRootFilesystem: true
          {{- /* The others listen on nothing, and exit by themselves when a job hangs or they stop consuming. */}}
          {{- if eq $role "web" }}
          ports:
            - { name: http, containerPort: 8000 }
          {{- /* Not /health/ready: it fails when any worker does, and would take every web pod out of service. */}}
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120 # migrations run first
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 5
          {{- end }}
          volumeMounts:
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
            {{- with $.Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        {{- with $.Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
