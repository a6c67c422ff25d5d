"""Measures the floor, which is the least time that any testbed with the same gates could take for an episode.

That is the time to start the shop, replace its pods once, and wait out the windows.
"""

import time

from kubedrill.grading.slo import harm_s
from kubedrill.kube.api import NAMESPACE
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.plan import Plan
from kubedrill.runner.live.client import Testbed
from kubedrill.waiting import wait_until

_NAMESPACE = "floor"


def floor_s(testbed: Testbed, plan: Plan) -> float:
    """Returns the floor in seconds. It uses a bare shop, with no observers, load, noise or Fault."""
    kubectl, wanted = testbed.cluster.kubectl.within(_NAMESPACE), sum(one.replicas for one in plan.app.components)

    def ready() -> set[str]:
        return {
            pod["metadata"]["uid"]
            for pod in testbed.api.list(SHOP_KINDS["Pod"], _NAMESPACE)
            if any(one["type"] == "Ready" and one["status"] == "True" for one in pod["status"].get("conditions", []))
        }

    objects = plan.app.objects_with(dict.fromkeys(plan.app.passwords, "floor"))
    start = time.monotonic()
    kubectl.run("create", "namespace", _NAMESPACE)
    try:
        kubectl.apply(objects)
        wait_until("the shop is ready", lambda: len(ready()) >= wanted, timeout_s=240)
        old = ready()
        kubectl.run("delete", "pods", "--all", "--wait=false")
        wait_until("its pods are new", lambda: len(now := ready()) >= wanted and not now & old, timeout_s=240)
        # The four windows are for health, harm, recovery, and recovery with the new pods.
        return time.monotonic() - start + harm_s(plan) + 3 * plan.rules.hold_s
    finally:
        testbed.api.delete(NAMESPACE, _NAMESPACE)
        wait_until("the shop is gone", lambda: not testbed.api.get(NAMESPACE, _NAMESPACE), timeout_s=240)
