# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.2.9: 0216aca7e32d
  1.3.9: 0216aca7e32d
  1.4.10: 0216aca7e32d
  1.5.9: 0216aca7e32d
  1.6.10: 0216aca7e32d
  1.7.13: 0216aca7e32d
  1.8.16: bb758211a0dc
  1.9.11: 0216aca7e32d
  2.0.3: bb758211a0dc
proven:
  1.9.11:
    asPrinted: true
    confirmed:
    - 8c54da816616
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 0216aca7e32d
    kubernetes: 1.34.3
    remedies:
      Remove the annotation from the Gateway:
        harm:
          leaderlessSeconds: 0
          sent: 15
        printed: e7b8e3e5242a
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
