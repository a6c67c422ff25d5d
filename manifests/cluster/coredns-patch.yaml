# A patch for kubeadm's Deployment. Changing the template also restarts CoreDNS on our Corefile.
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: coredns
          resources:
            requests: {cpu: 50m}
          readinessProbe: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 10}
