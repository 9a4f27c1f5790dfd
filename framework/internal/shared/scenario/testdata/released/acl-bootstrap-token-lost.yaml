# yaml-language-server: $schema=../../../docs/scenario.schema.json
formatVersion: 1
id: acl-bootstrap-token-lost
title: Upgrades fail because the bootstrap token's Secret is gone
topic: ACLs
nature: misconfiguration
story: |
  Every upgrade hangs or fails. The ACL job says `ACLs already bootstrapped but` that it has no token, and the servers
  log `ACL bootstrap no longer allowed`.
cause: |
  The job runs on each upgrade, with the token in the Secret `consul-bootstrap-acl-token`. Without the Secret it tries
  to bootstrap again, which servers that have kept their data refuse.
confirm:
  - run: kubectl get secret/consul-bootstrap-acl-token pvc/data-default-consul-server-0
    shows: An old claim, and no Secret.
sources:
  - https://github.com/hashicorp/consul-helm/issues/198
  - https://github.com/hashicorp/consul-helm/issues/445
charts:
  default: 0.49.8
  applies: ">=0.42.0"
  why: It needs the real control plane, and the names and values of charts from 0.42.0 on.
  proven: [0.49.8]
  checked: [1.0.11, 1.1.18, 1.2.9, 1.3.9, 1.4.10, 1.5.9, 1.6.10, 1.7.13, 1.8.16, 1.9.11, 2.0.3]

lab:
  values:
    global: {acls: {manageSystemACLs: true}}
    client: {enabled: false}
    connectInject: {enabled: false}
  after:
    - exec:
        pods: component=server
        run: |
          export CONSUL_HTTP_TOKEN='((secret:consul-bootstrap-acl-token/token))'
          consul kv put before-the-loss intact
          consul acl token create -policy-name global-management -secret '((token:management))'

fault:
  kind: state
  do:
    - delete: secret/consul-bootstrap-acl-token
  landed:
    - object: {of: secret, expect: it.metadata.name != 'consul-bootstrap-acl-token', show: "{.metadata.name} is not the bootstrap token"}
  recreate:
    - restart: statefulset/consul-server
trigger:
  # When Helm gives up on the clean-up hook, the last job stays even if it succeeds, and an upgrade would run no new one.
  - exec: {node: control-plane, run: kubectl delete job consul-server-acl-init --ignore-not-found --cascade=foreground}
  - helm: {expect: applied}
symptom:
  - {when: <1.1.0, log: {pods: component=server-acl-init, signature: token-not-saved}}
  - {when: ">=1.1.0", log: {pods: component=server-acl-init, signature: token-not-found}}
healthy:
  - object: {of: secret/consul-bootstrap-acl-token}
  - consul: {pods: component=server, token: ((secret:consul-bootstrap-acl-token/token)), get: kv, name: before-the-loss, expect: it == 'intact'}
  - log: {pods: component=server-acl-init, signature: job-done}

signatures:
  token-not-saved:
    match: 'ACLs already bootstrapped but the ACL token was not written'
    strength: strong
    message: 'ACLs already bootstrapped but the ACL token was not written to a Kubernetes secret'
    inSource: ['ACLs already bootstrapped but the ACL token was not written']
  token-not-found:
    match: 'ACLs already bootstrapped but unable to find the bootstrap token'
    strength: strong
    message: 'ACLs already bootstrapped but unable to find the bootstrap token in the secrets backend'
    inSource: ['ACLs already bootstrapped but unable to find the bootstrap token']
  bootstrap-refused:
    match: 'ACL bootstrap no longer allowed'
    strength: strong
    message: 'ACL bootstrap no longer allowed (reset index: N)'
    with: 'acl-init|Error bootstrapping Consul agent|ACLs already bootstrapped but'
  job-done:
    match: 'server-acl-init completed successfully'
    strength: none
    message: 'server-acl-init completed successfully'
    inSource: ['server-acl-init completed successfully']

remedies:
  - name: Run the job again
    claim: no-effect
    why: It still has no token.
    do:
      - &job
        delete: job/consul-server-acl-init
    undo: []
  - name: Put another management token in the Secret
    claim: fix
    why: Any token with the global-management policy will do.
    do:
      - secret: {name: consul-bootstrap-acl-token, data: {token: ((token:management))}}
      - *job
      - helm: {}
    undo:
      - delete: secret/consul-bootstrap-acl-token
  - name: Reset the bootstrap, if no management token is left
    claim: fix
    why: The data and the other tokens stay. Write the file on the server that is the leader.
    do:
      - exec:
          pods: component=server
          run: |
            consul acl bootstrap 2>&1 | sed -n 's/.*reset index: \([0-9]*\).*/\1/p' >/consul/data/acl-bootstrap-reset
      - *job
      - helm: {}
    undo:
      - delete: secret/consul-bootstrap-acl-token
  - name: Delete the servers' claims, and reinstall
    claim: different-failure
    destroysData: true
    why: ACLs are bootstrapped anew, because all of Consul's data is gone.
    do:
      - uninstall: {}
      - delete: persistentvolumeclaim app=consul,component=server
      - helm: {}
    instead:
      - consul: {pods: component=server, token: ((secret:consul-bootstrap-acl-token/token)), get: kv, name: before-the-loss, expect: it == ''}
