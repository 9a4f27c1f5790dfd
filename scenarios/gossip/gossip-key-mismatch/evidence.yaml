# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 5f31fa4d2817
  1.0.11: 98cb265e2387
  1.1.18: 98cb265e2387
  1.2.9: 98cb265e2387
  1.3.9: 98cb265e2387
  1.4.10: 98cb265e2387
  1.5.9: 98cb265e2387
  1.6.10: 98cb265e2387
  1.7.13: 98cb265e2387
  1.8.16: 98cb265e2387
  1.9.11: 98cb265e2387
  2.0.3: 98cb265e2387
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - "930441162241"
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 79c7b112f165
    kubernetes: 1.34.3
    remedies:
      Add the new key to the servers' keyring, and switch to it:
        counterCases:
        - needs: every server is Ready
          state: node-drained
        harm:
          leaderlessSeconds: 0
          sent: 39
        printed: 4f4139fe562c
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - "930441162241"
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 5f31fa4d2817
    kubernetes: 1.34.3
    remedies:
      Add the new key to the servers' keyring, and switch to it:
        harm:
          leaderlessSeconds: 0
        printed: 4f4139fe562c
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 3c3bde33cc1c
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - "930441162241"
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 98cb265e2387
    kubernetes: 1.34.3
    remedies:
      Add the new key to the servers' keyring, and switch to it:
        harm:
          leaderlessSeconds: 0
        printed: 4f4139fe562c
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - "930441162241"
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 5f31fa4d2817
    kubernetes: 1.34.3
    remedies:
      Add the new key to the servers' keyring, and switch to it:
        harm:
          leaderlessSeconds: 0
        printed: 4f4139fe562c
