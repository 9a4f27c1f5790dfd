# Written by `reproduce evidence` and `reproduce check --record`. Do not edit.
drills:
  old-gateway-list:
    0.49.8:
      consul: 1.13.9
      date: "2026-12-30"
      fingerprint: 7fefc8f727a7
    2.0.3:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: 7fefc8f727a7
  primary-gateway-gone:
    0.49.8:
      consul: 1.13.9
      date: "2026-12-30"
      fingerprint: 4d93bb05ce99
    2.0.3:
      consul: 1.13.9
      date: "2026-12-31"
      fingerprint: 4d93bb05ce99
healthyLines:
- acl auth method login failed rpc error code unavailable desc connection error desc
  transport error while dialing dial tcp connect connection refused
- acl auth method login failed rpc error code unavailable desc name resolver error
  produced zero addresses
- agent addrconn.createtransport failed to connect to err connection error desc transport
  error while dialing dial tcp operation was canceled reconnecting
- agent.acl error resolving token error communicating with the acl datacenter no path
  to datacenter
- agent.client.serf.lan serf keyring is empty encryption not enabled
- agent.http request error acl not found
- agent.http request error acl not found auth method not found
- agent.http request error errors occurred
- agent.http request error permission denied
- agent.http request error permission denied token with accessorid lacks permission
  on
- agent.http request error rpc error code failedprecondition desc peering must be
  enabled to use this endpoint
- agent.server.connect error performing intention migration in secondary datacenter
  will retry no path to datacenter
- agent.server.serf.lan serf keyring is empty encryption not enabled
- connect.ca failed to initialize connect ca initialization will be deferred primary
  datacenter is unreachable
- connection error failed to discover consul server addresses failed to resolve dns
  name lookup on no such host
- connection error fetching supported dataplane features rpc error code permissiondenied
  desc permission denied token with accessorid lacks permission on any service
- connection error fetching supported dataplane features rpc error code unavailable
  desc connection error desc transport error while dialing dial tcp connect connection
  refused
- connection error rpc error code unavailable desc connection error desc transport
  error while dialing dial tcp connect connection refused
- connection error rpc error code unavailable desc name resolver error produced zero
  addresses
- failed to sync remote state no known consul servers
- failure calling to get datacenter get dial tcp lookup on no such host
- failure calling to get datacenter unexpected response code permission denied token
  with accessorid lacks permission on
- unable to login post dial tcp connect connection refused
- unable to login post dial tcp lookup on no such host
- unable to login unexpected response code acl not found auth method not found
- unable to login unexpected response code permission denied
- unable to read acl retrying unexpected response code acl not found
lines:
  acl-replication-failing:
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing dial tcp connect connection refused reconnecting
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing eof reconnecting
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing read tcp read connection reset by peer reconnecting
  - agent.client rpc failed to server rpc error making call rpc error getting client
    failed to get conn dial tcp connect connection refused
  - agent.client rpc failed to server rpc error making call rpc error getting client
    failed to get conn read tcp read connection reset by peer
  - agent.http request error rpc error getting client failed to get conn dial tcp
    connect connection refused
  - agent.http request error rpc error getting client failed to get conn read tcp
    read connection reset by peer
  - agent.server.memberlist.wan memberlist failed to send gossip to dial tcp connect
    connection refused
  datacenter-unreachable:
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing dial tcp connect connection refused reconnecting
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing eof reconnecting
  - agent addrconn.createtransport failed to connect to err connection error desc
    transport error while dialing read tcp read connection reset by peer reconnecting
  - agent.client rpc failed to server rpc error making call rpc error getting client
    failed to get conn dial tcp connect connection refused
  - agent.client rpc failed to server rpc error making call rpc error getting client
    failed to get conn read tcp read connection reset by peer
  - agent.http request error rpc error getting client failed to get conn dial tcp
    connect connection refused
  - agent.http request error rpc error getting client failed to get conn read tcp
    read connection reset by peer
  - agent.server.memberlist.wan memberlist failed to send gossip to dial tcp connect
    connection refused
