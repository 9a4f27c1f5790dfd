# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 9e849986d08e
  1.0.11: 9e849986d08e
  1.1.18: 9e849986d08e
  1.2.9: 9e849986d08e
  1.3.9: 9e849986d08e
  1.4.10: 9e849986d08e
  1.5.9: 9e849986d08e
  1.6.10: 9e849986d08e
  1.7.13: 9e849986d08e
  1.8.16: 9e849986d08e
  1.9.11: 9e849986d08e
  2.0.3: 9e849986d08e
production:
  0.49.4:
    asPrinted: true
    confirmed:
    - 9e0b8b95d1c2
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/envoy:1.36.2
    fingerprint: 5d0cb22bf683
    kubernetes: 1.34.3
    remedies:
      Restart the injector:
        harm:
          leaderlessSeconds: 0
          sent: 48
        printed: fab534f6d85a
      Upgrade to chart 0.49.5:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 0.42.0 and older than 0.49.5
          state: already-upgraded
        harm:
          failed: 77
          leaderlessSeconds: 75
          sent: 138
        printed: 30fe47ea0561
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
proven:
  0.48.0:
    asPrinted: true
    confirmed:
    - 9e0b8b95d1c2
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 92b090c65e8b
    kubernetes: 1.34.3
    remedies:
      Restart the injector:
        harm:
          leaderlessSeconds: 0
          sent: 42
        printed: fab534f6d85a
      Upgrade to chart 0.49.5:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 0.42.0 and older than 0.49.5
          state: already-upgraded
        harm:
          failed: 7
          leaderlessSeconds: 24
          sent: 72
        printed: 30fe47ea0561
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  0.49.4:
    asPrinted: true
    confirmed:
    - 9e0b8b95d1c2
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 92b090c65e8b
    kubernetes: 1.34.3
    remedies:
      Restart the injector:
        harm:
          leaderlessSeconds: 0
          sent: 42
        printed: fab534f6d85a
      Upgrade to chart 0.49.5:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 0.42.0 and older than 0.49.5
          state: already-upgraded
        harm:
          failed: 7
          leaderlessSeconds: 24
          sent: 73
        printed: 30fe47ea0561
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  0.49.5:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 9e849986d08e
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 9e849986d08e
    kubernetes: 1.34.3
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9e849986d08e
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 9e849986d08e
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  minimal:
    asPrinted: true
    confirmed:
    - 9e0b8b95d1c2
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: 83281b0df7db
    kubernetes: 1.34.3
    remedies:
      Remove the liveness probe:
        harm:
          leaderlessSeconds: 0
        printed: 66a8c785e6a8
      Restart the injector:
        harm:
          leaderlessSeconds: 0
        printed: fab534f6d85a
