import pytest

from kubedrill.cluster.capacity import room_on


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
    assert room_on(nodes) == room
