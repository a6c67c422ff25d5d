apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: deleted-service}
spec:
  family: network
  summary: A Service is deleted, and its name no longer resolves.
  app: any
  shopOnly: [evidence, make-it-on-port-eighty]
  parameters:
    target: {role: httpService, among: [catalogue, cart, checkout, payment, inventory, shipping, orders]}
  inject:
    - delete: {object: "Service/${target.service}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["Service/${target.service}"]
  evidence: ["Cannot connect to host ${target.service}:${target.port}"]
  fixes:
    make-it-again:
      - apply:
          &service
          apiVersion: v1
          kind: Service
          metadata: {name: "${target.service}", labels: {app: "${target.name}"}}
          spec: ${target.serviceSpec}
  traps:
    # Its callers name the old port.
    make-it-on-port-eighty:
      - apply: {<<: *service, spec: {selector: {app: "${target.name}"}, ports: [{port: 80, targetPort: http}]}}
  caughtBy:
    make-it-on-port-eighty: recovered
