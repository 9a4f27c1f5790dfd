# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  2.0.3: 2d6e12cead9e
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 2e85222e00cc
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 2d6e12cead9e
    kubernetes: 1.34.3
    remedies:
      Give each upstream a port:
        harm:
          leaderlessSeconds: 0
          sent: 23
        printed: c9177e1e9a99
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
