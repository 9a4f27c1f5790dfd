# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 4e63a9731194
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 4e63a9731194
    kubernetes: 1.34.3
    remedies:
      Attach a policy for the linked services to the gateway's role:
        harm:
          leaderlessSeconds: 0
          sent: 38
        printed: 7c2c350827b2
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
