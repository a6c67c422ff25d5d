spec:
  containers:
    - name: etcd
      resources: {requests: {cpu: 20m}}
