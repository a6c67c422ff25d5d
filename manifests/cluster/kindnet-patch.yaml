# A patch for kind's DaemonSet, which is limited to 100m and 50Mi. Every new connection of an isolated pod waits for
# kindnet's verdict, so throttling it fails customers' visits. If it is killed for memory, every connection passes.
spec:
  template:
    spec:
      containers:
        - name: kindnet-cni
          resources: {limits: null}
