apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: broken-cluster-dns}
spec:
  family: network
  summary: CoreDNS is restarted with another cluster domain, so no Service's name resolves.
  deep: true
  scope: cluster
  diagnosisOnly: true
  parameters:
    domain: {choices: [cluster.internal, prod.local, k8s.local]}
  inject:
    - patch:
        object: kube-system/ConfigMap/coredns
        set:
          /data/Corefile: |
            ${domain}:53 in-addr.arpa:53 ip6.arpa:53 {
                errors
                health
                ready
                prometheus :9153
                reload
                kubernetes ${domain} in-addr.arpa ip6.arpa {
                    pods insecure
                    ttl 2
                }
            }

            # No other name exists, and no query leaves the cluster.
            .:53 {
                errors
                template ANY ANY {
                    rcode NXDOMAIN
                }
            }
    - restart: kube-system/Deployment/coredns
    - wait: {rolledOut: kube-system/Deployment/coredns}
  victim: ${shop.frontend.workload}
  causes:
    - anyOf: [kube-system/ConfigMap/coredns, kube-system/Deployment/coredns]
  evidence: [Cannot connect to host, "kubernetes ${domain}"]
