import pytest

from kubedrill.model.episode import Namespaces
from kubedrill_operator.slots import admissible


def episode(name, phase="Pending", *, shop=None, alone=False, keep=False, deleted=False):
    """The older of two has the earlier name."""
    return {
        "metadata": {"name": name, "creationTimestamp": name, **({"deletionTimestamp": "now"} if deleted else {})},
        "spec": {"keep": keep},
        "status": {"phase": phase, "alone": alone, "namespaces": Namespaces.of(shop or name).as_json()},
    }


CASES = {
    "oldest-first": ([episode("c"), episode("b"), episode("a", "Open")], ["b"]),
    "an-ended-one-takes-no-slot": ([episode("a", "Graded", keep=True), episode("b"), episode("c")], ["b", "c"]),
    "alone-waits-and-is-not-overtaken": ([episode("a", "Open"), episode("b", alone=True), episode("c")], []),
    "alone-starts-alone": ([episode("a", "Graded"), episode("b", alone=True), episode("c")], ["b"]),
    "alone-would-harm-a-kept-shop": ([episode("a", "Graded", keep=True), episode("b", alone=True)], []),
    "a-kept-fault-still-stands": ([episode("a", "Graded", alone=True, keep=True), episode("b")], []),
    "until-it-is-undone": ([episode("a", "Open", alone=True, deleted=True), episode("b")], []),
    "a-deleted-one-frees-its-slot": ([episode("a", "Open", deleted=True), episode("b"), episode("c")], ["b", "c"]),
    "a-successor-goes-first": (
        [episode("a", "Graded", alone=True, keep=True), episode("b"), episode("c", shop="a", alone=True)],
        ["c"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_who_gets_one_of_two_slots(case):
    episodes, admitted = CASES[case]
    assert admissible(episodes, 2) == admitted
