# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 05916a665fd0
  1.0.11: 05916a665fd0
  1.1.18: 05916a665fd0
  1.2.9: 05916a665fd0
  1.3.9: 05916a665fd0
  1.4.10: 05916a665fd0
  1.5.9: 05916a665fd0
  1.6.10: 05916a665fd0
  1.7.13: 05916a665fd0
  1.8.16: 05916a665fd0
  1.9.11: 05916a665fd0
  2.0.3: 05916a665fd0
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - faf1facbe72b
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 05916a665fd0
    kubernetes: 1.34.3
    remedies:
      Expose the clients' gossip ports:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 35384bdfd0b7
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    confirmed:
    - faf1facbe72b
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 05916a665fd0
    kubernetes: 1.34.3
    remedies:
      Expose the clients' gossip ports:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 35384bdfd0b7
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - faf1facbe72b
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 05916a665fd0
    kubernetes: 1.34.3
    remedies:
      Expose the clients' gossip ports:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 35384bdfd0b7
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - faf1facbe72b
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 05916a665fd0
    kubernetes: 1.34.3
    remedies:
      Expose the clients' gossip ports:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 35384bdfd0b7
