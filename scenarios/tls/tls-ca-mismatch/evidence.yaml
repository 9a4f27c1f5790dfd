# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: e649f9eb0e1a
  1.0.11: e649f9eb0e1a
  1.1.18: e649f9eb0e1a
  1.2.9: e649f9eb0e1a
  1.3.9: e649f9eb0e1a
  1.4.10: e649f9eb0e1a
  1.5.9: e649f9eb0e1a
  1.6.10: e649f9eb0e1a
  1.7.13: e649f9eb0e1a
  1.8.16: e649f9eb0e1a
  1.9.11: e649f9eb0e1a
  2.0.3: e649f9eb0e1a
proven:
  0.49.8:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: e649f9eb0e1a
    kubernetes: 1.34.3
    remedies:
      Give the chart the servers' CA:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: dd9079b6498f
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: e649f9eb0e1a
    kubernetes: 1.34.3
    remedies:
      Give the chart the servers' CA:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: dd9079b6498f
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: e649f9eb0e1a
    kubernetes: 1.34.3
    remedies:
      Give the chart the servers' CA:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: dd9079b6498f
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: e649f9eb0e1a
    kubernetes: 1.34.3
    remedies:
      Give the chart the servers' CA:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: dd9079b6498f
