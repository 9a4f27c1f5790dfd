# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 86d6f5ffdb40
  1.0.11: 86d6f5ffdb40
  1.1.18: 86d6f5ffdb40
  1.2.9: 86d6f5ffdb40
  1.3.9: 86d6f5ffdb40
  1.4.10: 86d6f5ffdb40
  1.5.9: 86d6f5ffdb40
  1.6.10: 86d6f5ffdb40
  1.7.13: 86d6f5ffdb40
  1.8.16: 86d6f5ffdb40
  1.9.11: 86d6f5ffdb40
  2.0.3: 86d6f5ffdb40
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/envoy:1.36.2
    fingerprint: 86d6f5ffdb40
    kubernetes: 1.34.3
    remedies:
      Add a Service that selects the pod:
        printed: d56cca5694c8
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 86d6f5ffdb40
    kubernetes: 1.34.3
    remedies:
      Add a Service that selects the pod:
        printed: d56cca5694c8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 817f89c3ed7e
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 86d6f5ffdb40
    kubernetes: 1.34.3
    remedies:
      Add a Service that selects the pod:
        harm:
          leaderlessSeconds: 0
          sent: 19
        printed: d56cca5694c8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
