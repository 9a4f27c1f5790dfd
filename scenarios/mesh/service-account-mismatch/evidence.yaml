# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: ade18a8b2135
  1.0.11: 36be8dcb1eec
  1.1.18: 36be8dcb1eec
  1.2.9: 36be8dcb1eec
  1.3.9: 36be8dcb1eec
  1.4.10: 36be8dcb1eec
  1.5.9: 36be8dcb1eec
  1.6.10: 36be8dcb1eec
  1.7.13: 36be8dcb1eec
  1.8.16: 36be8dcb1eec
  1.9.11: 36be8dcb1eec
  2.0.3: 36be8dcb1eec
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/envoy:1.36.2
    fingerprint: ade18a8b2135
    kubernetes: 1.34.3
    remedies:
      Name the account after the Service:
        printed: 496ce88b39ea
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 36be8dcb1eec
    kubernetes: 1.34.3
    remedies:
      Name the account after the Service:
        printed: 496ce88b39ea
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - f57395271b9e
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 36be8dcb1eec
    kubernetes: 1.34.3
    remedies:
      Name the account after the Service:
        harm:
          leaderlessSeconds: 0
          sent: 22
        printed: 496ce88b39ea
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
