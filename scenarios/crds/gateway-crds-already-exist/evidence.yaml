# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: 857cd3b552e7
  1.3.9: 857cd3b552e7
  1.4.10: 857cd3b552e7
  1.5.9: 857cd3b552e7
  1.6.10: 857cd3b552e7
  1.7.13: 857cd3b552e7
  1.8.16: 6ef9e4862cbb
  1.9.11: 857cd3b552e7
  2.0.3: 6ef9e4862cbb
proven:
  1.4.5:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 857cd3b552e7
    kubernetes: 1.34.3
    remedies:
      Let the chart install only the CRD that the standard set lacks:
        printed: d9e571b7f1e8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - f2dd86d946b6
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 6ef9e4862cbb
    kubernetes: 1.34.3
    remedies:
      Turn off installK8sNetworkingCRDs:
        harm:
          leaderlessSeconds: 0
          sent: 66
        printed: 08af1fd28e32
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
