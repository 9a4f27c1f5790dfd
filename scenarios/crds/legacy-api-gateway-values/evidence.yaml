# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.5.9: 3e18a9b60eef
  1.6.10: 3e18a9b60eef
  1.7.13: 3e18a9b60eef
  1.8.16: 3e18a9b60eef
  1.9.11: 3e18a9b60eef
  2.0.3: 3e18a9b60eef
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 3e18a9b60eef
    kubernetes: 1.34.3
    remedies:
      Remove the block:
        harm:
          leaderlessSeconds: 0
        printed: d2e020c61120
    substituted:
      consul: standin/consul:1.13.9
