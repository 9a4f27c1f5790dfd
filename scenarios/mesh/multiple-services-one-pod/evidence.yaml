# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 2b9ea6b909f4
  1.0.11: 02d1ac603abd
  1.1.18: 02d1ac603abd
  1.2.9: 02d1ac603abd
  1.3.9: 02d1ac603abd
  1.4.10: 02d1ac603abd
  1.5.9: 02d1ac603abd
  1.6.10: 02d1ac603abd
  1.7.13: 02d1ac603abd
  1.8.16: 02d1ac603abd
  1.9.11: 02d1ac603abd
  2.0.3: 02d1ac603abd
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/envoy:1.36.2
    fingerprint: 2b9ea6b909f4
    kubernetes: 1.34.3
    remedies:
      Label the second Service with service-ignore:
        printed: fb1bf25d9bfa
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
    remedies:
      Label the second Service with service-ignore:
        printed: 8248f3222e86
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 558f65e099c8
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 02d1ac603abd
    kubernetes: 1.34.3
    remedies:
      Label the second Service with service-ignore:
        harm:
          leaderlessSeconds: 0
          sent: 43
        printed: 8248f3222e86
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
