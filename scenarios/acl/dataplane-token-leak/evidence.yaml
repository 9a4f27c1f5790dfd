# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: dbc9c2cb8335
  1.1.18: dbc9c2cb8335
  1.2.9: dbc9c2cb8335
  1.3.9: dbc9c2cb8335
  1.4.10: dbc9c2cb8335
  1.5.9: dbc9c2cb8335
  1.6.10: dbc9c2cb8335
  1.7.13: dbc9c2cb8335
  1.8.16: dbc9c2cb8335
  1.9.11: dbc9c2cb8335
  2.0.3: dbc9c2cb8335
production:
  1.1.4:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9fd9b981e237
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.1.5, recreate the mesh pods, and delete the nameless tokens:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.1.3 and older than 1.1.5
          state: already-upgraded
        harm:
          leaderlessSeconds: 68
          sent: 157
        printed: c67d4057315f
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.1.4:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 916a20ddfd11
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.1.5:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: b4dc01f279ae
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.2.1:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: aa55655f6cf4
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.2.3, recreate the mesh pods, and delete the nameless tokens:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.2.1 and older than 1.2.2
          state: already-upgraded
        harm:
          leaderlessSeconds: 35
          sent: 107
        printed: 73812ba637d1
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
