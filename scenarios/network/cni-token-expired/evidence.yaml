# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 487599af6cfa
  1.0.11: 487599af6cfa
  1.1.18: 487599af6cfa
  1.2.9: 487599af6cfa
  1.3.9: 487599af6cfa
  1.4.10: 487599af6cfa
  1.5.9: 487599af6cfa
  1.6.10: 487599af6cfa
  1.7.13: 487599af6cfa
  1.8.16: 487599af6cfa
  1.9.11: 487599af6cfa
  2.0.3: 487599af6cfa
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - cd1304039049
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 487599af6cfa
    kubernetes: 1.34.3
    remedies:
      Delete the installer's pod on each node that is affected:
        harm:
          leaderlessSeconds: 0
          sent: 19
        printed: 6663efb9d5e6
    substituted:
      consul: standin/consul:1.13.9
      control-plane: standin/control-plane-cni:1.9.11
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - cd1304039049
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 487599af6cfa
    kubernetes: 1.34.3
    remedies:
      Delete the installer's pod on each node that is affected:
        harm:
          leaderlessSeconds: 0
          sent: 21
        printed: 6663efb9d5e6
    substituted:
      consul: standin/consul:1.13.9
      control-plane: standin/control-plane:2.0.3-cni
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
