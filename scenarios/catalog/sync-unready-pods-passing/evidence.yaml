# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: f7767fb07242
  1.1.18: f7767fb07242
  1.2.9: 0774d6b26876
  1.3.9: 0774d6b26876
  1.4.10: 0774d6b26876
  1.5.9: 0774d6b26876
  1.6.10: 0774d6b26876
  1.7.13: 3b168c154da6
  1.8.16: 3b168c154da6
  1.9.11: 3b168c154da6
  2.0.3: 3b168c154da6
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 3b168c154da6
    kubernetes: 1.34.3
    remedies:
      Sync a ClusterIP Service:
        harm:
          leaderlessSeconds: 0
        printed: 43b1d895e60d
    substituted:
      consul: standin/consul:1.13.9
