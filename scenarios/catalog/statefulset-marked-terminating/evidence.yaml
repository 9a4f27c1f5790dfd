# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 83de3f122ab2
  1.1.18: 3c3f759f91e3
  1.2.9: 3c3f759f91e3
  1.3.9: 83de3f122ab2
  1.4.10: 83de3f122ab2
  1.5.9: 83de3f122ab2
  1.6.10: 83de3f122ab2
  1.7.13: 83de3f122ab2
  1.8.16: 83de3f122ab2
  1.9.11: 83de3f122ab2
  2.0.3: 83de3f122ab2
production:
  1.4.3:
    asPrinted: true
    confirmed:
    - 23efc1452b40
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: f060bc1d3097
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.4.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.4.1 and older than 1.4.4
          state: already-upgraded
        harm:
          leaderlessSeconds: 0
          sent: 89
        printed: 043a02533a79
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.4.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: e88bd605a129
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.4.4:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: e5fd3329a0a0
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.5.0:
    asPrinted: true
    confirmed:
    - 23efc1452b40
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9ce3d26de487
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.5.1:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.5.0 and older than 1.5.1
          state: already-upgraded
        harm:
          leaderlessSeconds: 11
          sent: 96
        printed: 2e9911aad4a8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
