# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/envoy:1.36.2
    fingerprint: 0eaf9af27a59
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
