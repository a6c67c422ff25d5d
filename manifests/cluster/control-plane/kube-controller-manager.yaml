spec:
  containers:
    - name: kube-controller-manager
      resources: {requests: {cpu: 10m}}
      env: [{name: GOMAXPROCS, value: "1"}]
