# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: f35d03210915
  1.0.11: f35d03210915
  1.1.18: f35d03210915
  1.2.9: f35d03210915
  1.3.9: f35d03210915
  1.4.10: f35d03210915
  1.5.9: f35d03210915
  1.6.10: f35d03210915
  1.7.13: f35d03210915
  1.8.16: f35d03210915
  1.9.11: f35d03210915
  2.0.3: f35d03210915
proven:
  0.49.8:
    asPrinted: true
    confirmed:
    - 046a9035d674
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: f35d03210915
    kubernetes: 1.34.3
    remedies:
      Forward the zone to the Service's cluster IP:
        harm:
          leaderlessSeconds: 0
        printed: 7c262ded5b43
    substituted:
      consul: repro-consul:1.13.9
  1.9.11:
    asPrinted: true
    confirmed:
    - 046a9035d674
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: f35d03210915
    kubernetes: 1.34.3
    remedies:
      Forward the zone to the Service's cluster IP:
        harm:
          leaderlessSeconds: 0
        printed: 7c262ded5b43
    substituted:
      consul: standin/consul:1.13.9
  2.0.3:
    asPrinted: true
    confirmed:
    - 046a9035d674
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: f35d03210915
    kubernetes: 1.34.3
    remedies:
      Forward the zone to the Service's cluster IP:
        harm:
          leaderlessSeconds: 0
        printed: 7c262ded5b43
    substituted:
      consul: standin/consul:1.13.9
  minimal:
    asPrinted: true
    confirmed:
    - 046a9035d674
    consul: 1.13.9
    date: "2026-12-31"
    fingerprint: f35d03210915
    kubernetes: 1.34.3
    remedies:
      Forward the zone to the Service's cluster IP:
        harm:
          leaderlessSeconds: 0
        printed: 7c262ded5b43
