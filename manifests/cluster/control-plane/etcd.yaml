spec:
  containers:
    - name: etcd
      # The least that outweighs a shop's pod on cgroup v2.
      resources: {requests: {cpu: 30m}}
      # One thread is enough here, and with more it spends much of its time waking them.
      env: [{name: GOMAXPROCS, value: "1"}]
      readinessProbe: {periodSeconds: 30}
