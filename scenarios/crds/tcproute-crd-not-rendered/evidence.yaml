# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: af6ef7583872
  1.3.9: af6ef7583872
  1.4.10: af6ef7583872
  1.5.9: af6ef7583872
  1.6.10: af6ef7583872
  1.7.13: af6ef7583872
  1.9.11: af6ef7583872
production:
  1.4.4:
    asPrinted: true
    confirmed:
    - 4231ac7a62f3
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9c8a3f3ce8c3
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.4.6:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.4.0 and older than 1.4.5
          state: already-upgraded
        harm:
          leaderlessSeconds: 0
          sent: 76
        printed: 3c2caeedda1a
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.4.4:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: ab1bfe07a9f8
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.4.5:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: af6ef7583872
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.5.1:
    asPrinted: true
    confirmed:
    - 4231ac7a62f3
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 896f2d28f61b
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.5.3:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.5.0 and older than 1.5.3
          state: already-upgraded
        harm:
          leaderlessSeconds: 11
          sent: 63
        printed: 452840524b6e
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
