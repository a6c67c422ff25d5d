# A patch for kubeadm's DaemonSet, which asks for no CPU. It would then be starved just when pods come and go,
# and Services would lead to dead pods for many seconds.
spec:
  template:
    spec:
      containers:
        - name: kube-proxy
          env: [{name: GOMAXPROCS, value: "1"}]
          resources:
            # On cgroup v2 a weight is about 26m, and a shop's pod has one. This is five.
            requests: {cpu: 110m}
