# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 64ce37578d86
  1.0.11: 64ce37578d86
  1.1.18: 64ce37578d86
  1.2.9: 64ce37578d86
  1.3.9: 64ce37578d86
  1.4.10: 64ce37578d86
  1.5.9: 64ce37578d86
  1.6.10: 64ce37578d86
  1.7.13: 64ce37578d86
  1.8.16: 64ce37578d86
  1.9.11: 64ce37578d86
  2.0.3: 64ce37578d86
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 64ce37578d86
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 64ce37578d86
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    consul: 1.13.9
    date: "2026-12-27"
    fingerprint: 64ce37578d86
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    consul: 1.13.9
    date: "2026-12-25"
    fingerprint: 64ce37578d86
    kubernetes: 1.34.3
