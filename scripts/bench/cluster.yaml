# Cluster DNS that forwards nothing, and the server's volume.
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    cluster.local:53 {
        errors
        ready
        kubernetes {
            ttl 1
        }
    }
    .:53 {
        health
        template ANY ANY {
            rcode NXDOMAIN
        }
    }
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: bench}
spec:
  storageClassName: standard
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /var/bench}
