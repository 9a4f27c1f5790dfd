# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 3b5058114259
  1.0.11: 3b5058114259
  1.1.18: 3b5058114259
  1.2.9: 3b5058114259
  1.3.9: 3b5058114259
  1.4.10: 3b5058114259
  1.5.9: 3b5058114259
  1.6.10: 3b5058114259
  1.7.13: 3b5058114259
  1.8.16: 3b5058114259
  1.9.11: 3b5058114259
  2.0.3: 3b5058114259
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 3b5058114259
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 3b5058114259
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-27"
    fingerprint: 3b5058114259
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 3b5058114259
    kubernetes: 1.34.3
