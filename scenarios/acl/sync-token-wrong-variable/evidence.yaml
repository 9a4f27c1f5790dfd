# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 36c1853162a2
  1.1.18: 36c1853162a2
  1.2.9: 36c1853162a2
  1.3.9: 36c1853162a2
  1.4.10: 36c1853162a2
  1.5.9: 36c1853162a2
  1.6.10: 36c1853162a2
  1.7.13: 36c1853162a2
  1.8.16: 36c1853162a2
  1.9.11: 36c1853162a2
  2.0.3: 36c1853162a2
proven:
  1.1.1:
    asPrinted: true
    confirmed:
    - 325d16f55faa
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: b5f8009e0b47
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.1.5:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.0.0 and older than 1.1.5
          state: already-upgraded
        harm:
          leaderlessSeconds: 0
        printed: 9d4819ae8ee0
    substituted:
      consul: standin/consul:1.13.9
