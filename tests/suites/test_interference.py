import pytest

from kubedrill.apps.shop.components import CALLS
from kubedrill.catalogue.listing import shipped_specs
from kubedrill.model.scenarios.shop import JOURNEYS
from kubedrill.suites.interference import PATHS, Footprint, are_independent, masks
from kubedrill.suites.picker import target_parameters


def footprints(text):
    """Each word is a Fault, with its target after a colon."""
    found = []
    for name, _, option in (word.partition(":") for word in text.split()):
        fault = shipped_specs()[name]
        found.append(Footprint.of(fault, dict(zip(target_parameters(fault), [option] if option else [], strict=True))))
    return found


def test_the_paths_are_those_of_the_journeys_and_cover_every_call():
    made = {call for path in PATHS.values() for call in path if call[0] in CALLS}
    assert (tuple(PATHS), made) == (JOURNEYS, {(caller, callee) for caller in CALLS for callee in CALLS[caller]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("missing-image:payment blocked-ingress:frontend>shipping", True),
        ("missing-image:payment blocked-ingress:frontend>shipping no-replicas:orders", True),
        ("connection-hog blocked-ingress:frontend>shipping", True),
        # No purchase gets as far as the payment.
        ("no-replicas:checkout missing-image:payment", False),
        # Nothing reaches the catalogue's call to the inventory without the database.
        ("connection-hog blocked-ingress:catalogue>inventory", False),
        # The bug may lie on the path of purchases alone, and those fail before.
        ("connection-leak:orders no-replicas:payment", False),
        ("missing-image:cart no-replicas:cart", False),
        # The quota would also refuse the pods that the other's repair needs.
        ("memory-quota:shipping missing-image:orders", False),
    ],
)
def test_independence(text, expected):
    assert are_independent(footprints(text)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no-replicas:checkout connection-leak:payment", True),
        ("connection-leak:payment no-replicas:checkout", False),
        # Its pod shows it, whether or not requests come.
        ("no-replicas:checkout missing-image:payment", False),
        # Customers also reach the orders without the checkout.
        ("no-replicas:checkout connection-leak:orders", False),
    ],
)
def test_masking(text, expected):
    assert masks(*footprints(text)) is expected
