# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 1979556667cc
  1.0.11: 1979556667cc
  1.1.18: 1979556667cc
  1.2.9: 1979556667cc
  1.3.9: 1979556667cc
  1.4.10: 1979556667cc
  1.5.9: 1979556667cc
  1.6.10: 1979556667cc
  1.7.13: 1979556667cc
  1.8.16: 1979556667cc
  1.9.11: 1979556667cc
  2.0.3: 1979556667cc
proven:
  0.49.8:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: release-92d0bcd
    kubernetes: 1.34.3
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
