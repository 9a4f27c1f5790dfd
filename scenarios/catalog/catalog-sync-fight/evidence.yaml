# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: ed8b89e517da
  1.1.18: ed8b89e517da
  1.2.9: ed8b89e517da
  1.3.9: ed8b89e517da
  1.4.10: ed8b89e517da
  1.5.9: ed8b89e517da
  1.6.10: ed8b89e517da
  1.7.13: ed8b89e517da
  1.8.16: ed8b89e517da
  1.9.11: ed8b89e517da
  2.0.3: ed8b89e517da
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: ed8b89e517da
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
