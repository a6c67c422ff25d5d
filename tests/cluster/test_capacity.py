import pytest

from kubedrill.cluster.capacity import episodes_that_fit_on, inotify_advice, set_slots, slots
from kubedrill.cluster.state import Cluster


def node(cpu, memory, pods="110"):
    return {"status": {"allocatable": {"cpu": cpu, "memory": memory, "pods": pods}}}


CASES = {
    "a core each": ([node("2", "24Gi")], 2),
    "less what the node keeps back": ([node("1930m", "8Gi")], 2),
    "short of memory": ([node("8", "4718592Ki")], 3),
    "just short of memory": ([node("8", "3400Mi")], 1),
    "short of pods": ([node("32", "128Gi")], 5),
    "nodes add up": ([node("4", "16Gi")] * 3, 12),
    "one operator": ([node("4", "16Gi")] * 30, 16),
    "always one": ([node("500m", "1Gi")], 1),
}


@pytest.mark.parametrize("case", CASES)
def test_how_many_episodes_fit(case):
    nodes, room = CASES[case]
    assert episodes_that_fit_on(nodes) == room


@pytest.mark.parametrize(
    ("limit", "wanted", "given", "advised"),
    [(128, 4, 1, "1024"), (64, 2, 1, "1024"), (1024, 32, 17, "1810"), (1280, 4, 4, ""), (None, 16, 16, "")],
    ids=["Ubuntu", "always one", "many", "GitHub's runners", "a user's cluster"],
)
def test_the_kernels_limit_on_inotify_holds_the_slots_down(tmp_path, limit, wanted, given, advised):
    cluster = Cluster(None, None, None, tmp_path, "node", inotify_instances=limit)
    set_slots(cluster, wanted)
    assert (slots(cluster), (inotify_advice(cluster) or "").rpartition("max_user_instances=")[2]) == (given, advised)


def test_with_admission_by_spare_cpu_two_cores_hold_four_episodes():
    assert episodes_that_fit_on([node("2", "24Gi")], cores_each=0.5) == 4
