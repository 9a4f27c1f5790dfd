# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: f7a76a7a9b08
  1.3.9: f7a76a7a9b08
  1.4.10: f7a76a7a9b08
  1.5.9: f7a76a7a9b08
  1.6.10: f7a76a7a9b08
  1.7.13: f7a76a7a9b08
  1.8.16: f7a76a7a9b08
  1.9.11: f7a76a7a9b08
  2.0.3: f7a76a7a9b08
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - 6280f5386014
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: f7a76a7a9b08
    kubernetes: 1.34.3
    remedies:
      Raise the injector's memory limit:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 60
        printed: cb29b57e4d01
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 6280f5386014
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: f7a76a7a9b08
    kubernetes: 1.34.3
    remedies:
      Raise the injector's memory limit:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 66
        printed: cb29b57e4d01
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
