# yaml-language-server: $schema=../../../docs/scenario.schema.json
formatVersion: 1
id: agent-metrics-tls-port
title: With TLS on, Prometheus is sent to a port that the agents have closed
topic: Metrics
nature: defect
story: Every scrape of the servers ends in `connection refused` on port 8500.
cause: The chart annotates the agents' pods with `prometheus.io/port` 8500, also when `global.tls.httpsOnly` closes that port.
caveat: The lab scrapes with curl what the annotations name, and does not verify the certificate. With ACLs, a scrape also needs a token with `agent:read`.
confirm:
  - run: kubectl -n ((namespace)) get pods -l release=((release)),component=server -o jsonpath='{range .items[*]}scraped on {.metadata.annotations.prometheus\.io/port}, ports {..containerPort}{"\n"}{end}'
    shows: That the port which is scraped is not among the pod's ports.
    lacks: 'ports .*8500'
sources:
  - https://github.com/hashicorp/consul-k8s/issues/1856
  - https://github.com/hashicorp/consul-k8s/issues/4163
charts:
  default: 1.1.4
  applies: ">=0.49.0"
  why: It is written for charts from 0.49 on.
  affected: <1.0.10 || >=1.1.0 <1.1.5 || >=1.2.0 <1.2.2
  occurs: ">=0.31.0"
  notes: Charts 1.0.10, 1.1.5 and 1.2.2 fix the servers' annotation. That of the clients is still 8500 in 2.0.3, so scrape those on 8501 with a job of your own.

lab:
  values:
    global:
      tls: {enabled: true, httpsOnly: false}
      metrics: {enabled: true, enableAgentMetrics: true}
    client: {enabled: false}
    connectInject: {enabled: false}

fault:
  kind: state
  do:
    - helm: {values: {global: {tls: {httpsOnly: true}}}}
  landed:
    - object: {of: pod component=server, expect: "!it.spec.containers[0].ports.exists(p, p.containerPort == 8500)", show: "{.metadata.name} has no port 8500"}
    - pod: {pods: component=server, condition: Ready}
  recreate:
    - deletePods: component=server
symptom:
  - pod: {pods: component=server, condition: Ready}
  - command:
      node: control-plane
      exit: 7
      run: &scrape |
        set -- $(kubectl -n ((namespace)) get pod/((prefix))-server-0 -o jsonpath='{.status.podIP}:{.metadata.annotations.prometheus\.io/port} {.metadata.annotations.prometheus\.io/scheme}')
        curl -fsSk -m 5 -o /dev/null -w 'status %{http_code}\n' "${2:-http}://$1/v1/agent/metrics?format=prometheus"
healthy:
  - command: {node: control-plane, run: *scrape}

detect:
  - object:
      of: pod component in (server,client)
      any: true
      expect: "it.metadata.?annotations[?'prometheus.io/port'].orValue('') == '8500' && !it.spec.containers.exists(c, c.?ports.orValue([]).exists(p, p.containerPort == 8500))"
      show: "{.metadata.name} is scraped on port 8500, which it does not have"
exposed:
  key: global.metrics.enableAgentMetrics
  expect: |
    objects.exists(o, o.kind in ['StatefulSet', 'DaemonSet'] && o.?spec.?template.?metadata.?annotations[?'prometheus.io/port'].orValue('') == '8500' &&
      !o.spec.template.spec.containers.exists(c, c.?ports.orValue([]).exists(p, p.containerPort == 8500)))
  message: Agents will be annotated to be scraped on port 8500, which TLS closes. Scrape them on 8501 over HTTPS, with a job of your own.

remedies:
  - name: Upgrade to chart 1.1.5
    claim: fix
    when: ">=1.1.0 <1.1.5"
    why: &annotatedForTLS The servers are then annotated with port 8501 and HTTPS. Prometheus must trust Consul's CA.
    do:
      - helm: {chart: 1.1.5}
  - name: Upgrade to chart 1.2.3
    claim: fix
    when: ">=1.2.0 <1.2.2"
    why: *annotatedForTLS
    do:
      - helm: {chart: 1.2.3}
