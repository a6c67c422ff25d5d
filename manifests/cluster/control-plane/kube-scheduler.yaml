spec:
  containers:
    - name: kube-scheduler
      resources: {requests: {cpu: 10m}}
