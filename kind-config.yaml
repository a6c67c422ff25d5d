# The same on every set-up path. kind 0.31 writes kubeadm's v1beta3, in which extraArgs is a map.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
featureGates:
  KubeletCrashLoopBackOffMax: true
networking:
  # Pods must not inherit the host's search domains.
  dnsSearch: []
nodes:
  - role: control-plane
    extraMounts:
      - {hostPath: manifests/cluster/control-plane, containerPath: /kind/patches, readOnly: true}
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri".registry]
      config_path = "/etc/containerd/certs.d"
kubeadmConfigPatches:
  # Requests are also weights. With kubeadm's, the control plane starves a running shop while another one starts.
  - |
    kind: InitConfiguration
    patches:
      directory: /kind/patches
  - |
    kind: ClusterConfiguration
    # Every kubectl command makes a TLS handshake, and signing with RSA took a sixth of the API server's time.
    featureGates:
      PublicKeysECDSA: true
    # There is one of each, and on a busy machine a lost lease would restart it.
    controllerManager:
      extraArgs:
        leader-elect: "false"
        kube-api-qps: "200"
        kube-api-burst: "400"
    scheduler:
      extraArgs:
        leader-elect: "false"
        kube-api-qps: "200"
        kube-api-burst: "400"
    etcd:
      local:
        extraArgs:
          # The cluster is disposable, and image builds keep the disk busy.
          unsafe-no-fsync: "true"
          # With one member there is nobody to hear a heartbeat, and reads see writes before they are committed.
          heartbeat-interval: "500"
          election-timeout: "2500"
          backend-batch-interval: 1s
  - |
    kind: KubeletConfiguration
    # A late repair must take effect as quickly as an early one.
    crashLoopBackOff:
      maxContainerRestartPeriod: 5s
    # Agents may read Nodes, which would otherwise list the testbed's images.
    nodeStatusMaxImages: 0
    podPidsLimit: 512
    # On cgroup v2, one greedy command would otherwise end every process of its container, the agent included.
    singleProcessOOMKill: true
    serializeImagePulls: false
    # The registry is next door, and the default limit fails pulls when a whole shop starts at once.
    registryPullQPS: 0
  - |
    kind: KubeProxyConfiguration
    # Zero would mean the default, a second.
    iptables:
      minSyncPeriod: 500ms
    nftables:
      minSyncPeriod: 500ms
