# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.1.18: 2f190c8a5fdc
  1.2.9: 2f190c8a5fdc
  1.3.9: 2f190c8a5fdc
  1.4.10: 2f190c8a5fdc
  1.5.9: 2f190c8a5fdc
  1.6.10: 2f190c8a5fdc
  1.7.13: 2f190c8a5fdc
  1.8.16: 2f190c8a5fdc
  1.9.11: 2f190c8a5fdc
  2.0.3: 2f190c8a5fdc
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - d78563fee95f
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 2f190c8a5fdc
    kubernetes: 1.34.3
    remedies:
      Open the gRPC port, with TLS if the chart has it:
        harm:
          leaderlessSeconds: 2
          sent: 119
        printed: a21edbe4405c
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
