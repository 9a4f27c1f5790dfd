# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 1f07e9ad3747
  1.1.18: 9a4e4d62eb2d
  1.2.9: 9a4e4d62eb2d
  1.3.9: 9a4e4d62eb2d
  1.4.10: 9a4e4d62eb2d
  1.5.9: 9a4e4d62eb2d
  1.6.10: 9a4e4d62eb2d
  1.7.13: 9a4e4d62eb2d
  1.8.16: 9a4e4d62eb2d
  1.9.11: 9a4e4d62eb2d
  2.0.3: 9a4e4d62eb2d
production:
  1.4.0:
    asPrinted: true
    confirmed:
    - 6b07864c5485
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 81369da71433
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.4.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.4.0 and older than 1.4.1
          state: already-upgraded
        harm:
          leaderlessSeconds: 0
          sent: 154
        printed: 1fc620cfcd9f
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.4.0:
    asPrinted: true
    confirmed:
    - 6b07864c5485
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 5beae0769930
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.4.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.4.0 and older than 1.4.1
          state: already-upgraded
        harm:
          leaderlessSeconds: 12
          sent: 101
        printed: 1fc620cfcd9f
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.4.1:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9a4e4d62eb2d
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9a4e4d62eb2d
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
