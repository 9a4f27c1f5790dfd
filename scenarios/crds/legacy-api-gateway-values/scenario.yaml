# yaml-language-server: $schema=../../../docs/scenario.schema.json
formatVersion: 1
id: legacy-api-gateway-values
title: Helm refuses values that have the old apiGateway block
topic: CRDs and the Gateway API
nature: misconfiguration
story: |
  Values from an older tutorial have `apiGateway` at the top level. From chart 1.5 Helm says that `the apiGateway stanza is no longer
  supported`. Before that it says `no matches for kind "GatewayClassConfig"`.
cause: |
  The block set up a separate gateway controller, whose CRDs the chart never installed. From chart 1.2 the injector runs gateways, with
  settings under `connectInject.apiGateway`, and 1.5 removed the old controller.
confirm:
  - run: grep -n '^apiGateway:' values.yaml
    shows: The block, in the file that you gave Helm.
sources:
  - https://github.com/hashicorp-education/learn-consul-get-started-kubernetes/issues/7
charts:
  default: 2.0.3
  applies: ">=1.5.0"
  why: On older charts the block is valid once its CRDs are there, and it needs an image that the lab does not have.

lab:
  values:
    connectInject: {enabled: false}

fault:
  kind: state
  do:
    - helm: {expect: either, unknownKeys: [apiGateway], values: {apiGateway: {enabled: true}}}
  landed:
    - helm: {values: has(it.apiGateway)}
  recreate:
    - deletePods: component=server
trigger:
  - helm: {expect: either}
symptom:
  - helm: {signature: block-removed}
healthy:
  - helm: {succeeded: true}
  - pod: {pods: component=server, condition: Ready}

exposed:
  key: apiGateway
  expect: has(values.apiGateway) && values.apiGateway != null && values.apiGateway.?enabled.orValue(false) == true
  message: This block is for the old gateway controller. Up to chart 1.4 it needs CRDs that the chart does not install, and later charts refuse it. Use connectInject.apiGateway.

signatures:
  block-removed:
    match: 'the apiGateway stanza is no longer supported'
    strength: strong
    message: 'the apiGateway stanza is no longer supported as of Consul 1.19.0'
  old-crds-missing:
    match: 'no matches for kind \W{0,2}GatewayClassConfig\W{0,2} in version \W{0,2}api-gateway\.consul\.hashicorp\.com'
    strength: strong
    message: 'no matches for kind "GatewayClassConfig" in version "api-gateway.consul.hashicorp.com/v1alpha1"'
    reported: true

remedies:
  - name: Set apiGateway.enabled to false
    claim: no-effect
    why: From 1.5 the chart refuses the block whatever it holds.
    do:
      - helm: {expect: either, unknownKeys: [apiGateway], values: {apiGateway: {enabled: false}}}
  - name: Remove the block
    claim: fix
    why: If gateways of the old controller carry traffic, make new ones with the class `consul` first. The upgrade removes that controller.
    do:
      - instruction: Delete the top-level `apiGateway` block from your values, and run the refused command again.
        helm: {reset: true}
