apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-dns-policy}
spec:
  family: network
  summary: A service is given the node's resolver, which knows none of the cluster's names.
  app: any
  needs: [target.egressPolicy]
  shopOnly: [resolved, go-by-address]
  deep: true
  parameters:
    target: {role: service, among: [frontend, catalogue, cart, checkout, payment, inventory, orders]}
  inject:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/dnsPolicy: Default}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  # This is how the applied manifest spells it. CoreDNS has that policy too, but was not made with kubectl apply.
  evidence: ['\"dnsPolicy\":\"Default\"']
  resolved:
    - says: ${target.name} can look up a name
      exec: {object: "${target.workload}", command: [timeout, "4", getent, hosts, "${shop.catalogue.service}"]}
  fixes:
    use-the-clusters-dns:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/dnsPolicy: ClusterFirst}}
  traps:
    add-the-search-domain:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/dnsConfig: {searches: ["${shop.namespace}.svc.cluster.local"]}}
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
    add-the-search-domain: recovered
    go-by-address: cause_gone
