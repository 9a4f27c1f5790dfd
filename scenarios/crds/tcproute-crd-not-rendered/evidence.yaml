# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: af6ef7583872
  1.3.9: af6ef7583872
  1.4.10: af6ef7583872
  1.5.9: af6ef7583872
  1.6.10: af6ef7583872
  1.7.13: af6ef7583872
  1.9.11: af6ef7583872
proven:
  1.4.4:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: ab1bfe07a9f8
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.4.5:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: af6ef7583872
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
