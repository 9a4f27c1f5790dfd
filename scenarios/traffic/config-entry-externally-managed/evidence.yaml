# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 62e0e7eb16f7
  1.0.11: 5c477eb961f9
  1.1.18: 5c477eb961f9
  1.2.9: 5c477eb961f9
  1.3.9: 5c477eb961f9
  1.4.10: 5c477eb961f9
  1.5.9: 5c477eb961f9
  1.6.10: 5c477eb961f9
  1.7.13: 5c477eb961f9
  1.8.16: 5c477eb961f9
  1.9.11: 5c477eb961f9
  2.0.3: 5c477eb961f9
proven:
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 5c477eb961f9
    kubernetes: 1.34.3
    remedies:
      Migrate the entry, and then change it:
        printed: 7b8b352449a1
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 46849f5a71f2
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 5c477eb961f9
    kubernetes: 1.34.3
    remedies:
      Migrate the entry, and then change it:
        harm:
          leaderlessSeconds: 0
          sent: 14
        printed: 7b8b352449a1
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
