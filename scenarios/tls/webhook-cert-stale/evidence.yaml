# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 63bc9422677b
  1.0.11: 75c9e31afb74
  1.1.18: 75c9e31afb74
  1.2.9: 75c9e31afb74
  1.3.9: 75c9e31afb74
  1.4.10: 75c9e31afb74
  1.5.9: 75c9e31afb74
  1.6.10: 75c9e31afb74
  1.7.13: 75c9e31afb74
  1.8.16: 75c9e31afb74
  1.9.11: 75c9e31afb74
  2.0.3: 75c9e31afb74
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - e51484a96abf
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 75c9e31afb74
    kubernetes: 1.34.3
    remedies:
      Bring webhook-cert-manager back:
        counterCases:
        - needs: webhook-cert-manager is scaled to zero
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 146
        printed: 0bdcdf5e9528
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
