# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 5b6b96bd3178
  1.0.11: 5b6b96bd3178
  1.1.18: 5b6b96bd3178
  1.2.9: 5b6b96bd3178
  1.3.9: 5b6b96bd3178
  1.4.10: 5b6b96bd3178
  1.5.9: 5b6b96bd3178
  1.6.10: 5b6b96bd3178
  1.7.13: 5b6b96bd3178
  1.8.16: 5b6b96bd3178
  1.9.11: 5b6b96bd3178
  2.0.3: 5b6b96bd3178
proven:
  0.49.8:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/envoy:1.36.2
    fingerprint: 2b9ea6b909f4
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 02d1ac603abd
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    consul: 1.13.9
    date: "2026-12-26"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 02d1ac603abd
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
