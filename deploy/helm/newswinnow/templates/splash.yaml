{{- if .Values.splash.enabled }}
{{- $component := list . "splash" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "newswinnow.metadata" $component | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "newswinnow.selector" $component | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "newswinnow.selector" (list . "harvest") | nindent 14 }}
      ports:
        - { protocol: TCP, port: 8050 }
  egress:
    {{- with .Values.splash.dns }}
    - to: {{- toYaml . | nindent 8 }}
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    {{- end }}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
              {{- range .Values.splash.refusedNetworks }}
              - {{ quote . }}
              {{- end }}
      ports:
        - { protocol: TCP, port: 80 }
        - { protocol: TCP, port: 443 }
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "newswinnow.metadata" $component | nindent 2 }}
spec:
  replicas: {{ .Values.splash.replicas }}
  selector:
    matchLabels: {{- include "newswinnow.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "newswinnow.selector" $component | nindent 8 }}
    spec:
      {{- include "newswinnow.confinedPod" 999 | nindent 6 }}
      nodeSelector: { kubernetes.io/arch: amd64 }
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      containers:
        - name: splash
          image: {{ quote .Values.splash.image }}
          args:
            - --disable-ui
            - --browser-engines=webkit
            - --allowed-schemes=http,https,data
            - --dont-log-args=lua_source,page
            - --maxrss=1500
          env:
            - { name: HOME, value: /tmp }
          ports:
            - { name: http, containerPort: 8050 }
          resources: {{- toYaml .Values.splash.resources | nindent 12 }}
          securityContext: {{- include "newswinnow.confinedContainer" . | nindent 12 }}
          startupProbe:
            httpGet: { path: /_ping, port: http }
            periodSeconds: 5
            failureThreshold: 24
          livenessProbe:
            # It has one thread, which a page's script can hold for good.
            httpGet: { path: /_ping, port: http }
            periodSeconds: 20
            timeoutSeconds: 15
---
apiVersion: v1
kind: Service
metadata: {{- include "newswinnow.metadata" $component | nindent 2 }}
spec:
  selector: {{- include "newswinnow.selector" $component | nindent 4 }}
  ports:
    - { name: http, port: 8050, targetPort: http }
{{- end }}
