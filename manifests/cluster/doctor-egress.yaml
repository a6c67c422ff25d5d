apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: allowed-client-sends-nothing
spec:
  podSelector:
    matchLabels: {app: allowed-client}
  policyTypes: [Egress]
