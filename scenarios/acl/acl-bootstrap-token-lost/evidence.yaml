# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 96e507ab05a1
  1.0.11: 96e507ab05a1
  1.1.18: 576f34f0b4d7
  1.2.9: 576f34f0b4d7
  1.3.9: 576f34f0b4d7
  1.4.10: 576f34f0b4d7
  1.5.9: 576f34f0b4d7
  1.6.10: 576f34f0b4d7
  1.7.13: 576f34f0b4d7
  1.8.16: 576f34f0b4d7
  1.9.11: 576f34f0b4d7
  2.0.3: 576f34f0b4d7
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 96e507ab05a1
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 576f34f0b4d7
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 576f34f0b4d7
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
