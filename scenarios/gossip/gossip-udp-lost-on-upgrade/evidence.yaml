# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 6c33a3faec0b
  1.0.11: 4de2be20f903
  1.1.18: 4de2be20f903
  1.2.9: 4de2be20f903
  1.3.9: 4de2be20f903
  1.4.10: 4de2be20f903
  1.5.9: 4de2be20f903
  1.6.10: 4de2be20f903
  1.7.13: 4de2be20f903
  1.8.16: 4de2be20f903
  1.9.11: 4de2be20f903
  2.0.3: 4de2be20f903
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - 33ed05aa92e9
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 39982e8f5adc
    kubernetes: 1.34.3
    remedies:
      Upgrade with --force-replace:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        harm:
          leaderlessSeconds: 0
          sent: 110
        printed: 6a2f653baa4f
      Use server-side apply from the installation on:
        harm:
          leaderlessSeconds: 0
        printed: 11b24e04b995
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 33ed05aa92e9
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 6c33a3faec0b
    kubernetes: 1.34.3
    remedies:
      Upgrade with --force-replace:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 12
        printed: 6a2f653baa4f
      Use server-side apply from the installation on:
        harm:
          leaderlessSeconds: 0
        printed: 11b24e04b995
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 1a47d2e86283
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 33ed05aa92e9
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 4de2be20f903
    kubernetes: 1.34.3
    remedies:
      Upgrade with --force-replace:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 13
        printed: 6a2f653baa4f
      Use server-side apply from the installation on:
        harm:
          leaderlessSeconds: 0
        printed: 11b24e04b995
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 33ed05aa92e9
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: 6c33a3faec0b
    kubernetes: 1.34.3
    remedies:
      Upgrade with --force-replace:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 32
        printed: 6a2f653baa4f
      Use server-side apply from the installation on:
        harm:
          leaderlessSeconds: 0
        printed: 11b24e04b995
