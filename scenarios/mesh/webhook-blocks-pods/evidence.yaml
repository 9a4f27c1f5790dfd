# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: aa818f8cb015
  1.0.11: aa818f8cb015
  1.1.18: aa818f8cb015
  1.2.9: aa818f8cb015
  1.3.9: aa818f8cb015
  1.4.10: aa818f8cb015
  1.5.9: aa818f8cb015
  1.6.10: aa818f8cb015
  1.7.13: aa818f8cb015
  1.8.16: aa818f8cb015
  1.9.11: aa818f8cb015
  2.0.3: aa818f8cb015
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 127c24cf96d4
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: aa818f8cb015
    kubernetes: 1.34.3
    remedies:
      Bring the injector back:
        counterCases:
        - needs: the injector is scaled to zero
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 35
        printed: 24bb5594b795
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
  1.9.11:
    asPrinted: true
    confirmed:
    - 127c24cf96d4
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: aa818f8cb015
    kubernetes: 1.34.3
    remedies:
      Bring the injector back:
        counterCases:
        - needs: the injector is scaled to zero
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 103
        printed: 24bb5594b795
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 127c24cf96d4
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: aa818f8cb015
    kubernetes: 1.34.3
    remedies:
      Bring the injector back:
        counterCases:
        - needs: the injector is scaled to zero
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 118
        printed: 24bb5594b795
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
