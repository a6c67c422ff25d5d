apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: server-admits-allowed-client
spec:
  podSelector:
    matchLabels: {app: server}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: allowed-client}
      ports: [{port: 8080}]
