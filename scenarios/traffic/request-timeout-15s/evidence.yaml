# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 0eaf9af27a59
  1.0.11: 295b3deff725
  1.1.18: 295b3deff725
  1.2.9: 295b3deff725
  1.3.9: 295b3deff725
  1.4.10: 295b3deff725
  1.5.9: 295b3deff725
  1.6.10: 295b3deff725
  1.7.13: 295b3deff725
  1.8.16: 295b3deff725
  1.9.11: 295b3deff725
  2.0.3: 295b3deff725
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - fc1ecd0fb620
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 0eaf9af27a59
    kubernetes: 1.34.3
    remedies:
      Raise the limit of both proxies:
        harm:
          leaderlessSeconds: 0
          sent: 143
        printed: 1f134c6d4311
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
