"""Faults that do not go as planned."""

import json
import signal

from kubedrill.catalogue.listing import shipped_faults
from kubedrill.model.episode import Phase
from kubedrill.waiting import wait_until


def test_a_fault_that_hurts_nobody_is_an_error_and_pages_nobody(new_drill):
    drill, fault = new_drill("harmless"), shipped_faults()["missing-image"][0].as_json()
    # With surge, the old pod goes on serving.
    fault["spec"]["inject"][0]["patch"]["set"]["/spec/strategy/rollingUpdate"] = {"maxSurge": 1, "maxUnavailable": 0}
    path = drill.folder / "harmless.json"
    path.write_text(json.dumps(fault | {"metadata": {"name": "harmless"}}))
    drill.task = str(path)
    drill.start("", "--retries=0")
    result = drill.result()
    assert (result.status, result.error_source, result.mishap) == ("error", "testbed", False), result
    assert "no journey keeps failing" in result.error
    assert {"injected", "paged"} & drill.record.marks().keys() == {"injected"}


def test_a_fault_of_the_whole_cluster_is_undone_when_its_run_is_interrupted(new_drill):
    drill = new_drill("aborted")
    kubectl, node = drill.testbed.cluster.kubectl, f"node/{drill.testbed.cluster.node}"

    def spec():
        found = json.loads(kubectl.run("get", node, "--output=json"))["spec"]
        return {name: found.get(name) for name in ("unschedulable", "taints")}

    before = spec()
    drill.task = "closed-node"
    drill.start("sleep 3600", "--retries=0", "--allow-cluster-scope")
    try:
        drill.reach(Phase.INJECTING)
        wait_until("the node is closed", lambda: spec() != before, timeout_s=120)
        drill.process.send_signal(signal.SIGTERM)
        assert (drill.finish()[0], drill.record.read_result()) == (1, None)
        wait_until("the node is as it was", lambda: spec() == before, timeout_s=120)
    finally:
        # No later test could start a pod.
        kubectl.run("patch", node, "--type=merge", f"--patch={json.dumps({'spec': before})}")
