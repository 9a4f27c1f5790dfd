# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 896a47e71fb2
  1.0.11: 896a47e71fb2
  1.1.18: 896a47e71fb2
  1.2.9: 896a47e71fb2
  1.3.9: 896a47e71fb2
  1.4.10: 896a47e71fb2
  1.5.9: 896a47e71fb2
  1.6.10: 896a47e71fb2
  1.7.13: 896a47e71fb2
  1.8.16: 896a47e71fb2
  1.9.11: 896a47e71fb2
  2.0.3: 896a47e71fb2
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - 90958c0ab48c
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 0732a79d8924
    kubernetes: 1.34.3
    remedies:
      Delete the StatefulSet and the Pending claims, and set server.storageClass:
        counterCases:
        - needs: every PersistentVolumeClaim of the servers is Pending (if only one
            is, that one needs a volume)
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every PersistentVolumeClaim of the servers is Pending (if only one
            is, that one needs a volume)
          state: node-drained
        harm:
          leaderlessSeconds: 0
          sent: 70
        printed: e37a45d7f01f
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 90958c0ab48c
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 896a47e71fb2
    kubernetes: 1.34.3
    remedies:
      Delete the StatefulSet and the Pending claims, and set server.storageClass:
        counterCases:
        - needs: every PersistentVolumeClaim of the servers is Pending (if only one
            is, that one needs a volume)
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e37a45d7f01f
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 64ce37578d86
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 90958c0ab48c
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 896a47e71fb2
    kubernetes: 1.34.3
    remedies:
      Delete the StatefulSet and the Pending claims, and set server.storageClass:
        counterCases:
        - needs: every PersistentVolumeClaim of the servers is Pending (if only one
            is, that one needs a volume)
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e37a45d7f01f
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 90958c0ab48c
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 896a47e71fb2
    kubernetes: 1.34.3
    remedies:
      Delete the StatefulSet and the Pending claims, and set server.storageClass:
        counterCases:
        - needs: every PersistentVolumeClaim of the servers is Pending (if only one
            is, that one needs a volume)
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e37a45d7f01f
