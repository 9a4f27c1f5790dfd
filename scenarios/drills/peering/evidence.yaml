# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
drills:
  dialer-without-secret:
    0.49.8:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: 3c962ebb4e7d
  export-dropped:
    0.49.8:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: 52a8437a8c76
  peering-deleted-there:
    0.49.8:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: c93938c3785a
healthyLines:
- agent.client.serf.lan serf keyring is empty encryption not enabled
- agent.http request error acl support disabled
- agent.http request error errors occurred
- agent.http request error no known consul servers
- agent.server.serf.lan serf keyring is empty encryption not enabled
- failed to sync remote state no known consul servers
lines:
  peering-dialer-failing:
  - controller.peeringdialer reconciler error reconciler group reconciler kind peeringdialer
    spec.peer.secret does not exist
