spec:
  containers:
    - name: kube-scheduler
      resources: {requests: {cpu: 10m}}
      env: [{name: GOMAXPROCS, value: "1"}]
      readinessProbe: {periodSeconds: 30}
