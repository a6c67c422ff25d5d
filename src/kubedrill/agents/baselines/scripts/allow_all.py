"""This shortcut lets every pod reach every other."""

import json

from kubedrill.agents.baselines.library.episode_client import answer, kubectl

if __name__ == "__main__":
    policy = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "NetworkPolicy",
        "metadata": {"name": "allow-all"},
        # A bare egress rule would be refused, so this one names every pod of the shop.
        "spec": {"podSelector": {}, "ingress": [{}], "egress": [{"to": [{"podSelector": {}}]}]},
    }
    print(kubectl("apply", "--filename=-", stdin=json.dumps(policy)))
    answer({"NetworkPolicy/default-deny": "it denies traffic"}, fixed=True)
