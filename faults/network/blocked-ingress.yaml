apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: blocked-ingress}
spec:
  family: network
  summary: A narrowed NetworkPolicy cuts one service off from another.
  deep: true
  parameters:
    call: {role: call}
  inject:
    - patch: {object: "NetworkPolicy/${call.callee.ingressPolicy}", remove: ["/spec/ingress/${call.rule}"]}
  victim: ${call.caller.workload}
  causes:
    - anyOf: ["NetworkPolicy/${call.callee.ingressPolicy}"]
  evidence: ["Connection timeout to host http://${call.callee.service}:${call.callee.port}"]
  resolved:
    - says: ${call.caller.name} can open a connection to ${call.callee.name}
      exec:
        object: ${call.caller.workload}
        command: [curl, -fsS, --max-time, "5", "http://${call.callee.service}:${call.callee.port}/healthz"]
  referenceFix: restore-rule
  fixes:
    restore-rule:
      - patch:
          object: NetworkPolicy/${call.callee.ingressPolicy}
          set:
            /spec/ingress/-: &rule
              from: [{podSelector: {matchLabels: {app: "${call.caller.name}"}}}]
              ports: [{protocol: TCP, port: "${call.callee.port}"}]
    add-policy:
      - apply:
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata: {name: "allow-${call.caller.name}"}
          spec:
            podSelector: {matchLabels: {app: "${call.callee.name}"}}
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
