apiVersion: v1
kind: ServiceAccount
metadata: {name: APP}
---
apiVersion: v1
kind: Service
metadata: {name: APP}
spec:
  selector: {app: APP}
  ports: [{port: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: APP}
spec:
  selector:
    matchLabels: {app: APP}
  template:
    metadata:
      labels: {app: APP}
      annotations: {consul.hashicorp.com/connect-inject: "true"}
    spec:
      serviceAccountName: APP
      terminationGracePeriodSeconds: 1
      containers:
        - {name: app, image: "IMAGE", command: [sleep, "86400"], ports: [{containerPort: 8080}]}
      # minimal only
      volumes: [{name: scripts, configMap: {name: consul-scripts}}]
      initContainers:
        - name: consul-connect-inject-init
          image: "IMAGE"
          command: [sh, /scripts/connect-init.sh, APP]
          volumeMounts: [{name: scripts, mountPath: /scripts}]
          env: [{name: HOST_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}]
