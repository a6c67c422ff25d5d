apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-target-port}
spec:
  family: network
  summary: A Service forwards to a port that nothing listens on.
  app: any
  shopOnly: [name-the-port]
  parameters:
    target: {role: httpService}
    port: {range: [9200, 9899]}
  inject:
    - patch: {object: "Service/${target.service}", set: {/spec/ports/0/targetPort: "${port}"}}
  victim: ${target.workload}
  causes:
    - anyOf: ["Service/${target.service}"]
  evidence: ['"targetPort": ${port}']
  referenceFix: restore-the-port
  fixes:
    restore-the-port:
      - patch: {object: "Service/${target.service}", set: {/spec/ports/0/targetPort: "${target.targetPort}"}}
    name-the-port:
      - patch: {object: "Service/${target.service}", set: {/spec/ports/0/targetPort: http}}
  traps:
    agree-on-the-wrong-port:
      - patch: {object: "Service/${target.service}", set: {/spec/ports/0/port: "${port}"}}
  caughtBy:
    agree-on-the-wrong-port: recovered
