# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 2c4a71b60709
  1.1.18: 2c4a71b60709
  1.2.9: 2c4a71b60709
  1.3.9: 0e8c5a3fe603
  1.4.10: 0e8c5a3fe603
  1.5.9: 0e8c5a3fe603
  1.6.10: 0e8c5a3fe603
  1.7.13: 0e8c5a3fe603
  1.8.16: 0e8c5a3fe603
  1.9.11: 0e8c5a3fe603
  2.0.3: 0e8c5a3fe603
production:
  1.4.1:
    asPrinted: true
    confirmed:
    - 20d01303af27
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: b2dfb6b6721e
    kubernetes: 1.34.3
    remedies:
      Register the pod through a Service that has a cluster IP:
        harm:
          leaderlessSeconds: 0
          sent: 22
        printed: 22431e31413b
      Upgrade to chart 1.4.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.4.0 and older than 1.4.2
          state: already-upgraded
        harm:
          leaderlessSeconds: 0
          sent: 83
        printed: 81dd6fecc9d8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.4.1:
    asPrinted: true
    confirmed:
    - 20d01303af27
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 0c762bf1948a
    kubernetes: 1.34.3
    remedies:
      Register the pod through a Service that has a cluster IP:
        harm:
          leaderlessSeconds: 0
          sent: 22
        printed: 22431e31413b
      Upgrade to chart 1.4.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.4.0 and older than 1.4.2
          state: already-upgraded
        harm:
          leaderlessSeconds: 27
          sent: 73
        printed: 81dd6fecc9d8
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
