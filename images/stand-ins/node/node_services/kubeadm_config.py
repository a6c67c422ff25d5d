"""Adapts the configuration that kind wrote for kubeadm to the programs on this node."""

import sys
from pathlib import Path
from typing import Any

import yaml

# kubeadm chooses etcd's flags by this tag, and Debian's etcd is older than the one it expects.
ETCD_TAG = "3.5.16-0"


def adapt(document: dict[str, Any]) -> None:
    match document["kind"]:
        case "ClusterConfiguration":
            document.setdefault("etcd", {}).setdefault("local", {})["imageTag"] = ETCD_TAG
        case "KubeletConfiguration":
            # The systemd driver needs D-Bus, and a negative OOM score needs CAP_SYS_RESOURCE.
            document.update(cgroupDriver="cgroupfs", cgroupRoot="/", oomScoreAdj=0)
        case "KubeProxyConfiguration":
            # Its image has nft and no iptables. Zeros leave connection tracking as the host set it.
            conntrack = {"maxPerCore": 0, "tcpEstablishedTimeout": "0s", "tcpCloseWaitTimeout": "0s"}
            document.update(mode="nftables", oomScoreAdj=0, conntrack=conntrack)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    documents = [document for document in yaml.safe_load_all(path.read_text()) if document]
    for each in documents:
        adapt(each)
    path.write_text(yaml.safe_dump_all(documents))
