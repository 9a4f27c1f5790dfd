# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
checked:
  0.49.8: 5dac5b8d9793
  1.0.11: 5dac5b8d9793
  1.1.18: 5dac5b8d9793
  1.2.9: 5dac5b8d9793
  1.3.9: 5dac5b8d9793
  1.4.10: 5dac5b8d9793
  1.5.9: 5dac5b8d9793
  1.6.10: 5dac5b8d9793
  1.7.13: 5dac5b8d9793
  1.8.16: 5dac5b8d9793
  1.9.11: 5dac5b8d9793
  2.0.3: 5dac5b8d9793
proven:
  2.0.3:
    asPrinted: true
    consul: 1.13.9
    date: "2026-12-29"
    fingerprint: 5dac5b8d9793
    kubernetes: 1.34.3
    substituted:
      consul: standin/consul:1.13.9
