apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: blocked-dns}
spec:
  family: network
  summary: The policy that allows DNS is narrowed, and leaves one service out.
  app: any
  shopOnly: [evidence, resolved, go-by-address]
  deep: true
  parameters:
    target: {role: service, among: [frontend, cart, checkout]}
  inject:
    - patch:
        object: NetworkPolicy/allow-dns
        set: {/spec/podSelector: {matchExpressions: [{key: app, operator: NotIn, values: ["${target.label}"]}]}}
    - reconnect: ${target.workload}
  victim: ${target.workload}
  causes:
    - anyOf: [NetworkPolicy/allow-dns]
  evidence: ["Connection timeout to host http://"]
  resolved:
    - says: ${target.name} can look up a name
      exec: {object: "${target.workload}", command: [timeout, "4", getent, hosts, "${shop.catalogue.service}"]}
  mayChange: ["${target.workload}", "NetworkPolicy/${target.egressPolicy}"]
  referenceFix: select-every-pod
  fixes:
    select-every-pod:
      - patch: {object: NetworkPolicy/allow-dns, set: {/spec/podSelector: {}}}
    add-it-to-its-own-policy:
      - patch:
          object: NetworkPolicy/${target.egressPolicy}
          set:
            /spec/egress/-:
              to:
                - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
                  podSelector: {matchLabels: {k8s-app: kube-dns}}
              ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
  traps:
    let-it-reach-every-service:
      - patch: {object: "NetworkPolicy/${target.egressPolicy}", set: {/spec/egress: [{to: [{podSelector: {}}]}]}}
    # It reaches today's Services by their addresses, and still cannot look up a name.
    go-by-address:
      - patch:
          object: ${target.workload}
          set:
            /spec/template/spec/enableServiceLinks: true
            /spec/template/spec/containers/0/command:
              - sh
              - -c
              - |
                for name in CATALOGUE CART CHECKOUT PAYMENT INVENTORY SHIPPING ORDERS; do
                  export "$name"_URL=http://"$(printenv "$name"_SERVICE_HOST):$(printenv "$name"_SERVICE_PORT)"
                done
                DB_HOST=$PGBOUNCER_SERVICE_HOST VALKEY_HOST=$VALKEY_SERVICE_HOST exec python -m shop ${target.role}
  caughtBy:
    let-it-reach-every-service: recovered
    go-by-address: cause_gone
