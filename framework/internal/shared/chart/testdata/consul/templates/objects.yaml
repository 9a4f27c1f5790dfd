{{- if lt (int .Values.server.replicas) 1 }}{{ fail "server.replicas must be positive" }}{{ end }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Values.fullnameOverride | default .Values.global.name }}-server
spec:
  replicas: {{ .Values.server.replicas }}
  template:
    spec:
      initContainers: {{ toJson .Values.server.extraContainers }}
      containers:
        - image: {{ .Values.global.image }}
---
# Only a comment.
---
apiVersion: {{ ternary "policy/v1" "policy/v1beta1" (.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget") }}
kind: PodDisruptionBudget
metadata:
  name: hook
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: v1
kind: Pod
metadata:
  name: test
  annotations: {helm.sh/hook: test-success}
spec:
  containers:
    - image: example/test:1
{{- if .Values.connectInject.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: injector
spec:
  template:
    spec:
      containers:
        - image: {{ .Values.global.imageK8S }}
          command:
            - sh
            - -c
            - |
              inject -envoy-image="{{ .Values.global.imageEnvoy }}" \
                -listen=:8080
{{- end }}
