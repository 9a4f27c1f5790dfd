# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 3e18a9b60eef
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
