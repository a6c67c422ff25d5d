spec:
  containers:
    - name: kube-apiserver
      resources: {requests: {cpu: 40m}}
