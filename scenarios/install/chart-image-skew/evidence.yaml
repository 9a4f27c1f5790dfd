# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.9.11: 97cfbee3fc7d
  2.0.3: 97cfbee3fc7d
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 82d1a9b2ec37
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 97cfbee3fc7d
    kubernetes: 1.34.3
    remedies:
      Stop pinning the image:
        harm:
          leaderlessSeconds: 51
          sent: 57
        printed: 146de4cfbebb
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
