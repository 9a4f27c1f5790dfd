# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 098d506e8e78
  1.0.11: 3612f41abfde
  1.1.18: 3612f41abfde
  1.2.9: 3612f41abfde
  1.3.9: 3612f41abfde
  1.4.10: 3612f41abfde
  1.5.9: 3612f41abfde
  1.6.10: 3612f41abfde
  1.7.13: 3612f41abfde
  1.8.16: 3612f41abfde
  1.9.11: 3612f41abfde
  2.0.3: 3612f41abfde
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 696730dcb89b
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 098d506e8e78
    kubernetes: 1.34.3
    remedies:
      Declare the destination HTTP:
        harm:
          leaderlessSeconds: 0
          sent: 13
        printed: 6e7f270b84be
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
