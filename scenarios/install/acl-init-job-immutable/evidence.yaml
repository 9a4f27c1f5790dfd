# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 273be4b4c04c
  1.1.18: 273be4b4c04c
  1.2.9: 273be4b4c04c
  1.3.9: 273be4b4c04c
  1.4.10: 273be4b4c04c
  1.5.9: 273be4b4c04c
  1.6.10: 273be4b4c04c
  1.7.13: 273be4b4c04c
  1.8.16: 273be4b4c04c
  1.9.11: 273be4b4c04c
  2.0.3: 273be4b4c04c
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - f154ff06e726
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 273be4b4c04c
    kubernetes: 1.34.3
    remedies:
      Delete the Job, and upgrade again:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: 99236162fd55
    substituted:
      consul: standin/consul:1.13.9
