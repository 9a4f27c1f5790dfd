# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 22f69b6e6176
  1.0.11: 22f69b6e6176
  1.1.18: 22f69b6e6176
  1.2.9: 22f69b6e6176
  1.3.9: 22f69b6e6176
  1.4.10: 22f69b6e6176
  1.5.9: 22f69b6e6176
  1.6.10: 22f69b6e6176
  1.7.13: 22f69b6e6176
  1.8.16: 22f69b6e6176
  1.9.11: 22f69b6e6176
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - eac3c77dc25b
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 22f69b6e6176
    kubernetes: 1.34.3
    remedies:
      List the application's port first:
        harm:
          leaderlessSeconds: 0
          sent: 28
        printed: fdc457b965e8
      Name the application's port in an annotation:
        harm:
          leaderlessSeconds: 0
          sent: 26
        printed: bc267df0c7b5
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
