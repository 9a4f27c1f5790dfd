# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 48a37e619b83
  1.0.11: 259e2139309a
  1.1.18: 259e2139309a
  1.2.9: 259e2139309a
  1.3.9: 259e2139309a
  1.4.10: 259e2139309a
  1.5.9: 259e2139309a
  1.6.10: 259e2139309a
  1.7.13: 259e2139309a
  1.8.16: 259e2139309a
  1.9.11: 259e2139309a
  2.0.3: 259e2139309a
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - 5da9c1dc3622
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: "673679620411"
    kubernetes: 1.34.3
    remedies:
      Turn the clients off:
        counterCases:
        - needs: a server claims port 8502 of its node
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: a server claims port 8502 of its node
          state: node-drained
        harm:
          leaderlessSeconds: 0
          sent: 66
        printed: 7ecaefe421f1
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 5da9c1dc3622
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 48a37e619b83
    kubernetes: 1.34.3
    remedies:
      Move the servers' gossip to 9301:
        counterCases:
        - needs: a server claims port 8301 of its node
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: ad24414f0370
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 259e2139309a
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 5da9c1dc3622
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 259e2139309a
    kubernetes: 1.34.3
    remedies:
      Turn the clients off:
        counterCases:
        - needs: a server claims port 8502 of its node
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 7ecaefe421f1
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 5da9c1dc3622
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 48a37e619b83
    kubernetes: 1.34.3
    remedies:
      Move the servers' gossip to 9301:
        counterCases:
        - needs: a server claims port 8301 of its node
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: ad24414f0370
