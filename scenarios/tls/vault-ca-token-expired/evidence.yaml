# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: e8282a76589c
  1.1.18: e8282a76589c
  1.2.9: e8282a76589c
  1.3.9: e8282a76589c
  1.4.10: e8282a76589c
  1.5.9: e8282a76589c
  1.6.10: e8282a76589c
  1.7.13: e8282a76589c
  1.8.16: e8282a76589c
  1.9.11: e8282a76589c
  2.0.3: e8282a76589c
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - 30fc7db917ff
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: e8282a76589c
    kubernetes: 1.34.3
    remedies:
      Give Consul a new token through its API:
        harm:
          leaderlessSeconds: 0
          sent: 31
        printed: 64e35fc5e629
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    confirmed:
    - 30fc7db917ff
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: e8282a76589c
    kubernetes: 1.34.3
    remedies:
      Give Consul a new token through its API:
        harm:
          leaderlessSeconds: 0
          sent: 22
        printed: 64e35fc5e629
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
