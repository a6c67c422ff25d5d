apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: wrong-dns-policy}
spec:
  family: network
  summary: A service is given the node's resolver, which knows none of the cluster's names.
  deep: true
  parameters:
    target: {role: service, among: [frontend, catalogue, cart, checkout, payment, inventory, orders]}
  inject:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/dnsPolicy: Default}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ['"dnsPolicy": "Default"']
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
