# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 1979556667cc
  1.0.11: 6d67d59bd076
  1.1.18: 6d67d59bd076
  1.2.9: 6d67d59bd076
  1.3.9: 6d67d59bd076
  1.4.10: 6d67d59bd076
  1.5.9: 6d67d59bd076
  1.6.10: 6d67d59bd076
  1.7.13: 6d67d59bd076
  1.8.16: 6d67d59bd076
  1.9.11: 6d67d59bd076
  2.0.3: 6d67d59bd076
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 1979556667cc
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 6d67d59bd076
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 6d67d59bd076
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
