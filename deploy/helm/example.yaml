# helm install newswinnow deploy/helm/newswinnow --values deploy/helm/example.yaml
images:
  app: registry.example.org/newswinnow:0.1.0
  gpu: registry.example.org/newswinnow-gpu:0.1.0
existingSecret: newswinnow

settings:
  contact: desk@example.org
  reread_after: [1h, 12h]
  search_ca_file: /etc/search/ca.crt

volumes:
  - { name: search-ca, configMap: { name: search-ca } }
volumeMounts:
  - { name: search-ca, mountPath: /etc/search, readOnly: true }

detect:
  replicas: 2
  nodeSelector: { nvidia.com/gpu.present: "true" }

ingress:
  host: desk.example.org
  className: traefik
  tlsSecret: desk-tls

splash:
  enabled: true
