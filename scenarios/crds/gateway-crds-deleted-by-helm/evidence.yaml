# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: cc84c4eaab16
  1.3.9: cc84c4eaab16
  1.4.10: cc84c4eaab16
  1.5.9: cc84c4eaab16
  1.6.10: cc84c4eaab16
  1.7.13: cc84c4eaab16
  1.8.16: a59dfba868d0
  1.9.11: cc84c4eaab16
  2.0.3: a59dfba868d0
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: a59dfba868d0
    kubernetes: 1.34.3
    remedies:
      Tell Helm to keep the CRDs, before the upgrade:
        harm:
          leaderlessSeconds: 0
        printed: d93506a215ad
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
