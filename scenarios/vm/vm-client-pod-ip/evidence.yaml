# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: ef234b4f8363
  1.0.11: 4ee55fbffd29
  1.1.18: 4ee55fbffd29
  1.2.9: 4ee55fbffd29
  1.3.9: 4ee55fbffd29
  1.4.10: 4ee55fbffd29
  1.5.9: 4ee55fbffd29
  1.6.10: 4ee55fbffd29
  1.7.13: 4ee55fbffd29
  1.8.16: 4ee55fbffd29
  1.9.11: 4ee55fbffd29
  2.0.3: 4ee55fbffd29
production:
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 90042e97fa09
    kubernetes: 1.34.3
    remedies:
      Advertise the servers' node addresses:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        harm:
          leaderlessSeconds: 0
          sent: 98
        printed: 19688d41787a
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: ef234b4f8363
    kubernetes: 1.34.3
    remedies:
      Advertise node addresses, with the servers' gossip on 9301:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 85
        printed: 5898aa08c48e
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 4ee55fbffd29
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 4ee55fbffd29
    kubernetes: 1.34.3
    remedies:
      Advertise the servers' node addresses:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 13
        printed: 19688d41787a
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: c834760d5789
    kubernetes: 1.34.3
    remedies:
      Advertise node addresses, with the servers' gossip on 9301:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 26
        printed: 5898aa08c48e
