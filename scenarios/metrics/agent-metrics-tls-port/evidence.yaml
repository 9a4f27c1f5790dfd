# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 75fc1d456b0f
  1.0.11: 032ce9ed2f66
  1.1.18: 032ce9ed2f66
  1.2.9: 032ce9ed2f66
  1.3.9: 032ce9ed2f66
  1.4.10: 032ce9ed2f66
  1.5.9: 032ce9ed2f66
  1.6.10: 032ce9ed2f66
  1.7.13: 032ce9ed2f66
  1.8.16: 032ce9ed2f66
  1.9.11: 032ce9ed2f66
  2.0.3: 032ce9ed2f66
proven:
  1.1.4:
    asPrinted: true
    confirmed:
    - 4490b56d846b
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: eedfeb144786
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.1.5:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.1.0 and older than 1.1.5
          state: already-upgraded
        harm:
          leaderlessSeconds: 16
        printed: 8994a45574ef
    substituted:
      consul: standin/consul:1.13.9
  1.2.1:
    asPrinted: true
    confirmed:
    - 4490b56d846b
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 416885d576d5
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.2.3:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.2.0 and older than 1.2.2
          state: already-upgraded
        harm:
          leaderlessSeconds: 14
        printed: 3ce9c3823c44
    substituted:
      consul: standin/consul:1.13.9
