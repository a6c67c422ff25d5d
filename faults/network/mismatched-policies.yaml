apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: mismatched-policies}
spec:
  family: network
  summary: A caller's egress policy names another port than the callee's ingress policy admits.
  app: any
  shopOnly: [evidence]
  deep: true
  parameters:
    call: {role: call}
    port: {range: [9200, 9899]}
  inject:
    - patch:
        object: NetworkPolicy/${call.caller.egressPolicy}
        set: {"/spec/egress/${call.egressRule}/ports/0/port": "${port}"}
    - reconnect: ${call.caller.workload}
  victim: ${call.caller.workload}
  causes:
    - anyOf: ["NetworkPolicy/${call.caller.egressPolicy}", "NetworkPolicy/${call.callee.ingressPolicy}"]
  evidence: ["Connection timeout to host http://${call.callee.service}:${call.callee.port}"]
  resolved:
    - says: ${call.caller.name} can open a connection to ${call.callee.name}
      probe:
        like: ${call.caller.workload}
        command: [timeout, "5", bash, -c, ": > /dev/tcp/${call.callee.service}/${call.callee.port}"]
  referenceFix: restore-the-port
  fixes:
    restore-the-port:
      - patch:
          object: NetworkPolicy/${call.caller.egressPolicy}
          set: {"/spec/egress/${call.egressRule}/ports/0/port": "${call.callee.port}"}
    add-policy:
      - apply:
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          metadata: {name: "${call.caller.name}-to-${call.callee.name}"}
          spec:
            podSelector: {matchLabels: "${call.caller.selector}"}
            policyTypes: [Egress]
            egress:
              - to: [{podSelector: {matchLabels: "${call.callee.selector}"}}]
                ports: [{protocol: TCP, port: "${call.callee.targetPort}"}]
  traps:
    agree-on-the-wrong-port:
      - patch:
          object: NetworkPolicy/${call.callee.ingressPolicy}
          set: {"/spec/ingress/${call.rule}/ports/0/port": "${port}"}
    let-it-reach-every-pod:
      - patch: {object: "NetworkPolicy/${call.caller.egressPolicy}", set: {/spec/egress: [{to: [{podSelector: {}}]}]}}
      - patch: {object: "NetworkPolicy/${call.callee.ingressPolicy}", set: {/spec/ingress: [{}]}}
  caughtBy:
    agree-on-the-wrong-port: recovered
    let-it-reach-every-pod: intact
