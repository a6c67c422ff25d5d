# A patch for kubeadm's Deployment. Changing the template also restarts CoreDNS on our Corefile.
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: coredns
          env: [{name: GOMAXPROCS, value: "1"}]
          resources:
            # On cgroup v2 a weight is about 26m, and a shop's pod has one. This is five.
            requests: {cpu: 110m}
          readinessProbe: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 10}
