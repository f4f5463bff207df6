{{- $component := list . "web" -}}
apiVersion: v1
kind: Service
metadata: {{- include "newswinnow.metadata" $component | nindent 2 }}
spec:
  selector: {{- include "newswinnow.selector" $component | nindent 4 }}
  ports:
    - { name: http, port: 8000, targetPort: http }
{{- if .Values.ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "newswinnow.metadata" $component | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .Values.ingress.host }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .Values.ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ .Release.Name }}-web, port: { name: http } }
{{- end }}
