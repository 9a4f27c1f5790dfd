# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 567d7041997b
  1.1.18: 567d7041997b
  1.2.9: 567d7041997b
  1.3.9: 567d7041997b
  1.4.10: 567d7041997b
  1.5.9: 567d7041997b
  1.6.10: 567d7041997b
  1.7.13: 567d7041997b
  1.8.16: 567d7041997b
  1.9.11: 567d7041997b
  2.0.3: 567d7041997b
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 8510e8f19f9f
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 567d7041997b
    kubernetes: 1.34.3
    remedies:
      Run a Helm upgrade:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 52
        printed: 26bb18b25c57
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
