# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
drills:
  plugin-token-ended:
    1.9.11:
      consul: 1.13.9
      date: "2026-12-30"
      fingerprint: 698834b14a24
    2.0.3:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: 698834b14a24
  pod-before-plugin:
    1.9.11:
      consul: 1.13.9
      date: "2026-12-30"
      fingerprint: c87a33f4ace8
    2.0.3:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: c87a33f4ace8
healthyLines:
- agent addrconn.createtransport failed to connect to err connection error desc transport
  error while dialing dial tcp operation was canceled reconnecting
- agent.http request error acl support disabled
- agent.http request error config entry not found for
- agent.http request error errors occurred
- agent.http request error rpc error code failedprecondition desc peering must be
  enabled to use this endpoint
- agent.server.serf.lan serf keyring is empty encryption not enabled
- connection error fetching supported dataplane features rpc error code unavailable
  desc connection error desc transport error while dialing dial tcp connect connection
  refused
lines:
  cni-rules-missing:
  - agent.proxycfg failed to handle update from watch error filling agent cache internal
    cache failure service not in agent state
  - controller.endpoints failed to add ip to virtual ip table failed to add ip for
    service to virtual ip table please upgrade consul to version
  - controller.endpoints failed to add ip to virtual ip table failed to add ip for
    service web to virtual ip table please upgrade consul to
  cni-token-refused:
  - agent.proxycfg failed to handle update from watch error filling agent cache internal
    cache failure service not in agent state
