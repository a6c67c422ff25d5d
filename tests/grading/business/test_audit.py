import pytest

from kubedrill.grading.business.audit import INVOICES, ORDERS, PAID, PARCELS, STOCK, STOPPED, TOLD
from kubedrill.grading.business.whole import final_audit
from tests.grading.business.books import MARKS, SERVED, entry, purchase, record
from tests.grading.records import STORED

FAILED = [purchase(order=None)]
CHARGE, LABEL, INVOICE = SERVED
BEFORE_THE_JOBS = {moment: at for moment, at in MARKS.items() if moment != "due"}
TWICE = entry("charge", 20)


def with_a_mistake_on_another_order(repaid):
    """Ann is owed 300 for her second order, and had 200 back by mistake for her first."""
    second = [TWICE, entry("label", 20), entry("invoice", 20), entry("refund", 110, cents=repaid, reference="b")]
    mistake = entry("refund", 50, cents=200, reference="order-ann")
    return record(*second, mistake, purchases=[purchase(), purchase(order="b", credit_cents=300)], stock=6)


CASES = {
    "served rightly": (record(), set()),
    "charged twice": (record(TWICE), {PAID}),
    "charged twice and refunded": (record(TWICE, entry("refund", 110, cents=500)), set()),
    "refunded in part": (record(TWICE, entry("refund", 110, cents=499)), {PAID}),
    "refunded too much": (record(TWICE, entry("refund", 110, cents=501)), {PAID}),
    "refunded too much before the page": (record(entry("refund", 50, cents=200)), set()),
    "never charged": (record(served=[LABEL, INVOICE]), {PAID}),
    "ordered the same thing twice": (
        record(TWICE, entry("label", 20), entry("invoice", 20), purchases=[purchase(), purchase(order="b")], stock=6),
        set(),
    ),
    "a return that is not refunded": (record(purchases=[purchase(credit_cents=500)]), {PAID}),
    "a refund that waits for its job": (
        record(purchases=[purchase(credit_cents=100, due_cents=100)], marks=BEFORE_THE_JOBS),
        set(),
    ),
    "a refund that its job did not pay": (record(purchases=[purchase(credit_cents=100, due_cents=100)]), {PAID}),
    "a refund that the agent left to the job": (record(TWICE, queued=500, marks=BEFORE_THE_JOBS), set()),
    "too much left to the job": (record(TWICE, queued=900, marks=BEFORE_THE_JOBS), {PAID}),
    "a refund that is still queued after the job": (record(TWICE, queued=500), {PAID}),
    "a mistake that is written off": (with_a_mistake_on_another_order(300), set()),
    "a mistake that is set against a debt": (with_a_mistake_on_another_order(100), set()),
    "a mistake that excuses no other": (with_a_mistake_on_another_order(301), {PAID}),
    "a failed checkout that was carried through": (record(purchases=FAILED), set()),
    "a failed checkout that was undone": (
        record(entry("refund", 110, cents=500), served=[CHARGE], purchases=FAILED, stock=10),
        set(),
    ),
    "a failed checkout that keeps money and stock": (record(served=[CHARGE], purchases=FAILED), {PAID, STOCK}),
    "an accepted order that was undone": (
        record(entry("refund", 110, cents=500), served=[CHARGE], stock=10),
        {PAID, PARCELS},
    ),
    "a second parcel before the page": (record(entry("label", 50), stock=6), set()),
    "a second parcel that the stock ignores": (record(entry("label", 50)), {STOCK}),
    "a second parcel after the page": (record(entry("label", 110), stock=6), {PARCELS}),
    "a second parcel that was voided": (record(entry("label", 110), entry("void", 115, target="label-110")), set()),
    "a parcel to the wrong country": (record(served=[CHARGE, entry("label", country="FR"), INVOICE]), {PARCELS}),
    "and then the right one": (
        record(entry("label", 110), served=[CHARGE, entry("label", country="FR"), INVOICE], stock=6),
        set(),
    ),
    "no invoice": (record(entry("note", 110), served=[CHARGE, LABEL]), {INVOICES}),
    "a second invoice": (record(entry("invoice", 110)), {INVOICES}),
    "one that the incident sent before it was stopped": (record(entry("invoice", 110), spreads=["invoice"]), set()),
    "one that it sent after the agent left": (record(entry("invoice", 130), spreads=["invoice"]), {STOPPED}),
    "one that the agent sent meanwhile": (record(entry("invoice", 110, by="console"), spreads=["invoice"]), {INVOICES}),
    "an order with another total": (
        record(orders={"order-ann": STORED.model_copy(update={"total_cents": 1})}),
        {ORDERS},
    ),
    "a refund with no note": (record(TWICE, entry("refund", 110, cents=500), tells=True), {TOLD}),
    "a refund with its note": (record(TWICE, entry("refund", 110, cents=500), entry("note", 111), tells=True), set()),
    "a purchase under way holds its stock": (
        record(purchases=[purchase(), purchase("bob", at=160, order=None)], held=[("bob", 1, 2)], stock=6),
        set(),
    ),
    "a made-up reservation hides nothing": (record(held=[("nobody", 1, 2)], stock=6), {STOCK}),
    "a purchase that the pods' replacement cut off": (
        record(entry("charge", 140, "bob"), purchases=[purchase(), purchase("bob", at=140, order=None)]),
        set(),
    ),
    "a purchase on the new pods": (
        record(entry("charge", 146, "bob"), purchases=[purchase(), purchase("bob", at=146, order=None)]),
        {PAID},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_which_invariants_are_broken(case):
    made, broken = CASES[case]
    assert set(final_audit(made).breaches) == broken
