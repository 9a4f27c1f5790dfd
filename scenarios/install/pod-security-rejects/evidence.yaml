# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 1c98c2786648
  1.1.18: 1c98c2786648
  1.2.9: 1c98c2786648
  1.3.9: 1c98c2786648
  1.4.10: 1c98c2786648
  1.5.9: 1c98c2786648
  1.6.10: 1c98c2786648
  1.7.13: 1c98c2786648
  1.8.16: 1c98c2786648
  1.9.11: 1c98c2786648
  2.0.3: 1c98c2786648
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 9e1e42bd406b
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 1c98c2786648
    kubernetes: 1.34.3
    remedies:
      Turn transparent proxy off for the application:
        harm:
          leaderlessSeconds: 0
          sent: 18
        printed: 43e99f589e9c
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
