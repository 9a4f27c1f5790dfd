# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.1.18: f38adba599bc
  1.2.9: f38adba599bc
  1.3.9: f38adba599bc
  1.4.10: f38adba599bc
  1.5.9: f38adba599bc
  1.6.10: f38adba599bc
  1.7.13: f38adba599bc
  1.8.16: f38adba599bc
  1.9.11: f38adba599bc
  2.0.3: f38adba599bc
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: f38adba599bc
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
