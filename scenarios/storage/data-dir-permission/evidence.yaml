# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 42eeb1d4b5b7
  1.0.11: 42eeb1d4b5b7
  1.1.18: 42eeb1d4b5b7
  1.2.9: 42eeb1d4b5b7
  1.3.9: 42eeb1d4b5b7
  1.4.10: 42eeb1d4b5b7
  1.5.9: 42eeb1d4b5b7
  1.6.10: 42eeb1d4b5b7
  1.7.13: 42eeb1d4b5b7
  1.8.16: 42eeb1d4b5b7
  1.9.11: 42eeb1d4b5b7
  2.0.3: 42eeb1d4b5b7
production:
  1.9.11:
    asPrinted: true
    confirmed:
    - b7c43c02d067
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 44de8571658c
    kubernetes: 1.34.3
    remedies:
      Give the directory to Consul's user:
        counterCases:
        - needs: some server is not Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 19
        printed: 473bf48c8d22
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - b7c43c02d067
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 42eeb1d4b5b7
    kubernetes: 1.34.3
    remedies:
      Give the directory to Consul's user:
        counterCases:
        - needs: some server is not Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: 473bf48c8d22
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-26"
    fingerprint: 42eeb1d4b5b7
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - b7c43c02d067
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 42eeb1d4b5b7
    kubernetes: 1.34.3
    remedies:
      Give the directory to Consul's user:
        counterCases:
        - needs: some server is not Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: 473bf48c8d22
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - b7c43c02d067
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: 42eeb1d4b5b7
    kubernetes: 1.34.3
    remedies:
      Give the directory to Consul's user:
        counterCases:
        - needs: some server is not Ready
          state: healthy
        harm:
          leaderlessSeconds: 0
        printed: 473bf48c8d22
