# yaml-language-server: $schema=../../../docs/scenario.schema.json
formatVersion: 1
id: gossip-key-mismatch
title: A changed gossip key splits the cluster, because servers keep their saved keyring
topic: Gossip
nature: misconfiguration
story: After the gossip key's Secret has changed, clients cannot join, and the servers log `No installed keys could decrypt the message`.
cause: |
  An agent uses the configured key only on its first start. It then saves a keyring in its data directory, which wins
  over the setting. Clients have no lasting data directory and take the new key; servers keep the old one.
confirm:
  - run: kubectl -n ((namespace)) logs ((prefix))-server-0 | grep -i keyring
    shows: A warning that a keyring exists although an encrypt key is given.
sources:
  - https://github.com/hashicorp/consul/issues/8129
  - https://github.com/hashicorp/consul/issues/719
charts:
  default: 0.49.8
  applies: minimal || >=0.42.0
  why: It is written for the names and values of charts from 0.42.0 on.

lab:
  values:
    global: {gossipEncryption: {secretName: gossip, secretKey: key}}
    client: {enabled: true}
    connectInject: {enabled: false}
  before:
    - secret: {name: gossip, data: {key: ((gossip-key:old))}}

fault:
  kind: state
  do:
    - secret: {name: gossip, data: {key: ((gossip-key:new))}}
    - deletePods: component=client
  landed:
    - command: {pods: component=client, run: "grep -qF '((gossip-key:new))' /consul/data/serf/local.keyring && echo the client has the new key"}
  recreate:
    - {when: minimal || <1.0.0, deletePods: "component in (server, client)"}
    # From 1.0 a server leaves as it stops. A client that starts meanwhile can join that one, and is then left with none.
    - {when: ">=1.0.0", restart: statefulset/((prefix))-server}
    - {when: ">=1.0.0", deletePods: component=client}
symptom:
  - log: {pods: component=server, signature: cannot-decrypt, times: 2}
healthy:
  - pod: {pods: component=client, condition: Ready}
  - consul: {pods: component=client, get: nodes, expect: size(it) == 2}

detect:
  - log: {pods: component=server, signature: cannot-decrypt, times: 2}
  - anyOf:
      - pod: {pods: component=client, lacks: Ready}
      - pod: {pods: component=server, lacks: Ready}

signatures:
  cannot-decrypt:
    match: '[Nn]o installed keys could decrypt the message'
    strength: strong
    message: 'No installed keys could decrypt the message'
    with: '(?i:consul)|agent\.(?:client|server)|\(LAN\)|:[89]30[12]\b'
    doubt: 'nomad(?:\.memberlist)?: memberlist'
  one-side-unencrypted:
    match: '[Ee]ncryption is configured but remote state is not encrypted|[Rr]emote state is encrypted and encryption is not configured'
    strength: strong
    message: 'Remote state is encrypted and encryption is not configured'
    reported: true
    with: '(?i:consul)|agent\.(?:client|server)|\(LAN\)|:[89]30[12]\b'
    doubt: 'nomad(?:\.memberlist)?: memberlist'

remedies:
  - name: Restart the servers with the new key
    claim: no-effect
    why: The saved keyring overrides the setting.
    do:
      - restart: statefulset/((prefix))-server
  - name: Remove the servers' saved keyrings, and restart them
    claim: fix
    why: |
      The Raft data stays. To change a key without an outage next time, use `consul keyring`
      to install, use and remove keys, and then update the Secret.
    do:
      - exec: {pods: component=server, each: true, run: rm /consul/data/serf/local.keyring /consul/data/serf/remote.keyring}
      - restart: statefulset/((prefix))-server
