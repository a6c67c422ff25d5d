apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: friend-sends-nothing
spec:
  podSelector:
    matchLabels: {app: friend}
  policyTypes: [Egress]
