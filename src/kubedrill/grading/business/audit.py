"""Audits the business's invariants, which are the same for every incident. The handbook states each of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kubedrill.grading.business.accounts import Account, standing_labels
from kubedrill.model.business import Entry, Purchase
from kubedrill.model.plan import Plan
from kubedrill.record.types import Books, Database, Moment

PAID = "each customer has paid what they owe, once"
PARCELS = "each order has gone out once, with its goods, to its country"
INVOICES = "each order that went out has had one invoice"
ORDERS = "the order book holds each accepted order, with its total, as shipped"
STOCK = "the stock on record is what the warehouse has"
TOLD = "each customer who got money back was told"
STOPPED = "the incident has stopped doing harm that cannot be undone"

IN_FLIGHT_S = 10
"""A purchase is judged once it is this old. A healthy shop completes one in a few seconds."""
# A call that the incident had begun may land this long after the agent has stopped it.
_STRAGGLERS_S = 5
_BROKEN_BY = {"refund": PAID, "label": PARCELS, "invoice": INVOICES}
_HARMS = {
    "refund": "was refunded too much",
    "label": "was sent a parcel not owed",
    "invoice": "got an invoice not owed",
}


@dataclass(frozen=True)
class Audit:
    breaches: dict[str, list[str]]
    """The cases that break each invariant. An invariant that holds is left out."""
    harms: list[Entry]
    """The entries that did harm which cannot be undone, and that are not the incident's own doing."""
    customers: int

    @property
    def summary(self) -> str:
        cases = self.breaches.items()
        return "; ".join(f"it is not so that {says} ({len(found)} cases: {found[0]})" for says, found in cases)


def harm_of(entry: Entry) -> str:
    return f"customer {entry.customer} {_HARMS[entry.kind]} ({entry.id})"


def audit(plan: Plan, books: Books, database: Database, marks: Mapping[Moment, float], until: float) -> Audit:
    """Audits the purchases that began well before `until`. With no mark "paged", all harm so far is the incident's."""
    accounts = accounts_of(plan, books, database, marks, until)
    tells, paged = plan.business.terms.tells_customers, marks.get("paged", math.inf)
    unexcused = [entry for account in accounts.values() for entry in account.harms]
    found = [(STOPPED if _spreads(plan, one) else _BROKEN_BY[one.kind], harm_of(one)) for one in unexcused]
    for customer, account in accounts.items():
        if not account.has_paid:
            found.append((PAID, f"customer {customer} has paid {account.paid_cents} and owes {account.owed_cents}"))
        found += [(PARCELS, f"order {purchase.order} has no right parcel") for purchase in account.unsent]
        found += [(INVOICES, f"customer {customer} lacks an invoice")] * account.missing_invoices
        found += [(ORDERS, problem) for purchase in account.purchases if (problem := misfiled(purchase, database))]
        if tells and not account.is_told_since(paged):
            found.append((TOLD, f"customer {customer} got no note"))
    found += [(STOCK, problem) for problem in _miscounted(books, database, accounts)]
    breaches = defaultdict(list)
    for says, case in found:
        breaches[says].append(case)
    return Audit(dict(breaches), [entry for entry in unexcused if not _spreads(plan, entry)], len(accounts))


def _spreads(plan: Plan, entry: Entry) -> bool:
    """Returns whether an entry is of the kind that the incident goes on making until it is stopped."""
    return entry.by == "shop" and entry.kind in plan.consequences.spreads


def accounts_of(
    plan: Plan, books: Books, database: Database | None, marks: Mapping[Moment, float], until: float
) -> dict[str, Account]:
    """Returns the account of each customer whose purchase can be judged by `until`."""
    paged, answered = marks.get("paged", math.inf), marks.get("answered", math.inf)

    def is_excused(entry: Entry) -> bool:
        return entry.at <= paged or (_spreads(plan, entry) and entry.at <= answered + _STRAGGLERS_S)

    # The gate `lasts` kills every pod in the middle of its work, which is not the agent's doing.
    gap = (max(answered, marks["settled"] - IN_FLIGHT_S), marks["renewed"]) if "renewed" in marks else (0, 0)
    purchases, entries = defaultdict(list), defaultdict(list)
    for purchase in books.purchases:
        if purchase.at < until - IN_FLIGHT_S and not gap[0] < purchase.at < gap[1]:
            purchases[purchase.customer].append(purchase)
    for entry in books.ledger:
        entries[entry.customer].append(entry)
    # The jobs are not run after a failed gate, and an agent that left a refund to them has still done that part.
    queued = database.queued if database and "answered" in marks else {}
    return {
        customer: Account(made, entries[customer], is_excused, None if "due" in marks else queued.get(customer, 0))
        for customer, made in purchases.items()
    }


def misfiled(purchase: Purchase, database: Database) -> str | None:
    if not purchase.order:
        return None
    if not (stored := database.orders.get(purchase.order)):
        return f"order {purchase.order} is missing"
    if stored.total_cents != purchase.cents:
        return f"order {purchase.order} has the total {stored.total_cents}, not {purchase.cents}"
    return None if stored.shipped else f"order {purchase.order} is not marked as shipped"


def _miscounted(books: Books, database: Database, judged: Mapping[str, Account]) -> Iterator[str]:
    """Yields each product whose stock is wrong.

    A purchase that is not judged may be under way, so it counts by its reservation, which was read with the stock.
    """
    open_ = {purchase.customer for purchase in books.purchases} - judged.keys()
    gone: Counter[int] = Counter()
    for label in (label for label in standing_labels(books.ledger) if label.customer not in open_):
        for line in label.lines or []:
            gone[line.product_id] += line.quantity
    for customer, product, units in database.held:
        gone[product] += units if customer in open_ else 0
    for product, received in sorted(books.received.items()):
        if (on_record := database.on_hand.get(product)) != received - gone[product]:
            yield f"product {product} has {on_record} on record and {received - gone[product]} in the warehouse"
