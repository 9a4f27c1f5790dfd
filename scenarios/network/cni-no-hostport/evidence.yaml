# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 9bc56b052a40
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 94148fa6211b
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 9bc56b052a40
    kubernetes: 1.34.3
    remedies:
      Give the CNI hostPort support:
        harm:
          leaderlessSeconds: 0
          sent: 31
        printed: dd1769393e85
      Put the clients on the host's network, with cluster DNS:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
          sent: 31
        printed: c0d21bfb3c9b
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  minimal:
    asPrinted: true
    confirmed:
    - 94148fa6211b
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: 9bc56b052a40
    kubernetes: 1.34.3
    remedies:
      Give the CNI hostPort support:
        harm:
          leaderlessSeconds: 0
        printed: dd1769393e85
      Put the clients on the host's network, with cluster DNS:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: c0d21bfb3c9b
