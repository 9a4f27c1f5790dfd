# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 5006feb0c291
  1.0.11: 5006feb0c291
  1.1.18: 5006feb0c291
  1.2.9: 5006feb0c291
  1.3.9: 5006feb0c291
  1.4.10: 5006feb0c291
  1.5.9: 5006feb0c291
  1.6.10: 5006feb0c291
  1.7.13: 5006feb0c291
  1.8.16: 5006feb0c291
  1.9.11: 5006feb0c291
  2.0.3: 5006feb0c291
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - 53e6bd2ead41
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: ada13d39f0f5
    kubernetes: 1.34.3
    remedies:
      Make the last server the only voter:
        counterCases:
        - needs: no server is Ready
          state: healthy
        - needs: no server is Ready
          state: node-drained
        - needs: only one server still runs (if more do, look at the network between
            them first)
          state: servers-cut-off
        harm:
          leaderlessSeconds: 0
          sent: 69
        printed: cdecb571b6af
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 53e6bd2ead41
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 5006feb0c291
    kubernetes: 1.34.3
    remedies:
      Make the last server the only voter:
        counterCases:
        - needs: no server is Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: cdecb571b6af
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: b1d77578f1b0
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 53e6bd2ead41
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 5006feb0c291
    kubernetes: 1.34.3
    remedies:
      Make the last server the only voter:
        counterCases:
        - needs: no server is Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: cdecb571b6af
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 53e6bd2ead41
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 5006feb0c291
    kubernetes: 1.34.3
    remedies:
      Make the last server the only voter:
        counterCases:
        - needs: no server is Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: cdecb571b6af
