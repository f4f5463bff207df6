# Built from docker/Dockerfile and pushed to your registry, as in registry.example.org/newswinnow:0.1.0.
images:
  app: ""
  gpu: ""
imagePullSecrets: []

# The name of a Secret with NEWSWINNOW_DATABASE_URL, NEWSWINNOW_BROKER_URL and NEWSWINNOW_SEARCH_URL,
# and optionally NEWSWINNOW_SEARCH_API_KEY and NEWSWINNOW_SECRET_KEY.
existingSecret: ""

# Any setting of docs/settings.md that is no secret.
settings:
  log_format: json

# For every process but Splash: a model folder, encoders, or a CA file.
volumes: []
volumeMounts: []

web:
  replicas: 2
  args: [web, --host, 0.0.0.0]
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

scheduler:
  replicas: 1
  args: [scheduler]
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }

harvest:
  replicas: 2
  args: [worker, --queue, harvest]
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 2Gi }

# Each of the four also takes nodeSelector, tolerations, affinity and runtimeClassName.
detect:
  replicas: 1
  args: [worker, --queue, detect]
  gpu: true # each worker takes one nvidia.com/gpu, for the model large; with false, it runs the CPU image on any node
  resources:
    requests: { cpu: "1", memory: 2Gi }
    limits: { memory: 8Gi }

ingress:
  host: "" # an Ingress is made when this is set
  className: ""
  annotations: {}
  tlsSecret: ""

splash:
  # Turn it on only where the network plugin enforces NetworkPolicy: elsewhere, a page's scripts reach the cluster.
  enabled: false
  replicas: 1
  image: scrapinghub/splash:3.5
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 2Gi }
  # Where it may look names up. Add an ipBlock for a node-local DNS cache.
  dns:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: kube-system }
      podSelector:
        matchLabels: { k8s-app: kube-dns }
  # Refused besides the private ranges: the IPv4 ranges of your nodes, pods or services that are public ones.
  refusedNetworks: []
