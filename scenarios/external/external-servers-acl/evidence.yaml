# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 19273998a1f7
  1.0.11: c40f572eaf77
  1.1.18: c40f572eaf77
  1.2.9: c40f572eaf77
  1.3.9: c40f572eaf77
  1.4.10: c40f572eaf77
  1.5.9: c40f572eaf77
  1.6.10: c40f572eaf77
  1.7.13: c40f572eaf77
  1.8.16: c40f572eaf77
  1.9.11: c40f572eaf77
  2.0.3: c40f572eaf77
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 010e3064f6f1
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 19273998a1f7
    kubernetes: 1.34.3
    remedies:
      Let the chart manage ACLs on the outside servers:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 60
        printed: 5d30f099b11e
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    confirmed:
    - 010e3064f6f1
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: c40f572eaf77
    kubernetes: 1.34.3
    remedies:
      Let the chart manage ACLs on the outside servers:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          failed: 2
          leaderlessSeconds: 0
          sent: 114
        printed: 37c8eedb08ec
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 010e3064f6f1
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: c40f572eaf77
    kubernetes: 1.34.3
    remedies:
      Let the chart manage ACLs on the outside servers:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 119
        printed: 37c8eedb08ec
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  minimal:
    asPrinted: true
    confirmed:
    - 010e3064f6f1
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: d1bd6dd572ac
    kubernetes: 1.34.3
    remedies:
      Let the chart manage ACLs on the outside servers:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 5d30f099b11e
