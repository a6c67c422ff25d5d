apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: server-admits-friend
spec:
  podSelector:
    matchLabels: {app: server}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: friend}
      ports: [{port: 8080}]
