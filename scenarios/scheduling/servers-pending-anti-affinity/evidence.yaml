# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 4deaa5de11b1
  1.0.11: 4deaa5de11b1
  1.1.18: 4deaa5de11b1
  1.2.9: 4deaa5de11b1
  1.3.9: 4deaa5de11b1
  1.4.10: 4deaa5de11b1
  1.5.9: 4deaa5de11b1
  1.6.10: 4deaa5de11b1
  1.7.13: 4deaa5de11b1
  1.8.16: 4deaa5de11b1
  1.9.11: 4deaa5de11b1
  2.0.3: 4deaa5de11b1
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - 46bed21edb8e
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 6172d50a5516
    kubernetes: 1.34.3
    remedies:
      Drop the affinity:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: no server is Ready
          state: node-drained
        - needs: the servers have never had a leader
          state: servers-cut-off
        harm:
          leaderlessSeconds: 0
          sent: 81
        printed: fc7cc6c6daad
      Run no more servers than nodes:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: no server is Ready
          state: node-drained
        - needs: the servers have never had a leader
          state: servers-cut-off
        harm:
          leaderlessSeconds: 0
          sent: 64
        printed: 8ca2d9140c82
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 46bed21edb8e
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 4deaa5de11b1
    kubernetes: 1.34.3
    remedies:
      Drop the affinity:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: fc7cc6c6daad
      Run no more servers than nodes:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 8ca2d9140c82
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 5312f4f3b9f3
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 46bed21edb8e
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 4deaa5de11b1
    kubernetes: 1.34.3
    remedies:
      Drop the affinity:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: fc7cc6c6daad
      Run no more servers than nodes:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 8ca2d9140c82
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 46bed21edb8e
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 4deaa5de11b1
    kubernetes: 1.34.3
    remedies:
      Drop the affinity:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: fc7cc6c6daad
      Run no more servers than nodes:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 8ca2d9140c82
