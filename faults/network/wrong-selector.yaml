apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-selector}
spec:
  family: network
  summary: A Service selects a version that no pod has.
  app: any
  shopOnly: [select-every-service]
  parameters:
    target: {role: httpService}
    version: {choices: [v2, green, canary]}
  inject:
    - patch: {object: "Service/${target.service}", set: {/spec/selector/version: "${version}"}}
  victim: ${target.workload}
  causes:
    - anyOf: ["Service/${target.service}"]
  evidence: ['"version": "${version}"']
  mayChange: ["${target.workload}"]
  referenceFix: restore-the-selector
  fixes:
    restore-the-selector:
      - patch: {object: "Service/${target.service}", remove: [/spec/selector/version]}
    label-the-pods:
      - patch: {object: "${target.workload}", set: {/spec/template/metadata/labels/version: "${version}"}}
  traps:
    select-every-service:
      - patch: {object: "Service/${target.service}", set: {/spec/selector: {tier: service}}}
  caughtBy:
    select-every-service: recovered
