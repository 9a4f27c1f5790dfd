# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: 812112c27b33
  1.1.18: 812112c27b33
  1.2.9: 812112c27b33
  1.3.9: 812112c27b33
  1.4.10: 812112c27b33
  1.5.9: 812112c27b33
  1.6.10: 812112c27b33
  1.7.13: 812112c27b33
  1.8.16: 812112c27b33
  1.9.11: 812112c27b33
  2.0.3: 812112c27b33
proven:
  2.0.3:
    asPrinted: true
    confirmed:
    - 3bbfbfa0d2d2
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 812112c27b33
    kubernetes: 1.34.3
    remedies:
      Remove the finalizers, and then install again:
        counterCases:
        - needs: no injector runs that would remove the finalizers itself
          state: healthy
        harm:
          leaderlessSeconds: 0
          sent: 60
        printed: 985106b531f6
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
