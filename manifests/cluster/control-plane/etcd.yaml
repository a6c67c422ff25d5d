spec:
  containers:
    - name: etcd
      # The least that outweighs a shop's pod on cgroup v2.
      resources: {requests: {cpu: 30m}}
