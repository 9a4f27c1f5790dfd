# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: 8a48c9e51c5f
  1.3.9: 8a48c9e51c5f
  1.4.10: 8a48c9e51c5f
  1.5.9: 8a48c9e51c5f
  1.6.10: 8a48c9e51c5f
  1.7.13: 8a48c9e51c5f
  1.9.11: 8a48c9e51c5f
proven:
  1.4.6:
    asPrinted: true
    confirmed:
    - 07e5cfc3d49e
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 8a48c9e51c5f
    kubernetes: 1.34.3
    remedies:
      Let the chart install the CRDs:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 60
        printed: 67195e1b7b47
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.9.11:
    asPrinted: true
    confirmed:
    - 07e5cfc3d49e
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 8a48c9e51c5f
    kubernetes: 1.34.3
    remedies:
      Let the chart install the CRDs:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 65
        printed: 67195e1b7b47
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
