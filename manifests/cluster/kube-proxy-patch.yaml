# A patch for kubeadm's DaemonSet, which asks for no CPU. It would then be starved just when pods come and go,
# and Services would lead to dead pods for many seconds.
spec:
  template:
    spec:
      containers:
        - name: kube-proxy
          resources:
            requests: {cpu: 50m}
