# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: b1d77578f1b0
  1.0.11: b1d77578f1b0
  1.1.18: b1d77578f1b0
  1.2.9: b1d77578f1b0
  1.3.9: b1d77578f1b0
  1.4.10: b1d77578f1b0
  1.5.9: b1d77578f1b0
  1.6.10: b1d77578f1b0
  1.7.13: b1d77578f1b0
  1.8.16: b1d77578f1b0
  1.9.11: b1d77578f1b0
  2.0.3: b1d77578f1b0
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: b1d77578f1b0
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: b1d77578f1b0
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-27"
    fingerprint: b1d77578f1b0
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: b1d77578f1b0
    kubernetes: 1.34.3
