# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 09e11041f700
  1.0.11: 1a47d2e86283
  1.1.18: 1a47d2e86283
  1.2.9: 1a47d2e86283
  1.3.9: 1a47d2e86283
  1.4.10: 1a47d2e86283
  1.5.9: 1a47d2e86283
  1.6.10: 1a47d2e86283
  1.7.13: 1a47d2e86283
  1.8.16: 1a47d2e86283
  1.9.11: 1a47d2e86283
  2.0.3: 1a47d2e86283
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 09e11041f700
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 1a47d2e86283
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 1a47d2e86283
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 340d8a04ba70
    kubernetes: 1.34.3
