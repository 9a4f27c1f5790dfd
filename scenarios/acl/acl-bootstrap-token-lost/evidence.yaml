# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 96e507ab05a1
  1.0.11: 96e507ab05a1
  1.1.18: 576f34f0b4d7
  1.2.9: 576f34f0b4d7
  1.3.9: 576f34f0b4d7
  1.4.10: 576f34f0b4d7
  1.5.9: 576f34f0b4d7
  1.6.10: 576f34f0b4d7
  1.7.13: 576f34f0b4d7
  1.8.16: 576f34f0b4d7
  1.9.11: 576f34f0b4d7
  2.0.3: 576f34f0b4d7
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - cc5c50b207d7
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 986fe4840a98
    kubernetes: 1.34.3
    remedies:
      Put another management token in the Secret:
        counterCases:
        - needs: the Secret mesh-consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 79
        printed: bb7f8f7616cd
      Reset the bootstrap, if no management token is left:
        counterCases:
        - needs: the Secret mesh-consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 75
        printed: 1d70fde43674
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - cc5c50b207d7
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 96e507ab05a1
    kubernetes: 1.34.3
    remedies:
      Put another management token in the Secret:
        counterCases:
        - needs: the Secret consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: bb7f8f7616cd
      Reset the bootstrap, if no management token is left:
        counterCases:
        - needs: the Secret consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 1d70fde43674
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 576f34f0b4d7
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - cc5c50b207d7
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 576f34f0b4d7
    kubernetes: 1.34.3
    remedies:
      Put another management token in the Secret:
        counterCases:
        - needs: the Secret consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: bb7f8f7616cd
      Reset the bootstrap, if no management token is left:
        counterCases:
        - needs: the Secret consul-bootstrap-acl-token is gone
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 1d70fde43674
    substituted:
      consul: standin/consul:1.13.9
