# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: bfa90108a459
  1.0.11: bfa90108a459
  1.1.18: bfa90108a459
  1.2.9: bfa90108a459
  1.3.9: bfa90108a459
  1.4.10: bfa90108a459
  1.5.9: bfa90108a459
  1.6.10: bfa90108a459
  1.7.13: bfa90108a459
  1.8.16: bfa90108a459
  1.9.11: bfa90108a459
  2.0.3: bfa90108a459
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 271e0ee8cc1a
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: bfa90108a459
    kubernetes: 1.34.3
    remedies:
      Delete the Job and raise the limit:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 4b92f8a4e815
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    confirmed:
    - 271e0ee8cc1a
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: bfa90108a459
    kubernetes: 1.34.3
    remedies:
      Delete the Job and raise the limit:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 4b92f8a4e815
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 271e0ee8cc1a
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: bfa90108a459
    kubernetes: 1.34.3
    remedies:
      Delete the Job and raise the limit:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 4b92f8a4e815
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 271e0ee8cc1a
    consul: 1.13.9
    date: "2026-12-30"
    fingerprint: bfa90108a459
    kubernetes: 1.34.3
    remedies:
      Delete the Job and raise the limit:
        counterCases:
        - needs: the ACL job is there, and has not succeeded
          state: healthy
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        harm:
          leaderlessSeconds: 0
        printed: 4b92f8a4e815
