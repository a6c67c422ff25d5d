# Stands in for kindest/node. kind needs systemd, kubeadm, kubectl, containerd and the files under /kind.
ARG SYSTEM
FROM ${SYSTEM}
COPY programs/ /usr/bin/
COPY root/ /
COPY node_services/ /usr/local/lib/node/node_services/
# Debian's boot units would apply kernel settings, which a privileged container shares with its host.
RUN rm -rf /etc/systemd/system/*.wants /usr/lib/systemd/system/sysinit.target.wants \
      /usr/lib/systemd/system/multi-user.target.wants \
 && rm /usr/sbin/runc \
 && systemctl mask systemd-binfmt systemd-modules-load systemd-sysctl \
 && systemctl enable containerd kubelet pod-network local-volumes \
 && systemctl set-default multi-user.target \
 && kubeadm version --output=short > /kind/version \
 && python3 -m compileall -q /usr/local/lib/node
ENV container=docker
STOPSIGNAL SIGRTMIN+3
ENTRYPOINT ["/usr/local/bin/boot"]
