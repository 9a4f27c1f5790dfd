# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 14c071c82c00
  1.0.11: 14c071c82c00
  1.1.18: 14c071c82c00
  1.2.9: 14c071c82c00
  1.3.9: 14c071c82c00
  1.4.10: 14c071c82c00
  1.5.9: 14c071c82c00
  1.6.10: 14c071c82c00
  1.7.13: 14c071c82c00
  1.8.16: 14c071c82c00
  1.9.11: 14c071c82c00
  2.0.3: 14c071c82c00
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - 3bca69ed784f
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 14c071c82c00
    kubernetes: 1.34.3
    remedies:
      Recreate the pod:
        harm:
          leaderlessSeconds: 0
          sent: 22
        printed: 3a0518de4614
    substituted:
      consul: standin/consul:1.13.9
      control-plane: standin/control-plane-cni:1.9.11
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 3bca69ed784f
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 14c071c82c00
    kubernetes: 1.34.3
    remedies:
      Recreate the pod:
        harm:
          leaderlessSeconds: 0
          sent: 19
        printed: 3a0518de4614
    substituted:
      consul: standin/consul:1.13.9
      control-plane: standin/control-plane:2.0.3-cni
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
