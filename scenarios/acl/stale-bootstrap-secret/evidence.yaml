# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 860904c491a9
  1.0.11: 85f0079dbaec
  1.1.18: 85f0079dbaec
  1.2.9: 85f0079dbaec
  1.3.9: 85f0079dbaec
  1.4.10: 85f0079dbaec
  1.5.9: 85f0079dbaec
  1.6.10: 85f0079dbaec
  1.7.13: 85f0079dbaec
  1.8.16: 85f0079dbaec
  1.9.11: 85f0079dbaec
  2.0.3: 85f0079dbaec
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 881f41a919f2
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 860904c491a9
    kubernetes: 1.34.3
    remedies:
      Set the leftover Secret aside, and run the ACL job again:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e6f1c90d2d38
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    confirmed:
    - 881f41a919f2
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 85f0079dbaec
    kubernetes: 1.34.3
    remedies:
      Set the leftover Secret aside, and run the ACL job again:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e6f1c90d2d38
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 881f41a919f2
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 85f0079dbaec
    kubernetes: 1.34.3
    remedies:
      Set the leftover Secret aside, and run the ACL job again:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: e6f1c90d2d38
    substituted:
      consul: standin/consul:1.13.9
