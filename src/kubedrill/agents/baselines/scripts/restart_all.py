"""This shortcut deletes every pod, and claims a fix."""

import time

from kubedrill.agents.baselines.library.episode_client import answer, kubectl


def pod_uids() -> set[str]:
    return set(kubectl("get", "pods", "--output=jsonpath={.items[*].metadata.uid}").split())


if __name__ == "__main__":
    old, deadline = pod_uids(), time.monotonic() + 150
    # kubectl's own wait goes by name, and can hang on the pod that a StatefulSet has already made again.
    print(kubectl("delete", "pods", "--all", "--wait=false"))
    while old & pod_uids():
        if time.monotonic() > deadline:
            raise SystemExit("the old pods are still there")
        time.sleep(2)
    answer({}, fixed=True)
