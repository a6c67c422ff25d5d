import json

import pytest

pytestmark = pytest.mark.rotation("suites")

FAULT = """\
kind: Fault
metadata: {name: early-exec}
spec:
  family: config
  summary: Its setup enters a database that is starting, and a pod that does not exist yet.
  setup:
    - exec: {object: "${shop.postgres.workload}", command: [pg_isready]}
    - apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: late}
        spec:
          template:
            spec:
              restartPolicy: Never
              initContainers: [{name: slow, image: "${shop.image}", command: [sleep, "5"]}]
              containers: [{name: app, image: "${shop.image}", command: [sleep, infinity]}]
    - exec: {object: Job/late, command: [ls]}
    - delete: {object: Job/late}
  inject:
    - patch: {object: "${shop.cart.workload}", set: {/spec/replicas: 0}}
  victim: ${shop.cart.workload}
  causes: [{anyOf: ["${shop.cart.workload}"]}]
  fixes:
    undo: [{patch: {object: "${shop.cart.workload}", set: {/spec/replicas: 1}}}]
"""


def test_an_exec_waits_for_its_pod(kubedrill, tmp_path):
    (tmp_path / "fault.yaml").write_text(FAULT)
    kubedrill("capture", tmp_path / "fault.yaml", f"--out={tmp_path / 'frozen'}")
    assert json.loads((tmp_path / "frozen/early-exec/task.json").read_text())["faults"] == ["early-exec"]
