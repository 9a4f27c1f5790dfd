# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: c4b5237a8714
  1.1.18: c4b5237a8714
  1.2.9: c4b5237a8714
  1.3.9: c4b5237a8714
  1.4.10: c4b5237a8714
  1.5.9: c4b5237a8714
  1.6.10: 32ce90457f8d
  1.7.13: 32ce90457f8d
  1.8.16: 32ce90457f8d
  1.9.11: 32ce90457f8d
  2.0.3: 32ce90457f8d
proven:
  1.9.11:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: a8639f81b8f4
    kubernetes: 1.34.3
    remedies:
      Lengthen the sidecar's grace period:
        harm:
          leaderlessSeconds: 0
          sent: 120
        printed: c723426cb3c0
      Run the proxy as a native sidecar:
        harm:
          leaderlessSeconds: 0
          sent: 141
        printed: 9fe4a7dee6f5
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: a8639f81b8f4
    kubernetes: 1.34.3
    remedies:
      Lengthen the sidecar's grace period:
        harm:
          leaderlessSeconds: 0
          sent: 141
        printed: c723426cb3c0
      Run the proxy as a native sidecar:
        harm:
          leaderlessSeconds: 0
          sent: 138
        printed: 9fe4a7dee6f5
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
