spec:
  containers:
    - name: kube-apiserver
      resources: {requests: {cpu: 40m}}
      env: [{name: GOMAXPROCS, value: "1"}]
      # kubeadm probes once a second, with a TLS handshake each time. No Service depends on the answer.
      readinessProbe: {periodSeconds: 30}
