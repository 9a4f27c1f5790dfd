global:
  name: null
  image: example/consul:1
  imageK8S: example/control-plane:1
  imageEnvoy: example/envoy:1
  extraLabels: {}
server:
  replicas: 3
  annotations: null
  resources: {requests: {memory: 100Mi}}
  securityContext: {runAsUser: 100}
  limits: {requestLimits: {mode: disabled}}
  extraContainers: []
connectInject:
  enabled: false
