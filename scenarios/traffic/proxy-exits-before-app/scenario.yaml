# yaml-language-server: $schema=../../../docs/scenario.schema.json
formatVersion: 1
id: proxy-exits-before-app
title: A terminating pod loses its outbound connections before it has finished
topic: Traffic
nature: misconfiguration
story: An application that drains for a long time gets `Connection refused` from the 30th second on. Its sidecar has logged `shutdown grace period timeout reached`.
cause: |
  The sidecar ends after its own grace period of 30 seconds, whatever the pod's is. Outbound traffic is still redirected to it.
confirm:
  - run: kubectl -n NAMESPACE logs -f POD -c consul-dataplane
    shows: While the pod terminates, `shutdown grace period timeout reached` before the application has ended.
sources:
  - https://github.com/hashicorp/consul-k8s/issues/536
  - https://github.com/hashicorp/consul-k8s/issues/650
charts:
  default: 1.9.11
  applies: ">=1.0.8 <1.1.0 || >=1.1.3 <1.2.0 || >=1.2.1"
  why: The sidecar of older charts has no grace period to raise. It ends at once, and so has the failure from the first second.

lab:
  values:
    connectInject: {enabled: true, replicas: 1}
  after:
    - meshApp: {name: api, lasting: true, serves: http}

control:
  - &longEnough
    instruction: |
      In the pod template, set the annotation `consul.hashicorp.com/sidecar-proxy-lifecycle-shutdown-grace-period-seconds` to the
      pod's terminationGracePeriodSeconds.
    meshApp:
      name: web
      gracePeriod: 90s
      annotations: {consul.hashicorp.com/sidecar-proxy-lifecycle-shutdown-grace-period-seconds: "90"}
      # The drain is timed by the clock, as both grace periods are. A number of calls can take over 90 seconds on a busy machine.
      atStop: &drain |
        call() {
          answer=$(curl -fsS -m 10 http://((service:api)):8080/$1)
          echo "$answer" | grep 'through its proxy'
        }
        sleep 40 &
        while kill -0 $! 2>/dev/null; do call draining; sleep 1; done
        call last
  - &untilItCalls
    instruction: Wait for the new pods.
    wait: [http: {from: app=web, url: "http://((service:api)):8080/", through: proxies}]
  - &stop
    instruction: To try it, delete one and follow its log.
    terminate: {pods: app=web}
fault:
  kind: state
  landed:
    - object:
        of: pod app=web
        expect: "!('consul.hashicorp.com/sidecar-proxy-lifecycle-shutdown-grace-period-seconds' in it.metadata.annotations)"
        show: "the sidecar of {.metadata.name} has the default grace period"
  recreate:
    - deletePods: app=api
    - wait: [pod: {pods: app=api, condition: Ready}]
trigger:
  - meshApp: {name: web, gracePeriod: 90s, atStop: *drain}
  - *untilItCalls
  - *stop
symptom:
  - log: {pods: app=web, container: consul-dataplane, signature: grace-over}
  - log: {pods: app=web, container: app, signature: call-failed}
healthy:
  # The application stops at the first call that fails, or that goes round the proxies.
  - log: {pods: app=web, container: app, signature: last-call}
timing: {window: 60s, timeout: 4m}

detected: risk
detect:
  - object:
      of: "*:pod consul.hashicorp.com/connect-inject-status=injected"
      any: true
      expect: |
        !has(it.metadata.deletionTimestamp) && it.spec.containers.exists(c, c.name == 'consul-dataplane' &&
          c.?args.orValue([]).exists(flag, flag.startsWith('-shutdown-grace-period-seconds=') &&
            int(flag.split('=')[1]) < it.spec.?terminationGracePeriodSeconds.orValue(30)))
      show: "{.metadata.namespace}/{.metadata.name} has {.spec.terminationGracePeriodSeconds} seconds to stop, and its sidecar has fewer"

signatures:
  grace-over:
    match: 'shutdown grace period timeout reached'
    strength: none
    message: 'shutdown grace period timeout reached'
  call-failed:
    like: call-refused
    match: 'curl: \((?:7|52|56)\) '
    with: 'shutdown grace period timeout reached'
  last-call:
    match: 'api answered /last through its proxy'
    strength: none
    message: 'api answered /last through its proxy'

remedies:
  - name: Lengthen only the pod's grace period
    claim: no-effect
    why: The sidecar does not read it.
    do:
      - &longer
        meshApp: {name: web, gracePeriod: 3m, atStop: *drain}
    trigger: [*longer, *untilItCalls, *stop]
  - name: Lengthen the sidecar's grace period
    claim: fix
    why: The sidecar waits for all of it, so every pod then takes that long to go.
    do:
      - &oldPodsGone
        instruction: The pods that run now keep their settings, and will fail once more as they stop.
        delete: deployment/((app))
      - *longEnough
      - *untilItCalls
      - *stop
    trigger: [*longEnough, *untilItCalls, *stop]
  - name: Run the proxy as a native sidecar
    claim: fix
    when: ">=1.6.9 <1.7.0 || >=1.7.5 <1.8.0 || >=1.8.2"
    why: Kubernetes stops a native sidecar after the application has ended. It needs Kubernetes 1.29.
    do:
      - *oldPodsGone
      - &native
        instruction: 'Annotate the pod template with `consul.hashicorp.com/enable-consul-dataplane-as-sidecar: "true"`.'
        meshApp: {name: web, gracePeriod: 90s, atStop: *drain, annotations: {consul.hashicorp.com/enable-consul-dataplane-as-sidecar: "true"}}
      - *untilItCalls
      - *stop
    trigger: [*native, *untilItCalls, *stop]
