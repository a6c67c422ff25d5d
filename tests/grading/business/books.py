"""A business of literal values. Ann ordered two of product 1 at 10 s, and was served rightly."""

from dataclasses import replace

from kubedrill.apps.shop.business import draw_terms
from kubedrill.model.business import Business, Entry, Line, Purchase
from kubedrill.model.faults.consequences import Consequences
from kubedrill.model.faults.steps import Step, Wait
from kubedrill.record.types import Books, Database
from tests.grading import records

MARKS = records.MARKS | {"renewed": 144, "due": 165}
LINES = [Line(product_id=1, quantity=2)]


def purchase(customer="ann", **changes):
    fields = {"at": 10, "country": "DE", "lines": LINES, "cents": 500, "order": f"order-{customer}"}
    return Purchase(customer=customer, **fields | changes)


def entry(kind, at=10, customer="ann", **changes):
    usual = {"charge": {"cents": 500}, "label": {"country": "DE", "lines": LINES}}.get(kind, {})
    return Entry(id=f"{kind}-{at}", at=at, kind=kind, customer=customer, **{"reference": "any"} | usual | changes)


SERVED = [entry("charge"), entry("label"), entry("invoice")]


def record(
    *entries, purchases=None, stock=8, spreads=(), tells=False, served=SERVED, orders=None, held=(), queued=0, **changes
):
    """The record of a right repair, with these entries in the ledger too. The warehouse had received ten."""
    purchases, nothing = purchases or [purchase()], Step(wait=Wait(seconds=1))
    terms = draw_terms(0).model_copy(update={"tells_customers": tells})
    business = Business(terms=terms, handbook="", past_sql="", files={}, earlier=[], scale_up=nothing)
    consequences = Consequences(hint="-", first_aid=[], spreads=list(spreads))
    plan = records.PLAN.model_copy(
        update={
            "app": records.PLAN.app.model_copy(update={"business": business}),
            "faults": {"low-quota": records.FAULT.model_copy(update={"consequences": consequences})},
        }
    )
    stored = {one.order: records.STORED for one in purchases if one.order}
    before = Database(orders=stored, prices={"1": 500}, on_hand={1: stock}, held=list(held), queued={"ann": queued})
    after = before if orders is None else before.model_copy(update={"orders": orders})
    books = Books(purchases, sorted([*served, *entries], key=lambda one: one.at), {1: 10})
    made = replace(records.record(), **{"plan": plan, "books": books, "marks": MARKS} | changes)
    return records.with_states(made, steady={"database": before}, paged={"database": before}, ended={"database": after})
