# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.1.18: 54e80dcc2c6d
  1.2.9: 54e80dcc2c6d
  1.3.9: 54e80dcc2c6d
  1.4.10: 54e80dcc2c6d
  1.5.9: 54e80dcc2c6d
  1.6.10: 54e80dcc2c6d
  1.7.13: 54e80dcc2c6d
  1.8.16: 54e80dcc2c6d
  1.9.11: 54e80dcc2c6d
  2.0.3: 54e80dcc2c6d
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 54e80dcc2c6d
    kubernetes: 1.34.3
    remedies:
      Set externalServers.tlsServerName:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 113
        printed: e1b6fdddcb18
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
