# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 9e849986d08e
  1.0.11: 9e849986d08e
  1.1.18: 9e849986d08e
  1.2.9: 9e849986d08e
  1.3.9: 9e849986d08e
  1.4.10: 9e849986d08e
  1.5.9: 9e849986d08e
  1.6.10: 9e849986d08e
  1.7.13: 9e849986d08e
  1.8.16: 9e849986d08e
  1.9.11: 9e849986d08e
  2.0.3: 9e849986d08e
proven:
  0.48.0:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: release-92d0bcd
    kubernetes: 1.34.3
  0.49.4:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: release-92d0bcd
    kubernetes: 1.34.3
  0.49.5:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: release-92d0bcd
    kubernetes: 1.34.3
  0.49.8:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: release-92d0bcd
    kubernetes: 1.34.3
  minimal:
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 83281b0df7db
    kubernetes: 1.34.3
