apiVersion: v2
name: consul
version: 0.1.0
kubeVersion: ">=1.21.0-0"
