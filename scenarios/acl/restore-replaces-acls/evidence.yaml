# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 70ef8242209c
  1.1.18: 70ef8242209c
  1.2.9: 70ef8242209c
  1.3.9: 70ef8242209c
  1.4.10: 70ef8242209c
  1.5.9: 70ef8242209c
  1.6.10: 70ef8242209c
  1.7.13: 70ef8242209c
  1.8.16: 70ef8242209c
  1.9.11: 70ef8242209c
  2.0.3: 70ef8242209c
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 90a162a24024
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 70ef8242209c
    kubernetes: 1.34.3
    remedies:
      Put the old bootstrap token in the Secret, run a Helm upgrade, and restart the components:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: a7301f4ff435
    substituted:
      consul: standin/consul:1.13.9
