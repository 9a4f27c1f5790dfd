# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  1.0.11: de546c381a3e
  1.1.18: de546c381a3e
  1.2.9: de546c381a3e
  1.3.9: de546c381a3e
  1.4.10: de546c381a3e
  1.5.9: de546c381a3e
  1.6.10: de546c381a3e
  1.7.13: de546c381a3e
  1.8.16: de546c381a3e
  1.9.11: de546c381a3e
  2.0.3: de546c381a3e
production:
  1.1.3:
    asPrinted: true
    confirmed:
    - ad297f77df20
    consul: 1.13.9
    date: "2026-12-30"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 647e0f4cf319
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.1.4:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: every server is Ready
          state: node-drained
        - needs: the chart is at least 1.1.0 and older than 1.1.4
          state: already-upgraded
        harm:
          leaderlessSeconds: 92
          sent: 141
        printed: dd2334156eab
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
proven:
  1.1.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 03fe1db86931
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.1.4:
    consul: 1.13.9
    date: "2026-12-27"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: de546c381a3e
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
  1.2.0:
    asPrinted: true
    confirmed:
    - ad297f77df20
    consul: 1.13.9
    date: "2026-12-31"
    envoy: standin/dataplane:1.9.9-envoy-1.36.2
    fingerprint: 7c05b8e388ce
    kubernetes: 1.34.3
    remedies:
      Upgrade to chart 1.2.3:
        counterCases:
        - needs: no Helm revision is pending, and none has failed on another chart
            version (helm history shows them, and helm rollback ends both)
          state: helm-interrupted
        - needs: the chart is at least 1.2.0 and older than 1.2.1
          state: already-upgraded
        harm:
          leaderlessSeconds: 38
          sent: 84
        printed: a6ef8363269b
    substituted:
      consul: standin/consul:1.13.9
      envoy: standin/dataplane:1.9.9-envoy-1.36.2
