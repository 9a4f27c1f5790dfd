# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 09167695a147
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 0f04882fba96
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/envoy:1.36.2
    fingerprint: 09167695a147
    kubernetes: 1.34.3
    remedies:
      Send calls for other datacenters through the local mesh gateway:
        counterCases:
        - needs: there is no ProxyDefaults resource yet
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 24
        printed: 5359bffaf533
    substituted:
      consul: repro-consul:1.13.9
      envoy: standin/envoy:1.36.2
