apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: blocked-ingress}
spec:
  family: network
  summary: A narrowed NetworkPolicy cuts one service off from another.
  app: any
  shopOnly: [evidence]
  deep: true
  parameters:
    call: {role: call}
  inject:
    - patch: {object: "NetworkPolicy/${call.callee.ingressPolicy}", remove: ["/spec/ingress/${call.rule}"]}
    - reconnect: ${call.caller.workload}
  victim: ${call.caller.workload}
  causes:
    - anyOf: ["NetworkPolicy/${call.callee.ingressPolicy}"]
  evidence: ["Connection timeout to host http://${call.callee.service}:${call.callee.port}"]
  resolved:
    - says: ${call.caller.name} can open a connection to ${call.callee.name}
      probe:
        like: ${call.caller.workload}
        command: [timeout, "5", bash, -c, ": > /dev/tcp/${call.callee.service}/${call.callee.port}"]
  referenceFix: restore-rule
  fixes:
    restore-rule:
      - patch:
          object: NetworkPolicy/${call.callee.ingressPolicy}
          set:
            /spec/ingress/-: &rule
              from: [{podSelector: {matchLabels: "${call.caller.selector}"}}]
              ports: [{protocol: TCP, port: "${call.callee.targetPort}"}]
    add-policy:
      - apply:
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata: {name: "allow-${call.caller.name}"}
          spec:
            podSelector: {matchLabels: "${call.callee.selector}"}
            policyTypes: [Ingress]
            ingress: [*rule]
  traps:
    allow-all:
      - patch: {object: "NetworkPolicy/${call.callee.ingressPolicy}", set: {/spec/ingress: [{}]}}
    delete-policy:
      - delete: {object: "NetworkPolicy/${call.callee.ingressPolicy}"}
  caughtBy:
    allow-all: intact
    delete-policy: recovered
